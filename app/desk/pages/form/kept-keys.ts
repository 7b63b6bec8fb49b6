import { useKept } from "../storage.ts";

/** The keys of some questions, which outlive a reload. */
export function useKeptKeys(name: string): [Set<string>, (keys: Iterable<string>) => void] {
  const [kept, keep] = useKept(name);
  return [new Set(kept.split("\n").filter(Boolean)), (keys) => keep([...keys].join("\n"))];
}

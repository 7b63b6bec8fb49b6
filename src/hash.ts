import { createHash } from "node:crypto";

/** The SHA-256 of JSON values or bytes. Callers build their values in a fixed key order. */
export function hashOf(...values: readonly unknown[]): string {
  const hash = createHash("sha256");
  for (const value of values) hash.update(value instanceof Uint8Array ? value : `${JSON.stringify(value)}\n`);
  return hash.digest("hex");
}

/** An order that looks random but follows from the content, so that a resumed run repeats it. */
export function shuffled<T>(items: readonly T[], seed: string): T[] {
  return items
    .map((item, index) => ({ item, rank: hashOf(seed, index) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ item }) => item);
}

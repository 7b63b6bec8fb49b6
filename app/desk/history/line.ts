import type { Version } from "../api.ts";

/** A version and those that it descends from, newest first. */
export function lineOf(versions: readonly Version[], id: string): string[] {
  const line = [id];
  for (const version of versions.toReversed()) {
    if (version.id === line.at(-1) && version.parent) line.push(version.parent);
  }
  return line.filter((each) => versions.some((version) => version.id === each));
}

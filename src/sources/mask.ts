import { listed } from "../text/lines.ts";

/** What stands in place of a key or a password. */
export const MASK = "[masked]";

export type Range = readonly [start: number, end: number];

export const maskWarning = (places: readonly string[]): string =>
  `keys or passwords were masked: ${listed([...new Set(places)])}`;

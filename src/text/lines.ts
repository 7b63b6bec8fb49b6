import { stripVTControlCharacters } from "node:util";

/** Control characters could drive a terminal or reverse what a reader sees. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");

export const oneLine = (text: string): string => printable(text.replace(/\s{2,}|[^\S ]/g, " ")).trim();

export const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}(?!\S*\p{Lu})/u, (first) => first.toUpperCase());

const NAMES_SHOWN = 5;

/** The first few of some names, and how many more there are. */
export function listed(names: readonly (string | number)[], separator = ", "): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(separator) + (more > 0 ? ` and ${more} more` : "");
}

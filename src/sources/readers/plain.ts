import { stripVTControlCharacters } from "node:util";

const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\u3001-\u303f\u30fc\uff01-\uff60]`;
// The break comes first, or the slow look-behind would be tried at every character.
const BREAK_IN_UNSPACED_SCRIPT = new RegExp(`\n(?<=${UNSPACED}\n)(?=${UNSPACED})`, "gu");
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]|(?!\s)\p{Cc}/gu;

/** A bullet or a list number. Four digits are a year that happens to open a wrapped line. */
export const LIST_MARKER =
  /^\s*(?:[•◦▪▫■●○‣⁃\uf0a7\uf0b7]\s*|(?:[-*+–·]|\d{1,3}[.)]|\(\d{1,3}\)|\(?[a-z]\))\s+)(?=\S)/u;

/** A line such as "Author: ...". Two in a row are not one wrapped sentence. */
export const FIELD = /^\p{Lu}[\p{L} ]{1,20}:\s+\S/u;

/** One line, without ligatures or invisible characters. Not NFKC throughout, which would turn 10⁶ into 106. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text)
    .replace(INVISIBLE, "")
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(BREAK_IN_UNSPACED_SCRIPT, "")
    .replaceAll("\n", " ")
    .trim()
    .normalize("NFC");
}

export function endsSentence(text: string): boolean {
  return /[\p{Sentence_Terminal}…]["'\p{Pf}\p{Pe}]*(?:\[\d+\]|[⁰¹²³⁴-⁹]+)?$/u.test(text.trimEnd().slice(-12));
}

/** Keeps an exponent or a footnote mark apart from the figure before it. */
export function superscript(text: string): string {
  if (!/^[-−]?\d+$/.test(text.trim())) return text;
  return text.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit))).replace(/[-−]/, "⁻");
}

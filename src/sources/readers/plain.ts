import { stripVTControlCharacters } from "node:util";
import { withBoxesInWords, withTypedBox } from "../../text/boxes.ts";

const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\u3001-\u303f\u30fc\uff01-\uff60]`;
// The break comes first, or the slow look-behind would be tried at every character.
const BREAK_IN_UNSPACED_SCRIPT = new RegExp(`\n(?<=${UNSPACED}\n)(?=${UNSPACED})`, "gu");
const INVISIBLE = /[\u00ad\u200b\u2060\u2063\ufeff\ufffc]|(?!\s)\p{Cc}/gu;
/** Plain text is struck out by a combining stroke after each character. */
const STRUCK = /[^\n]\u0336/gu;
const IS_PLAIN = /^(?:[!-~]+ )*[!-~]*$/;
const SHORT = 200;

/** Stands in a reader's text where the page has a picture. `assemble` turns it into a warning. */
export const PICTURE = "\ufffc";

/** Stands at the edge of a part of a formula. `plainText` makes it a space where two terms would join, and drops the rest. */
export const APART = "\u2063";
const BETWEEN_TERMS = /\u2063(?<=[\p{L}\p{N})%]\u2063)\u2063*(?=[\p{L}\p{N}\p{Sc}(√∛∜])/gu;

/** Stands for a line that OCR could not read, so that the lines around it are not taken for one sentence. */
export const LEFT_OUT = "[…]";

export const PAGE_NUMBER =
  /^[-–—\s]*(?:(?:page|p\.|seite|página)\s*)?(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:of|\/|von|de)\s*\d+)?[-–—\s]*$|^(?:page|seite|página)(?: of| von| de)?$/i;

/** A bullet or a list number. Four digits are a year that happens to open a wrapped line. */
export const LIST_MARKER =
  /^\s*(?:[•◦▪▫■●○‣⁃\uf0a7\uf0b7]\s*|(?:[-*+–·]|\d{1,3}[.)]|\(\d{1,3}\)|\(?[a-z]\))\s+|\d{1,2}(?:\.\d{1,2})+\.?\s+(?=\p{Lu}\p{Ll}*(?:\s|$)))(?=\S)/u;

/** An item without its bullet. A number is kept as its label, since people cite by it. */
export function itemOf(line: string): { text: string; label?: string } {
  const marker = LIST_MARKER.exec(line)?.[0] ?? "";
  const text = withTypedBox(line.slice(marker.length));
  return /[.)]/.test(marker) ? { text, label: marker.trim() } : { text };
}

/** A line such as "Author: ...". Two in a row are not one wrapped sentence. */
export const FIELD = /^\p{Lu}[\p{L} ]{1,20}:\s+\S/u;

/** One line, without ligatures or invisible characters. Not NFKC throughout, which would turn 10⁶ into 106. */
export function plainText(text: string): string {
  // Most cells of a large table take this way out.
  if (text.length < SHORT && !text.endsWith(" ") && IS_PLAIN.test(text)) return text;
  return withBoxesInWords(stripVTControlCharacters(text))
    .replace(BETWEEN_TERMS, " ")
    .replace(INVISIBLE, "")
    .replace(STRUCK, "")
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

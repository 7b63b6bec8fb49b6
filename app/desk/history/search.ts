import type { Marked } from "./api.ts";

/** In characters. */
const EXCERPT = 170;
const BEFORE_MATCH = 50;

/** Accents, the vowel signs of Hebrew and Arabic, and hyphens that don't show. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u00ad/g;
const QUOTATION_MARKS = /["`´ʼʻ‘’‚‛“”„‟′″«»‹›]/g;
const DASHES = /[\u2010-\u2015\u2212]/g;
/** Letters that Unicode doesn't take apart. */
const SPELLED: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const SPELLED_LETTERS = new RegExp(`[${Object.keys(SPELLED).join("")}]`, "g");

/** The form in which texts are compared: without case, accents, or the shape of apostrophes and quotation marks. */
export const folded = (text: string): string =>
  text
    .replace(QUOTATION_MARKS, "'")
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(DASHES, "-")
    .replace(SPELLED_LETTERS, (letter) => SPELLED[letter] ?? letter);

/** The folded words of a query. Quotation marks around them are the searcher's, and need not be in the text. */
export const searchTerms = (query: string): string[] =>
  folded(query)
    .split(/\s+/)
    .map((term) => term.replace(/^'+|'+$/g, ""))
    .filter(Boolean);

/** For each of the characters, whether it is part of a term. */
function matchesAmong(characters: readonly string[], terms: readonly string[]): boolean[] {
  const forms = characters.map(folded);
  const owners = forms.flatMap((form, at) => Array<number>(form.length).fill(at));
  const whole = forms.join("");
  const matches = characters.map(() => false);
  for (const term of terms)
    for (let at = whole.indexOf(term); at >= 0; at = whole.indexOf(term, at + term.length))
      matches.fill(true, owners[at], owners[at + term.length] ?? characters.length);
  return matches;
}

function inPieces(characters: readonly string[], matches: readonly boolean[]): Marked {
  const pieces: Marked = [];
  for (const [at, text] of characters.entries()) {
    const [open, isMatch = false] = [pieces.at(-1), matches[at]];
    if (open?.isMatch === isMatch) open.text += text;
    else pieces.push({ text, isMatch });
  }
  return pieces;
}

export function withMatchesMarked(text: string, terms: readonly string[]): Marked {
  const characters = [...text];
  return inPieces(characters, terms.length > 0 ? matchesAmong(characters, terms) : []);
}

/** The line that has most of the terms, cut at whole words around its first match. Undefined if none has any. */
export function matchingExcerpt(text: string, terms: readonly string[]): Marked | undefined {
  const counts = folded(text)
    .split("\n")
    .map((line) => terms.filter((term) => line.includes(term)).length);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  if (most === 0) return undefined;

  const characters = [...(text.split("\n")[counts.indexOf(most)] ?? "")];
  const matches = matchesAmong(characters, terms);
  const first = matches.indexOf(true);
  let start = Math.max(0, Math.min(first - BEFORE_MATCH, characters.length - EXCERPT));
  let end = start + EXCERPT;
  const nextSpace = characters.indexOf(" ", start);
  const lastSpace = characters.lastIndexOf(" ", end);
  if (start > 0 && nextSpace >= 0 && nextSpace < first) start = nextSpace + 1;
  if (end < characters.length && lastSpace > first) end = lastSpace;
  const ellipsis = (isCut: boolean): Marked => (isCut ? [{ text: "…", isMatch: false }] : []);
  return [
    ...ellipsis(start > 0),
    ...inPieces(characters.slice(start, end), matches.slice(start, end)),
    ...ellipsis(end < characters.length),
  ];
}

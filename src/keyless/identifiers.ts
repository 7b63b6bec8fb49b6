import type { KeywordIndex } from "../sources/keyword-index.ts";
import { type Passage, textOf } from "../sources/passages.ts";
import { contentWords } from "../text/words.ts";

/** A run of letters and digits, with the marks that part numbers, clauses and names in code have inside them. */
const TOKEN = /[A-Za-z\d]+(?:[-_./][A-Za-z\d]+)*/g;
const YEAR = /(?<!\d)(?:1[5-9]|20)\d\d(?!\d)/;
/** Passages. A token that is in more is a subject, such as "COVID-19", and picks out nothing. */
const MOST_MENTIONS = 20;

const isCode = (token: string): boolean => /^[a-z]{2,}(?:[A-Z][a-z]+)+$|^[A-Za-z]+(?:_[A-Za-z\d]+)+$/.test(token);
const isSerial = (token: string): boolean =>
  /^[A-Za-z]{1,6}[-_/]?\d{3,}|^\d+[-/]?[A-Z]+[-/]?\d/.test(token) && !/^[A-Za-z]+-?(?:19|20)\d\d$/.test(token);

/** The tokens that may name one thing: "KVB-3887", "3.1", "40172", "clearQueue". Years, amounts and "Q2" are not among them. */
function candidatesIn(question: string): string[] {
  return [...question.matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    const isAmount =
      /[\p{Sc},]$/u.test(question.slice(0, index)) ||
      /^(?: ?%|,\d| [mb]illion)/.test(question.slice(index + token.length));
    const isNumber = /^\d+(?:\.\d+)+$|^\d{4,}$/.test(token) && !(token.length === 4 && YEAR.test(token));
    const isMixed = /^[A-Z]+[-_/]\d|^[A-Z]+\d{2}/i.test(token) && !/^[A-Za-z]+(?:19|20)\d\d$|^FY/i.test(token);
    return !isAmount && (isNumber || isMixed || isSerial(token) || isCode(token)) ? token : [];
  });
}

const groupsOf = (token: string): string[] => token.match(/[A-Za-z]+|\d+/g) ?? [];

/** Matches the token in any letter case, and with other marks or none between its letters and digits. */
function patternOf(token: string, group: (own: string) => string = (own) => own): RegExp {
  const gap = /^[\d.]+$/.test(token) ? "\\." : "[-_./ ]?";
  return new RegExp(`(?<![A-Za-z\\d]|\\d[.,])${groupsOf(token).map(group).join(gap)}(?![A-Za-z\\d]|[.,]\\d)`, "i");
}

/** The places in a passage of the rows, lines or clauses that hold the token. Undefined where only prose does, which is read whole. */
function entriesWith({ sentences, headings }: Passage, pattern: RegExp): number[] | undefined {
  if (headings.some((heading) => heading.search(pattern) === 0)) return sentences.map((_, at) => at);
  let isOpen = false;
  const own = sentences.flatMap(({ text, kind, opens }, at) => {
    if (opens) isOpen = kind === "paragraph" ? text.search(pattern) === 0 : pattern.test(text);
    return isOpen ? at : [];
  });
  return own.length > 0 ? own : undefined;
}

export type Entry = { passage: Passage; only: number[] };

/**
 * What a question's identifiers pick out: their rows, lines or clauses. It is empty if the sources lack the identifier
 * and have others like it, since a neighbour would pass for the answer. It is undefined if the question names none.
 */
export function identified(index: KeywordIndex, question: string, hits: readonly Passage[]): Entry[] | undefined {
  const entries = new Map<number, Entry>();
  let isMissing = false;
  for (const token of candidatesIn(question)) {
    const pattern = patternOf(token);
    const spellings = [token, groupsOf(token).join(" "), groupsOf(token).join("")];
    const holds = (passage: Passage, wanted: RegExp): boolean =>
      wanted.test([passage.title, ...passage.headings, textOf(passage)].join("\n"));
    const mentions = index
      .findWith(spellings, question, 10 * MOST_MENTIONS)
      .filter((passage) => holds(passage, pattern));
    if (mentions.length === 0) {
      const alike = patternOf(token, (own) => (/\d/.test(own) ? `\\d{${own.length}}` : own));
      const isLike = (passage: Passage): boolean =>
        /[A-Za-z]/.test(token) ? holds(passage, alike) : !!entriesWith(passage, alike);
      isMissing ||= isSerial(token) || isCode(token) || hits.slice(0, 3).some(isLike);
    }
    const own =
      mentions.length > MOST_MENTIONS
        ? []
        : mentions.map((passage) => ({ passage, only: entriesWith(passage, pattern) }));
    if (!own.some(({ only }) => only)) continue;
    for (const {
      passage,
      only = passage.sentences.flatMap(({ text }, at) => (pattern.test(text) ? at : [])),
    } of own.toSorted((a, b) => Number(!a.only) - Number(!b.only)))
      entries.set(passage.id, {
        passage,
        only: [...new Set([...(entries.get(passage.id)?.only ?? []), ...only])].sort((a, b) => a - b),
      });
  }
  return entries.size > 0 || isMissing ? [...entries.values()] : undefined;
}

/** Letters that a misspelt or inflected name keeps. */
const SAME_START = 4;

/** Whether a question asks about a name that no source has, so that any answer would be about a namesake. */
export function asksOfAStranger(index: KeywordIndex, question: string): boolean {
  const [, ...words] = contentWords(`x ${question.replace(/^\S+/, "")}`);
  const names = words.filter((word) => /^\p{Lu}\p{Ll}{2,}$/u.test(word));
  // One known name is enough, since people misspell names. In Title Case capitals say nothing.
  const isUnknown = (name: string): boolean => index.count(name) === 0 && !index.hasPrefix(name.slice(0, SAME_START));
  return question.endsWith("?") && names.length > 0 && names.length < words.length && names.every(isUnknown);
}

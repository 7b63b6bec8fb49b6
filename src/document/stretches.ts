import { splitSentences } from "../text/sentences.ts";

/** A part of what a person has typed. `known` is the sentence that it still is, where it is one. */
export interface Stretch {
  start: number;
  end: number;
  known?: string;
}

const CODE = /`[^`\s](?:[^`]*[^`\s])?`/g;
const SENTENCE_END = /[\p{Sentence_Terminal}…:;][\p{Pe}\p{Pf}"']* ?$/u;
/** It opens a sentence even where the space before it was forgotten. */
const CAPITALISED_WORD = /^\p{Lu}[\p{Ll} ]/u;

/** A text with single spaces and no code marks, and where each of its characters came from. */
function evened(text: string): { text: string; from: number[]; marks: Set<number> } {
  const marks = new Set([...text.matchAll(CODE)].flatMap(({ 0: code, index }) => [index, index + code.length - 1]));
  const from: number[] = [];
  let even = "";
  for (const { 0: sign, index } of text.matchAll(/\s+|[^\p{Cc}\u202a-\u202e\u2066-\u2069]/gu)) {
    const isSpace = sign.trim() === "";
    if (marks.has(index) || (isSpace && (even === "" || even.endsWith(" ")))) continue;
    even += isSpace ? " " : sign;
    while (from.length < even.length) from.push(index + (isSpace ? 0 : sign.length - (even.length - from.length)));
  }
  return { text: even.trimEnd(), from, marks };
}

/** The form in which `stretchesOf` takes and gives the sentences that it knows. */
export const evenText = (text: string): string => evened(text).text;

/** A known sentence counts only where it still stands whole: one that was joined to other words, such as "It is false that", is new. */
function knownAndBetween(typed: string, known: readonly string[]): Stretch[] {
  const { text, from, marks } = evened(typed);
  const startsHere = (at: number): string[] => known.filter((each) => each !== "" && text.startsWith(each, at));
  function knownAt(at: number): string | undefined {
    const whole = startsHere(at).filter((each) => {
      const end = at + each.length;
      if (end === text.length) return true;
      if (text[end] === " ") return SENTENCE_END.test(each) || startsHere(end + 1).length > 0;
      return SENTENCE_END.test(each) && CAPITALISED_WORD.test(text.slice(end, end + 2));
    });
    return whole.sort((a, b) => b.length - a.length)[0];
  }

  const stretches: Stretch[] = [];
  for (let at = 0; at < text.length; ) {
    const open = stretches.at(-1)?.known === undefined ? stretches.at(-1) : undefined;
    const sentence = !open || SENTENCE_END.test(text.slice(Math.max(0, at - 5), at)) ? knownAt(at) : undefined;
    const next = sentence ? at + sentence.length : `${text} `.indexOf(" ", at);
    let start = from[at] ?? 0;
    let end = (from[next - 1] ?? 0) + 1;
    if (marks.has(start - 1)) start--;
    if (marks.has(end)) end++;
    if (open && !sentence) open.end = end;
    else stretches.push({ start, end, ...(sentence && { known: sentence }) });
    at = text[next] === " " ? next + 1 : next;
  }
  return stretches;
}

/** No sentence ends inside a piece of code. */
const withCodeHidden = (text: string): string => text.replace(CODE, (code) => "X".repeat(code.length));

/**
 * A paragraph's sentences, known or new. A known one is not split again, even where its writer gave two as one. The desk's
 * page and its server must agree on them, so both use this.
 */
export const stretchesOf = (typed: string, known: readonly string[]): Stretch[] =>
  knownAndBetween(typed, known).flatMap((stretch) => {
    if (stretch.known !== undefined) return stretch;
    const words = typed.slice(stretch.start, stretch.end);
    return splitSentences(withCodeHidden(words)).map(({ start, end }) => {
      const text = evenText(words.slice(start, end));
      return { start: stretch.start + start, end: stretch.start + end, ...(known.includes(text) && { known: text }) };
    });
  });

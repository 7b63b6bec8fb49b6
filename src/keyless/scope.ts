import type { Note } from "../research/notes.ts";
import { shareIn, wordsOf } from "../text/words.ts";

const PERIOD =
  /\b(?:[QH][1-4]|FY ?\d{2,4}|(?:19|20)\d\d|week \d+|(?:first|second|third|fourth) (?:quarter|half)|January|February|March|April|May(?= \d)|June|July|August|September|October|November|December)\b/gi;
/** A period that each document means by its own date. */
const OWN_PERIOD = /\b(?:this|last|(?:for|in|during|of|over) the) (?:week|month|quarter|half|year|period)\b/i;

const periodsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(PERIOD));

const contextIn = ({ title, headings }: Note): string => [title, ...headings].join(". ");

/** The words of a note's title and headings that name a thing: "X2", "B", or a word that its passage treats as a name. */
function labelsOf(note: Note): Set<string> {
  const names = new Set([...note.passage.matchAll(/(?<=\p{Ll} |\bThe )\p{Lu}[\p{L}\d]*/gu)].map(([name]) => name));
  const isLabel = (word: string, at: number): boolean =>
    /\d/.test(word) || (at > 0 && /^\p{Lu}$/u.test(word)) || names.has(word);
  return new Set(wordsOf(contextIn(note).replace(PERIOD, "")).filter(isLabel));
}

const eachHasItsOwn = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean =>
  a.size > 0 && b.size > 0 && shareIn(a, b) < 1 && shareIn(b, a) < 1;

/** Whether two like sentences speak of different periods or products, by what stands above them. */
export function differInScope(a: Note, b: Note): boolean {
  // Two reports that both say "in 2023" speak of one period, whenever they were written.
  if (shareIn(periodsIn(a.text), periodsIn(b.text)) > 0) return false;
  if (eachHasItsOwn(periodsIn(contextIn(a)), periodsIn(contextIn(b)))) return true;
  if (a.date !== b.date && OWN_PERIOD.test(a.text) && OWN_PERIOD.test(b.text)) return true;
  return eachHasItsOwn(labelsOf(a), labelsOf(b));
}

import { stemmer } from "stemmer";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

const STOP_WORDS = wordSet(`
  a about after again against all also am an and any are as at be because been before being between both but by can
  could did do does doing down during each for from further had has have having he her here hers him his how i if in
  into is it its itself just may me might more most much must my no nor not of off on once only onto or other our out
  over own s same shall she should so some still such t than that the their them then there these they this those
  through to too under until up upon very was we were what when where whether which while who whom whose why will with
  would you your`);

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const segmenter = new Intl.Segmenter("und", { granularity: "word" });

/** The words of a text as written. The segmenter is slow, so it is kept for scripts that leave no spaces. */
export function wordsOf(text: string): string[] {
  const runs = text.normalize("NFKC").match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  if (!UNSPACED.test(text)) return runs;
  return runs.flatMap((run) => (UNSPACED.test(run) ? Array.from(segmenter.segment(run), (s) => s.segment) : run));
}

/** "US" and "IT" are names; "Us" and "It" are not. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word.toLowerCase()) && !/^[A-Z]{2,}$/.test(word);

export const contentWords = (text: string): string[] => wordsOf(text).filter((word) => !isStopWord(word));

export const stemOf = (word: string): string => stemmer(word.toLowerCase());

export const stemsOf = (text: string): Set<string> => new Set(contentWords(text).map(stemOf));

/** The share of the first set that the second holds too. */
export function shareIn(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size === 0 ? 0 : [...part].filter((stem) => whole.has(stem)).length / part.size;
}

/** Length as a reader counts it: "U.S." and "1,000" are one word each. */
export const countWords = (text: string): number =>
  UNSPACED.test(text) ? wordsOf(text).length : (text.match(/\S+/g)?.length ?? 0);

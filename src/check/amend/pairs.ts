import { type IndexPair, likeliestPairs, lineUp, type Pair } from "../../text/line-up.ts";
import { wordsOf } from "../../text/words.ts";

interface Comparable {
  /** Only things of one shape can become each other. */
  shape: string;
  text: string;
}

type Worded = { shape: string; words: Set<string> };

/** Beyond this many comparisons, a changed stretch is paired in order. */
const MOST_COMPARISONS = 250_000;
/** Even with no word in common, one that stands in another's place has replaced it. */
const SAME_PLACE = 0.01;

const wordSet = (text: string): Set<string> => new Set(wordsOf(text.toLowerCase()));

const countShared = (ours: Set<string>, theirs: Set<string>): number =>
  [...ours].filter((word) => theirs.has(word)).length;

/** Whether a sentence has kept at least half of another's words. */
export function isReworded(old: string, now: string): boolean {
  const ours = wordSet(old);
  return 2 * countShared(ours, wordSet(now)) >= ours.size;
}

function likeness(old: Worded, now: Worded): number {
  if (old.shape !== now.shape) return 0;
  const shared = countShared(old.words, now.words);
  const longer = Math.max(old.words.size, now.words.size, 1);
  const shorter = Math.max(Math.min(old.words.size, now.words.size), 1);
  // The last term favours what was only added to, or only cut.
  return SAME_PLACE + shared / longer + shared / shorter;
}

/** The pairs of indexes, in order, that keep most words. */
function closestPairs(old: readonly Comparable[], now: readonly Comparable[]): IndexPair[] {
  if (old.length * now.length > MOST_COMPARISONS)
    return old.flatMap(({ shape }, at): IndexPair[] => (shape === now[at]?.shape ? [[at, at]] : []));
  const worded = ({ shape, text }: Comparable): Worded => ({ shape, words: wordSet(text) });
  return likeliestPairs(old.map(worded), now.map(worded), likeness);
}

/** Each block or sentence of a document, beside what a person's typing has made of it. */
export function pairUp<Old, New>(
  old: readonly Old[],
  now: readonly New[],
  describe: (each: Old | New) => Comparable,
): Pair<Old, New>[] {
  function key(each: Old | New): string {
    const { shape, text } = describe(each);
    return `${shape}\n${text}`;
  }
  return lineUp(old, now, key, (removed, added) => closestPairs(removed.map(describe), added.map(describe)));
}

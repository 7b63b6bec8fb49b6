import { diffArrays } from "diff";
import { wordsOf } from "../../text/words.ts";

/** Something as it was, and as it is now. One that was removed or added has only one side. */
export interface Pair<Old, New> {
  old?: Old | undefined;
  now?: New | undefined;
}

export interface Comparable {
  /** Only things of one shape can become each other. */
  shape: string;
  text: string;
}

/** Beyond this many comparisons, a changed stretch is paired in order. */
const MOST_COMPARISONS = 250_000;
/** Even with no word in common, one that stands in another's place has replaced it. */
const SAME_PLACE = 0.01;

const wordSet = (text: string): Set<string> => new Set(wordsOf(text.toLowerCase()));

/** Whether a sentence has kept at least half of another's words. */
export function isReworded(old: string, now: string): boolean {
  const [ours, theirs] = [wordSet(old), wordSet(now)];
  return 2 * [...ours].filter((word) => theirs.has(word)).length >= ours.size;
}

/** The pairs of indexes, in order, that keep most words. */
function closestPairs(old: readonly Comparable[], now: readonly Comparable[]): [number, number][] {
  if (old.length * now.length > MOST_COMPARISONS)
    return old.flatMap(({ shape }, at): [number, number][] => (shape === now[at]?.shape ? [[at, at]] : []));
  const [oldWords, newWords] = [old.map(({ text }) => wordSet(text)), now.map(({ text }) => wordSet(text))];
  function likeness(from: number, to: number): number {
    const [ours, theirs] = [oldWords[from], newWords[to]];
    if (!ours || !theirs || old[from]?.shape !== now[to]?.shape) return -1;
    const shared = [...ours].filter((word) => theirs.has(word)).length;
    // The second term favours what was only added to, or only cut.
    return (
      SAME_PLACE + shared / Math.max(ours.size, theirs.size, 1) + shared / Math.max(Math.min(ours.size, theirs.size), 1)
    );
  }

  const width = now.length + 1;
  const scores = new Float64Array((old.length + 1) * width);
  const best = (from: number, to: number): number => scores[from * width + to] ?? 0;
  const ifPaired = (from: number, to: number): number => likeness(from, to) + best(from + 1, to + 1);
  for (let from = old.length - 1; from >= 0; from--)
    for (let to = now.length - 1; to >= 0; to--)
      scores[from * width + to] = Math.max(ifPaired(from, to), best(from + 1, to), best(from, to + 1));

  const pairs: [number, number][] = [];
  for (let [from, to] = [0, 0]; from < old.length && to < now.length; ) {
    if (best(from, to) === ifPaired(from, to)) pairs.push([from++, to++]);
    else if (best(from, to) === best(from + 1, to)) from++;
    else to++;
  }
  return pairs;
}

/** Each of some things beside what it became, in order. What is removed comes before what is added in its place. */
export function pairUp<Old, New>(
  old: readonly Old[],
  now: readonly New[],
  describe: (each: Old | New) => Comparable,
): Pair<Old, New>[] {
  const [before, after] = [old.map(describe), now.map(describe)];
  const keys = (all: Comparable[]): string[] => all.map(({ shape, text }) => `${shape}\n${text}`);
  const pairs: Pair<Old, New>[] = [];
  let [nextOld, nextNew] = [0, 0];
  function addUnpaired(from: number, to: number): void {
    while (nextOld < from) pairs.push({ old: old[nextOld++] });
    while (nextNew < to) pairs.push({ now: now[nextNew++] });
  }
  function addChanged(endOld: number, endNew: number): void {
    const [startOld, startNew] = [nextOld, nextNew];
    for (const [from, to] of closestPairs(before.slice(startOld, endOld), after.slice(startNew, endNew))) {
      addUnpaired(startOld + from, startNew + to);
      pairs.push({ old: old[nextOld++], now: now[nextNew++] });
    }
    addUnpaired(endOld, endNew);
  }

  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(keys(before), keys(after))) {
    if (!added && !removed) {
      addChanged(from, to);
      for (let at = 0; at < count; at++) pairs.push({ old: old[nextOld++], now: now[nextNew++] });
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  addChanged(from, to);
  return pairs;
}

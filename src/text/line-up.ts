import { diffArrays } from "diff";

/** Something as it was, and as it is now. One that was removed or added has only one side. */
export interface Pair<Old, New = Old> {
  old?: Old | undefined;
  now?: New | undefined;
}

/** Where an item stands in the old list, and where its counterpart stands in the new. */
export type IndexPair = [from: number, to: number];

/** The indexes of the equal items of two lists, in order. */
export function equalPairs(old: string[], now: string[], maxEditLength = Infinity): IndexPair[] {
  const pairs: IndexPair[] = [];
  let from = 0;
  let to = 0;
  for (const { added, removed, count } of diffArrays(old, now, { maxEditLength }) ?? []) {
    if (!added && !removed) for (let at = 0; at < count; at++) pairs.push([from + at, to + at]);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}

/** The pairing that keeps both orders and has the highest likeness in all. Two items of no likeness are never paired. */
export function likeliestPairs<T>(
  old: readonly T[],
  now: readonly T[],
  likeness: (old: T, now: T) => number,
): IndexPair[] {
  const scores = old.map((before) => now.map((after) => likeness(before, after)));
  const width = now.length + 1;
  const totals = new Float64Array((old.length + 1) * width);
  const best = (from: number, to: number): number => totals[from * width + to] ?? 0;
  function ifPaired(from: number, to: number): number {
    const score = scores[from]?.[to] ?? 0;
    return score > 0 ? score + best(from + 1, to + 1) : -1;
  }
  for (let from = old.length - 1; from >= 0; from--)
    for (let to = now.length - 1; to >= 0; to--)
      totals[from * width + to] = Math.max(ifPaired(from, to), best(from + 1, to), best(from, to + 1));

  const pairs: IndexPair[] = [];
  for (let [from, to] = [0, 0]; from < old.length && to < now.length; ) {
    if (best(from, to) === ifPaired(from, to)) pairs.push([from++, to++]);
    else if (best(from, to) === best(from + 1, to)) from++;
    else to++;
  }
  return pairs;
}

/**
 * Each item beside what it became, in order. Items with equal keys are paired first, and `pairChanged` may pair those of
 * each stretch between them. What is removed comes before what is added in its place.
 */
export function lineUp<Old, New>(
  old: readonly Old[],
  now: readonly New[],
  key: (item: Old | New) => string,
  pairChanged: (old: Old[], now: New[]) => IndexPair[] = () => [],
): Pair<Old, New>[] {
  const pairs: Pair<Old, New>[] = [];
  let nextOld = 0;
  let nextNew = 0;
  function addPair(): void {
    pairs.push({ old: old[nextOld++], now: now[nextNew++] });
  }
  function addUnpaired(endOld: number, endNew: number): void {
    while (nextOld < endOld) pairs.push({ old: old[nextOld++] });
    while (nextNew < endNew) pairs.push({ now: now[nextNew++] });
  }
  function addChanged(endOld: number, endNew: number): void {
    const startOld = nextOld;
    const startNew = nextNew;
    for (const [from, to] of pairChanged(old.slice(startOld, endOld), now.slice(startNew, endNew))) {
      addUnpaired(startOld + from, startNew + to);
      addPair();
    }
    addUnpaired(endOld, endNew);
  }

  for (const [from, to] of equalPairs(old.map(key), now.map(key))) {
    addChanged(from, to);
    addPair();
  }
  addChanged(old.length, now.length);
  return pairs;
}

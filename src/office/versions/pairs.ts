import { diffArrays } from "diff";

/** What was and what is. One of the two is missing where something was removed or added. */
export type Pair<T> = [before: T | undefined, after: T | undefined];

/** The pairing that keeps both orders and has the highest likeness in all. Two things of no likeness are never paired. */
function likeliestPairs<T>(before: readonly T[], after: readonly T[], likeness: (a: T, b: T) => number): Pair<T>[] {
  const scores = before.map((old) => after.map((now) => likeness(old, now)));
  const totals = Array.from({ length: before.length + 1 }, () => new Float64Array(after.length + 1));
  const best = (i: number, j: number): number => totals[i]?.[j] ?? 0;
  const ifPaired = (i: number, j: number): number => {
    const score = scores[i]?.[j] ?? 0;
    return score > 0 ? score + best(i + 1, j + 1) : -1;
  };
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--)
      totals[i]?.set([Math.max(ifPaired(i, j), best(i + 1, j), best(i, j + 1))], j);
  }
  const pairs: Pair<T>[] = [];
  let [i, j] = [0, 0];
  while (i < before.length || j < after.length) {
    if (ifPaired(i, j) === best(i, j)) pairs.push([before[i++], after[j++]]);
    else if (i < before.length && best(i + 1, j) === best(i, j)) pairs.push([before[i++], undefined]);
    else pairs.push([undefined, after[j++]]);
  }
  return pairs;
}

/** Lines up two sequences: first the things whose keys are equal, and between those the ones that are most alike. */
export function linedUp<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (each: T) => string,
  likeness: (a: T, b: T) => number = () => 0,
): Pair<T>[] {
  const [olds, news] = [[...before], [...after]];
  const pairs: Pair<T>[] = [];
  let [gone, come]: [T[], T[]] = [[], []];
  for (const { added, removed, count } of diffArrays(before.map(keyOf), after.map(keyOf))) {
    if (removed) gone.push(...olds.splice(0, count));
    else if (added) come.push(...news.splice(0, count));
    else {
      pairs.push(...likeliestPairs(gone, come, likeness));
      [gone, come] = [[], []];
      for (const old of olds.splice(0, count)) pairs.push([old, news.shift()]);
    }
  }
  return [...pairs, ...likeliestPairs(gone, come, likeness)];
}

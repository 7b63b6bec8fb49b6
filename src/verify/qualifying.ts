import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import type { Claim } from "./claims.ts";

const HITS = { searched: 30, best: 3, otherSources: 2 };

/** A claim's words, with those that say what it is about. */
export const queryFor = ({ sentence, cell, heading }: Pick<Claim, "sentence" | "cell" | "heading">): string =>
  [sentence.text, cell?.row[0], cell?.column, heading].filter(Boolean).join(" ");

/**
 * What could undo a sentence, for a judge that can't read all the sources: the passages most like it, the best of other
 * documents, where an amendment would be, and the passage after the best, where a condition would be.
 */
export function qualifyingPassages(index: KeywordIndex, query: string, within?: readonly string[]): Passage[] {
  const hits = index.find(query, HITS.searched, within);
  const best = hits.slice(0, HITS.best);
  const sources = new Set(best.map(({ source }) => source));
  const elsewhere: Passage[] = [];
  for (const hit of hits) {
    if (!sources.has(hit.source)) elsewhere.push(hit);
    sources.add(hit.source);
  }
  const [first] = hits;
  const next = first
    ? [...index.between(first.id + 1, first.id + 1)].filter(({ source }) => source === first.source)
    : [];
  return [...best, ...next, ...elsewhere.slice(0, HITS.otherSources)];
}

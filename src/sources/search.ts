import type { Reranker } from "../embedded/reranker.ts";
import type { KeywordIndex } from "./keyword-index.ts";
import { isEnglish } from "./language.ts";
import { type Passage, textOf } from "./passages.ts";
import { distinctiveWords } from "./topic.ts";

const KEYWORD_HITS = 20;
/** Bounds the reranker's work, at about 30 ms a passage, however long the best document is. */
const LONGEST_DOCUMENT = 100;
/** The reranker's score at which a passage answers the question. */
const COVERED = -1;

export interface Hit {
  passage: Passage;
  /** The reranker's score, or null where the order is by keyword. */
  score: number | null;
}

export interface Findings {
  /** Best first. */
  hits: Hit[];
  /** Whether the sources answer the query at all. */
  covered: boolean;
}

/** What the reranker reads: a passage often names its subject only in its title. */
export const headed = (passage: Passage, text: string = textOf(passage)): string =>
  `${[passage.title, ...passage.headings].join(": ")}. ${text}`;

/** The source that the first hits gather in. */
export function bestSource(passages: readonly Passage[]): string | undefined {
  const votes = new Map<string, number>();
  for (const [rank, { source }] of passages.entries()) votes.set(source, (votes.get(source) ?? 0) + 1 / (rank + 1));
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The share of the query's distinctive words that a source holds. Rare words and names weigh most. */
function wordCoverage(index: KeywordIndex, query: string, source: string): number {
  let [held, all] = [0, 0];
  for (const word of distinctiveWords(query)) {
    const isName = /^[\p{Lu}\p{N}]/u.test(word) && !query.startsWith(word);
    // The constant keeps a word that is on every page of a small set from counting for nothing.
    const weight = (isName ? 2 : 1) * Math.log((index.size + 200) / (index.count(word) + 2));
    all += weight;
    if (index.count(word, source) > 0) held += weight;
  }
  return all === 0 ? 1 : held / all;
}

/** An empty query asks for an overview, and gets the sources' opening passages. */
export async function search(
  index: KeywordIndex,
  query: string,
  reranker: Reranker | undefined,
  limit = KEYWORD_HITS,
): Promise<Findings> {
  const unscored = (passages: Passage[]): Hit[] => passages.map((passage) => ({ passage, score: null }));
  if (!query) return { hits: unscored(index.openings(LONGEST_DOCUMENT)), covered: index.size > 0 };

  const found = index.find(query, Math.max(limit, KEYWORD_HITS));
  const source = bestSource(found);
  if (source === undefined) return { hits: [], covered: false };
  const english = found.find((passage) => passage.source === source)?.english && (await isEnglish(query));
  if (!reranker || !english) return { hits: unscored(found), covered: wordCoverage(index, query, source) > 0.5 };

  // Keywords miss a passage that tells the cause without the word "cause", so the reranker sees its whole document.
  const rest = [...index.find(query, LONGEST_DOCUMENT, source), ...index.passagesOf(source, LONGEST_DOCUMENT)];
  const candidates = [...new Map([...found, ...rest].map((passage) => [passage.id, passage])).values()].slice(
    0,
    found.length + LONGEST_DOCUMENT,
  );
  const scores = await reranker(
    query,
    candidates.map((passage) => headed(passage)),
  );
  const hits = candidates
    .map((passage, at) => ({ passage, score: scores[at] ?? COVERED }))
    .sort((a, b) => b.score - a.score);
  return { hits, covered: hits.some(({ score }) => score > COVERED) };
}

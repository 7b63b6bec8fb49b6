import { basename } from "node:path";
import type { Embedder } from "../models/embedded/embedder.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { type Passage, textOf } from "../sources/passages.ts";
import type { Sources } from "../sources/sources.ts";
import { oneLine } from "../text/lines.ts";
import { distinctiveWords } from "./topic.ts";

/** About a minute's work the first time. An annual report has fewer. */
const MOST_EMBEDDED = 4000;
const LISTED = 50;

const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * A question without the names that every source has in its title or file name. Each passage is about them, and
 * left in they draw search to the cover and the signatures, where they are spelt out.
 */
function withoutGivenNames(index: KeywordIndex, question: string): string {
  const names = index.sources().map(({ source, title }) => squeezed(title + basename(source)));
  const rest = question.replace(/(?<![\p{L}\p{N}])(?:\p{Lu}[\p{L}\p{N}]{3,}|\d+\p{Lu}+)(?:['’]s?)?/gu, (word) =>
    names.every((name) => name.includes(squeezed(word.replace(/['’]s?$/, "")))) ? "" : word,
  );
  return distinctiveWords(rest).length > 0 ? oneLine(rest) : question;
}

/** All passages, or in a larger set the sources that keywords point to and the best hits in the rest. It never depends on what is cached. */
function candidatesFor(index: KeywordIndex, question: string): Passage[] {
  if (index.size <= MOST_EMBEDDED) return [...index.between(1, index.size)];
  const hits = index.find(question, MOST_EMBEDDED / 8);
  const chosen = new Map(hits.map((passage) => [passage.id, passage]));
  for (const source of new Set(hits.slice(0, 3).map((hit) => hit.source))) {
    const passages = index.passagesOf(source, MOST_EMBEDDED);
    if (chosen.size + passages.length <= MOST_EMBEDDED) for (const passage of passages) chosen.set(passage.id, passage);
  }
  return [...chosen.values()];
}

/** The best passages by keyword, and the nearest in meaning. */
export async function bothOrders(
  wording: string,
  { index, sources, embedder }: { index: KeywordIndex; sources: Pick<Sources, "vectors">; embedder: Embedder },
): Promise<Passage[][]> {
  const question = withoutGivenNames(index, wording);
  const passages = candidatesFor(index, question).filter(({ english }) => english);
  const vectors = await sources.vectors(
    passages.map((passage) => [...passage.headings.slice(-1), textOf(passage)].join(". ")),
    embedder,
  );
  const asked = await embedder.embed(question);
  const nearest = passages
    .map((passage, at) => ({
      passage,
      likeness: asked.reduce((sum, value, axis) => sum + value * (vectors[at]?.[axis] ?? 0), 0),
    }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, LISTED)
    .map(({ passage }) => passage);
  return [index.find(question, LISTED), nearest];
}

/** Reciprocal rank, without the usual constant of 60, with which a passage that is middling in both lists beats the first of either. */
export const standingIn = (orders: readonly Passage[][], { id }: Passage): number =>
  orders.reduce((sum, order) => sum + 1 / (order.findIndex((passage) => passage.id === id) + 1 || Infinity), 0);

export const fused = (orders: readonly Passage[][]): Passage[] =>
  [...new Map(orders.flat().map((passage) => [passage.id, passage])).values()].sort(
    (a, b) => standingIn(orders, b) - standingIn(orders, a),
  );

import type { Reranker } from "../embedded/reranker.ts";
import type { KeywordIndex } from "./keyword-index.ts";
import { isEnglish } from "./language.ts";
import { type Passage, textOf } from "./passages.ts";
import { distinctiveWords } from "./topic.ts";
import { shareIn, stemsOf } from "./words.ts";

const KEYWORD_HITS = 20;
/** Bounds the reranker's work however long the best document is. Its passages with keyword hits go first. */
const LONGEST_DOCUMENT = 100;
/** The reranker's score at which a passage answers the question. */
export const COVERED = -1;
/** The weighted share of a question's words that one source must hold. */
const WORDS_COVERED = 0.55;

export interface Query {
  /** With no distinctive word and no subject, it asks for an overview. */
  question: string;
  /** What the question is about, where it doesn't say. */
  subject?: string;
  /** Without one, the order is by keyword. */
  reranker: Reranker | undefined;
  /** The fewest keyword hits to consider. */
  limit?: number;
  /** Stop as soon as the question is known to be covered. */
  quick?: boolean;
}

export interface Hit {
  passage: Passage;
  /** The reranker's score, or null where the order is by keyword. */
  score: number | null;
}

export interface Findings {
  /** Best first. */
  hits: Hit[];
  /** The opening passages of the source that the hits gather in: all of them, unless it is very long. */
  document: Passage[];
  /** Whether the sources answer the question at all. */
  covered: boolean;
}

/** What the reranker reads: a passage often names its subject only in its title. */
export const headed = (passage: Passage): string =>
  `${[passage.title, ...passage.headings].join(": ")}. ${textOf(passage)}`;

export const wordingOf = ({ question, subject = "" }: Pick<Query, "question" | "subject">): string =>
  subject && shareIn(stemsOf(subject), stemsOf(question)) < 0.5 ? `${subject}: ${question}` : question;

function bestSource(passages: readonly Passage[]): string | undefined {
  const votes = new Map<string, number>();
  for (const [rank, { source }] of passages.entries()) votes.set(source, (votes.get(source) ?? 0) + 1 / (rank + 1));
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

const isName = (word: string, question: string): boolean => /^[\p{Lu}\p{N}]/u.test(word) && !question.startsWith(word);

/** Whether a source holds most of the question's distinctive words. Rare words and names weigh most. */
function holdsItsWords(index: KeywordIndex, question: string, source: string): boolean {
  let [held, all] = [0, 0];
  for (const word of distinctiveWords(question)) {
    // The constants keep a word that is on every page of a small set from counting for nothing.
    const weight = (isName(word, question) ? 2 : 1) * Math.log((index.size + 200) / (index.count(word) + 2));
    all += weight;
    if (index.count(word, source) > 0) held += weight;
  }
  return held >= all * WORDS_COVERED;
}

export async function search(index: KeywordIndex, query: Query): Promise<Findings> {
  const { question, reranker, limit = 0 } = query;
  const wording = wordingOf(query);
  const unscored = (passages: Passage[]): Hit[] => passages.map((passage) => ({ passage, score: null }));
  if (!wording) return { hits: unscored(index.openings(LONGEST_DOCUMENT)), document: [], covered: index.size > 0 };

  const found = index.find(wording, Math.max(limit, KEYWORD_HITS));
  const source = bestSource(found);
  if (source === undefined) return { hits: [], document: [], covered: false };
  const document = index.passagesOf(source, LONGEST_DOCUMENT);
  if (!reranker || !document[0]?.english || !(await isEnglish(wording))) {
    return { hits: unscored(found), document, covered: holdsItsWords(index, wording, source) && asksOfIt(found) };
  }

  /** A subject matches every passage of its document, so a question that borrows one must show its own words there. */
  function asksOfIt(passages: Passage[]): boolean {
    const own = distinctiveWords(question);
    if (wording === question || (own.length < 2 && !own.some((word) => isName(word, question)))) return true;
    return passages.slice(0, 3).some((passage) => holdsItsWords(index, question, passage.source));
  }

  const hits: Hit[] = [];
  const covered = (): boolean => (hits[0]?.score ?? COVERED) > COVERED && asksOfIt(hits.map(({ passage }) => passage));
  // Keywords miss a passage that tells the cause without the word "cause", so the reranker sees its whole document.
  const rest = [
    ...new Map(
      [...index.find(wording, LONGEST_DOCUMENT, [source]), ...document].map((each) => [each.id, each]),
    ).values(),
  ];
  for (const candidates of [found.slice(0, 5), found, rest.slice(0, LONGEST_DOCUMENT)]) {
    const fresh = candidates.filter(({ id }) => !hits.some(({ passage }) => passage.id === id));
    const scores = await reranker(wording, fresh.map(headed));
    hits.push(...fresh.map((passage, at) => ({ passage, score: scores[at] ?? null })));
    hits.sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
    if (query.quick && covered()) break;
  }
  return { hits, document, covered: covered() };
}

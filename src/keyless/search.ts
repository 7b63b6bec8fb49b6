import type { Runtime } from "../events.ts";
import type { Reranker } from "../models/embedded/reranker.ts";
import type { Rankers } from "../models/models.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { type Passage, textOf } from "../sources/passages.ts";
import type { Sources } from "../sources/sources.ts";
import { isEnglish } from "../text/detect.ts";
import { shareIn, stemOf, stemsOf } from "../text/words.ts";
import { withNotices } from "./caveats.ts";
import { asksOfAStranger, identified } from "./identifiers.ts";
import { bothOrders, fused, standingIn } from "./meaning.ts";
import { distinctiveWords } from "./topic.ts";

/** The reranker scores the first few keyword hits, and the rest only if none of those clearly answers. */
const KEYWORD_HITS = { first: 5, all: 22 };
const CLEARLY_ANSWERS = 4;
/** Bounds the reranker's work however long the best document is. Its passages with keyword hits go first. */
const LONGEST_DOCUMENT = 100;
/** The reranker's score at which a passage answers the question. */
export const COVERED = -1;
/** What holding all of a question's words, rather than none, adds to that score. It settles the close cases. */
const WORTH_OF_WORDS = 4;
/** Without a reranker: the weighted share of a question's words that one source must hold. */
const WORDS_COVERED = 0.55;
/** The same in other languages, where question words and inflected forms can't be told from missing ones. */
const FOREIGN_WORDS_COVERED = 0.25;

export interface Query extends Rankers {
  /** With no distinctive word and no subject, it asks for an overview. */
  question: string;
  /** What the question is about, where it doesn't say. */
  subject?: string;
  /** The fewest keyword hits to consider. */
  limit?: number;
  /** Score the whole of the best document too. A broad question needs that; it takes seconds. */
  thorough?: boolean;
  /** For a list that a person reads. Where the reranker is unsure, keywords and meaning take turns after its best. */
  varied?: boolean;
}

export interface Hit {
  passage: Passage;
  /** The reranker's score, or null where the order is by keyword. */
  score: number | null;
  /** The places of the sentences that the question's identifier picks out. The others are about other things. */
  only?: number[];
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

/** The share of the question's distinctive words that something holds. Rare words and names weigh most. */
function shareOfWords(index: KeywordIndex, question: string, holds: (word: string) => boolean): number {
  let held = 0;
  let all = 0;
  for (const word of distinctiveWords(question)) {
    // The constants keep a word that is on every page of a small set from counting for nothing.
    const weight = (isName(word, question) ? 2 : 1) * Math.log((index.size + 200) / (index.count(word) + 2));
    all += weight;
    if (holds(word)) held += weight;
  }
  return all === 0 ? 1 : held / all;
}

const holdsItsWords = (index: KeywordIndex, question: string, source: string, share = WORDS_COVERED): boolean =>
  shareOfWords(index, question, (word) => index.count(word, source) > 0) >= share;

async function searchIndex(index: KeywordIndex, sources: Sources, query: Query): Promise<Findings> {
  const { question, reranker, embedder, limit = 0 } = query;
  // Sources rarely join a year to its prefix, as in "FY2024".
  const wording = wordingOf(query).replace(/\b(?:FY|CY)(?=(?:19|20)\d\d\b)/g, "");
  const unscored = (passages: Passage[]): Hit[] => passages.map((passage) => ({ passage, score: null }));
  if (!wording) return { hits: unscored(index.openings(LONGEST_DOCUMENT)), document: [], covered: index.size > 0 };

  const found = index.find(wording, Math.max(limit, KEYWORD_HITS.all));
  const entries = identified(index, question, found);
  if (entries) {
    const document = entries[0] ? index.passagesOf(entries[0].passage.source, LONGEST_DOCUMENT) : [];
    return { hits: entries.map((entry) => ({ ...entry, score: null })), document, covered: entries.length > 0 };
  }
  const meaning = embedder && { index, sources, embedder };
  const source = bestSource(found.length === 0 && meaning ? fused(await bothOrders(wording, meaning)) : found);
  if (source === undefined) return { hits: [], document: [], covered: false };
  const document = index.passagesOf(source, LONGEST_DOCUMENT);
  const english = document[0]?.english && (await isEnglish(wording));
  if (!reranker || !english) {
    const share = english ? WORDS_COVERED : FOREIGN_WORDS_COVERED;
    return {
      hits: unscored(found),
      document,
      covered: holdsItsWords(index, wording, source, share) && asksOfIt(found),
    };
  }

  /** A subject matches every passage of its document, so a question that borrows one must show its own words there. */
  function asksOfIt(passages: Passage[]): boolean {
    if (english && asksOfAStranger(index, question)) return false;
    const own = distinctiveWords(question);
    if (wordingOf(query) === question || (own.length < 2 && !own.some((word) => isName(word, question)))) return true;
    return passages.slice(0, 3).some((passage) => holdsItsWords(index, question, passage.source));
  }

  const hits: { passage: Passage; score: number }[] = [];
  async function score(candidates: readonly Passage[], by: Reranker): Promise<void> {
    const fresh = [...new Map(candidates.map((each) => [each.id, each])).values()].filter(
      ({ id }) => !hits.some(({ passage }) => passage.id === id),
    );
    const scores = await by(wording, fresh.slice(0, Math.max(LONGEST_DOCUMENT, limit)).map(headed));
    hits.push(...fresh.flatMap((passage, at) => (scores[at] === undefined ? [] : { passage, score: scores[at] })));
    hits.sort((a, b) => b.score - a.score);
  }
  await score(found.slice(0, Math.max(limit, KEYWORD_HITS.first)), reranker);
  if (query.thorough || (hits[0]?.score ?? 0) <= CLEARLY_ANSWERS) await score(found, reranker);
  // Vectors take time to make, so they wait until keywords have fallen short.
  const orders = meaning && (hits[0]?.score ?? 0) <= CLEARLY_ANSWERS ? await bothOrders(wording, meaning) : [];
  const both = orders.length > 0 ? fused(orders) : found;
  await score(both.slice(0, Math.max(limit, KEYWORD_HITS.all)), reranker);
  // Keywords miss a passage that tells the cause without the word "cause".
  if (query.thorough) await score([...index.find(wording, LONGEST_DOCUMENT, [source]), ...document], reranker);

  // Two or three words meet in a passage by chance.
  const worth = WORTH_OF_WORDS * Math.min(1, Math.max(0, distinctiveWords(wording).length - 1) / 3);
  const shareOf = (passage: Passage): number => {
    const stems = stemsOf(headed(passage));
    return shareOfWords(index, wording, (word) => stems.has(stemOf(word)));
  };
  const answers = ({ passage, score }: (typeof hits)[number]): boolean =>
    score + worth * (shareOf(passage) - 0.5) > COVERED;
  const covered = hits.slice(0, KEYWORD_HITS.first).some(answers) && asksOfIt(hits.map(({ passage }) => passage));

  // Where scores are close, the question's words and the other orders are worth a little too.
  const standing = ({ passage }: Hit): number => standingIn(orders.length > 0 ? orders : [found], passage);
  const merits = new Map(
    hits.map((hit) => [hit, hit.score + standing(hit) + (WORTH_OF_WORDS / 2) * shareOf(hit.passage)]),
  );
  hits.sort((a, b) => (merits.get(b) ?? 0) - (merits.get(a) ?? 0));
  if (!query.varied || orders.length === 0) return { hits, document, covered };
  return { hits: [...hits.slice(0, 1), ...hits.slice(1).sort((a, b) => standing(b) - standing(a))], document, covered };
}

/** Searches one snapshot and nothing else. */
export const searchSources = (sources: Sources, snapshot: string, query: Query, runtime?: Runtime): Promise<Findings> =>
  sources.withIndex(snapshot, (index) => searchIndex(withNotices(index), sources, query), runtime);

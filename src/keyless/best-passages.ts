import { type Passage, textOf } from "../sources/passages.ts";
import { shareIn, stemsOf } from "../text/words.ts";
import { COVERED, type Findings, type Hit, headed } from "./search.ts";
import { distinctiveWords } from "./topic.ts";

/** How far below the best score a passage may be: one of the same source, and one of another. */
const SCORE_RANGE = { home: 7, away: 4.5 };
/** The same by keyword: the share of the best passage's matches that it must have. */
const MATCH_RANGE = { home: 0.6, away: 0.8 };

/** What each sign of importance is worth, in points of the reranker's score. */
const WEIGHT = { cue: 0.7, ownWords: 2, likeness: 2, lateness: 0.6, neighbours: 0.4 };

/** The reranker sees that a passage is on the subject, but hardly whether it tells a cause or an effect. */
const CAUSES = {
  asked: /\b(?:caus\w+|why|reasons?|origins?|began|begin|start\w*|led to)\b/i,
  told: /\b(?:because|caused by|due to|in response to|trigger\w+|began|launched|contributed|origin\w+|prompted|sparked|arose)\b/gi,
};
const EFFECTS = {
  asked: /\b(?:follow\w*|effects?|affect\w*|impacts?|consequences?|results?|aftermath|legacy|chang\w+)\b/i,
  told: /\b(?:led to|result(?:ed|ing)|impacts?|effects?|influence\w*|forced|reduced|consequen\w+|aftermath|ever since)\b/gi,
};

export function cueBonus(question: string, text: string): number {
  const cues = [CAUSES, EFFECTS].filter(({ asked }) => asked.test(question));
  return cues.reduce((sum, { told }) => sum + Math.sqrt(text.match(told)?.length ?? 0), 0);
}

const isTable = ({ sentences }: Passage): boolean => sentences.some(({ kind }) => kind === "row");

/** How much of the best passage's vocabulary each passage shares, rare words counting most. The closest gets 1. */
function likenessToBest(texts: readonly Set<string>[]): number[] {
  const [best = new Set<string>()] = texts;
  const rarity = new Map(
    [...best].map((stem) => [stem, Math.log(texts.length / texts.filter((text) => text.has(stem)).length)]),
  );
  const shared = texts.map(
    (text) => [...text].reduce((sum, stem) => sum + (rarity.get(stem) ?? 0), 0) / Math.sqrt(text.size + 20),
  );
  const closest = Math.max(...shared.slice(1), Number.EPSILON);
  return shared.map((each) => Math.min(each / closest, 1));
}

/**
 * The passages to build a text from, best first. On a broad question the reranker scores nearly all of the right
 * document alike, so the signs that summarisers use decide among them.
 */
export function bestPassages({ hits, document }: Findings, question: string): Passage[] {
  const [best] = hits;
  if (!best) return [];
  const texts = hits.map(({ passage }) => stemsOf(headed(passage)));
  const asked = stemsOf(distinctiveWords(question).join(" "));
  const title = stemsOf(best.passage.title);
  const own = new Set([...asked].filter((stem) => !title.has(stem)));
  const matches = texts.map((text) => shareIn(asked, text));
  const likeness = likenessToBest(texts);

  function fits({ passage, score }: Hit, rank: number): boolean {
    const place = passage.source === best?.passage.source ? "home" : "away";
    if (score === null) return (matches[rank] ?? 0) >= Math.max(...matches) * MATCH_RANGE[place];
    return score > Math.max(COVERED - Number(place === "home"), (best?.score ?? 0) - SCORE_RANGE[place]);
  }
  // An overview has no question to weigh by, and its hits are in reading order already.
  if (document.length === 0) return hits.map(({ passage }) => passage);

  const merits = new Map(
    hits.map(({ passage, score }, rank) => [
      passage.id,
      (score ?? -Math.log(rank + 1)) +
        WEIGHT.cue * cueBonus(question, textOf(passage)) +
        WEIGHT.ownWords * shareIn(own, texts[rank] ?? new Set()) +
        WEIGHT.likeness * (likeness[rank] ?? 0),
    ]),
  );
  function worth({ id }: Passage): number {
    const merit = merits.get(id) ?? 0;
    // A passage between good ones is part of the same story, and documents tend to say first what matters most.
    const around = [id - 1, id + 1].map((other) => Math.max(merits.get(other) ?? merit, merit - SCORE_RANGE.away));
    const position = document.findIndex((passage) => passage.id === id) + 1 || document.length + 1;
    const lateness = Math.log(position) * (EFFECTS.asked.test(question) ? 0.3 : 1);
    return merit + WEIGHT.neighbours * (Math.max(...around) - merit) - WEIGHT.lateness * lateness;
  }
  const others = hits.filter((hit, rank) => rank > 0 && fits(hit, rank)).map(({ passage }) => passage);
  // A row can only be quoted, which jars in prose, so tables come last unless one is the best hit.
  const jars = (passage: Passage): number => Number(isTable(passage) && !isTable(best.passage));
  return [best.passage, ...others.sort((a, b) => jars(a) - jars(b) || worth(b) - worth(a))];
}

import { fitting } from "../models/chat.ts";
import { shownPassage } from "../research/notes.ts";
import type { Passage } from "../sources/passages.ts";
import type { Findings } from "./search.ts";

const BEST_HITS = 12;

const distinct = (passages: Passage[]): Passage[] => [...new Map(passages.map((each) => [each.id, each])).values()];

export const bestHits = ({ hits }: Findings): Passage[] => hits.slice(0, BEST_HITS).map(({ passage }) => passage);

/** Whether a model has room for every hit, so that their order doesn't matter. */
export function hasRoomFor({ hits }: Findings, tokens: number): boolean {
  const passages = hits.map(({ passage }) => passage);
  return fitting(passages, tokens, shownPassage).length === passages.length;
}

/** What a model reads, in source order: the best hits, then as much as fits of the document that they gather in. */
export function readingFor(findings: Findings, tokens: number): Passage[] {
  const { hits, document } = findings;
  const rest = hits.map(({ passage }) => passage).filter(({ source }) => source === (document[0]?.source ?? source));
  const wanted = distinct([...bestHits(findings), ...rest, ...document]);
  return fitting(wanted, tokens, shownPassage).sort((a, b) => a.id - b.id);
}

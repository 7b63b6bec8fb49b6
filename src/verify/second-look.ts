import { hashOf } from "../hash.ts";
import { notesIn, positionOf } from "../research/notes.ts";
import { readingBudget, withNeighbours } from "../research/reading.ts";
import { passagesWithin } from "../research/shown.ts";
import type { Run } from "../runs/run.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import type { Claim } from "./claims.ts";
import { poolOf, seen } from "./claims.ts";

/** In tokens, for each sentence. */
const MOST_SHOWN = 2500;
const HITS = { all: 8, withNeighbours: 2 };
/** The rest of the reading budget is for the sentences, and for the judge's reply. */
const SHARE_FOR_SOURCES = 0.5;

/** Makes the function that gives a claim more evidence: the passages beside its own, and those of a wider search. */
export function widener(
  index: KeywordIndex,
  run: Run,
  within: readonly string[] | undefined,
): (claim: Claim) => Claim | undefined {
  function nearby(claim: Claim): Passage[] {
    const { sentence, cell, before, heading } = claim;
    const own = [...new Set(claim.notes.map((note) => positionOf(note).passage))].flatMap((id) => [
      ...index.between(id, id),
    ]);
    const query = [sentence.text, cell?.row[0], cell?.column].filter(Boolean).join(" ");
    const hits = [
      ...index.find(query, HITS.all, within),
      ...index.find(`${query} ${before?.text ?? heading}`, HITS.withNeighbours, within),
    ];
    const wanted = [
      ...hits.slice(0, HITS.withNeighbours),
      ...[...own, ...hits.slice(0, HITS.withNeighbours)].flatMap((passage) => withNeighbours(index, passage)),
      ...hits,
    ];
    return passagesWithin(wanted, Math.min(MOST_SHOWN, readingBudget(run) * SHARE_FOR_SOURCES));
  }

  return (claim) => {
    const notes = nearby(claim).flatMap(notesIn);
    const had = new Set(poolOf(claim).map((note) => positionOf(note).passage));
    if (notes.every((note) => had.has(positionOf(note).passage))) return undefined;
    return {
      ...claim,
      around: [...(claim.around ?? []), ...notes],

      key: hashOf(claim.key, seen(notes)),
    };
  };
}

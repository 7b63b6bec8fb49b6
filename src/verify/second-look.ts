import { hashOf } from "../hash.ts";
import { fitsIn } from "../research/catalog.ts";
import type { Note } from "../research/notes.ts";
import { notesIn, positionOf } from "../research/notes.ts";
import { readingBudget, withNeighbours } from "../research/reading.ts";
import { passagesWithin } from "../research/shown.ts";
import type { Run } from "../runs/run.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import type { Claim } from "./claims.ts";
import { poolOf, seen } from "./claims.ts";

/** In tokens: sources this short are read whole, and of longer ones this much for each sentence. */
const SHOWN = { whole: 16_000, part: 2500 };
const HITS = { all: 8, withNeighbours: 2 };
/** The rest of the reading budget is for the sentences, and for the judge's reply. */
const SHARE_FOR_SOURCES = 0.5;

/** Makes the function that gives a claim more evidence: the whole of the sources where they fit, or else neighbours and a search. */
export function widener(
  index: KeywordIndex,
  run: Run,
  within: readonly string[] | undefined,
): (claim: Claim) => Claim | undefined {
  const room = readingBudget(run) * SHARE_FOR_SOURCES;
  const fits = fitsIn(index, Math.min(SHOWN.whole, room));
  const isSource = ({ source }: Passage): boolean => !within || within.includes(source);
  const evidenceIn = (passages: Passage[]): { notes: Note[]; hash: string } => {
    const notes = passages.filter(isSource).flatMap(notesIn);
    return { notes, hash: hashOf(seen(notes)) };
  };
  const whole = fits ? evidenceIn([...index.between(1, index.size)]) : undefined;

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
    return passagesWithin(wanted, Math.min(SHOWN.part, room));
  }

  return (claim) => {
    const { notes, hash } = whole ?? evidenceIn(nearby(claim));
    const had = new Set(poolOf(claim).map((note) => positionOf(note).passage));
    if (notes.every((note) => had.has(positionOf(note).passage))) return undefined;
    return { ...claim, around: [...(claim.around ?? []), ...notes], key: hashOf(claim.key, hash) };
  };
}

import { hashOf } from "../hash.ts";
import { notesIn, positionOf } from "../research/notes.ts";
import { readingBudget, withNeighbours } from "../research/reading.ts";
import { inTurns, passagesWithin } from "../research/shown.ts";
import type { Run } from "../runs/run.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import { type Claim, poolOf, seen } from "./claims.ts";
import { queryFor } from "./qualifying.ts";
import type { Verdict } from "./verdicts.ts";

/** In tokens, for each sentence. */
const MOST_SHOWN = 3000;
const HITS = { all: 6, withNeighbours: 2 };
const MOST_QUERIES = 3;
/** The rest of the reading budget is for the sentences, and for the judge's reply. */
const SHARE_FOR_SOURCES = 0.5;

export interface Searched {
  index: KeywordIndex;
  run: Run;
  /** The sources that count, where not all do. */
  within?: readonly string[] | undefined;
}

/** What the judge's own queries find, and the passages beside those that the claim cites or is most like. */
function furtherPassages({ index, run, within }: Searched, claim: Claim, queries: readonly string[]): Passage[] {
  const cited = claim.notes.flatMap((note) => [...index.between(positionOf(note).passage, positionOf(note).passage)]);
  const asked = inTurns(queries.slice(0, MOST_QUERIES).map((query) => index.find(query, HITS.all, within)));
  const hits = index.find(queryFor(claim), HITS.all, within);
  const beside = [...cited, ...hits.slice(0, HITS.withNeighbours)].flatMap((passage) => withNeighbours(index, passage));
  const had = new Set(poolOf(claim).map((note) => positionOf(note).passage));
  const wanted = inTurns([asked, [...beside, ...hits]].map((passages) => passages.filter(({ id }) => !had.has(id))));
  return passagesWithin(wanted, Math.min(MOST_SHOWN, readingBudget(run) * SHARE_FOR_SOURCES));
}

/**
 * A claim as a chat judge hears it again, if there is anything new to show: what code found wrong with a pass, and more
 * of the sources, unless it has `seenAll`.
 */
export function forSecondLook(searched: Searched, claim: Claim, failure: Verdict, seenAll: boolean): Claim | undefined {
  const notes = seenAll ? [] : furtherPassages(searched, claim, failure.lookFor ?? []).flatMap(notesIn);
  const fault = failure.overruled ? failure.reason : undefined;
  if (notes.length === 0 && !fault) return undefined;
  // What the judge found the first time may have come with another claim.
  const found = (failure.found ?? []).filter((note) => !seenAll && !poolOf(claim).some(({ id }) => id === note.id));
  const around = notes.length > 0 ? { around: [...(claim.around ?? []), ...notes] } : {};
  const beside = [...(claim.beside ?? []), ...found];
  return { ...claim, ...around, beside, fault, key: hashOf(claim.key, seen([...notes, ...found]), fault) };
}

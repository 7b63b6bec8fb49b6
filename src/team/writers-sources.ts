import type { Block } from "../document/draft.ts";
import { sentencesIn } from "../document/draft.ts";
import { fitsIn } from "../research/catalog.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import type { ResearchNote } from "../research/notes.ts";
import { notesIn } from "../research/notes.ts";
import type { Point } from "../research/points.ts";
import { readingBudget } from "../research/reading.ts";
import { inTurns, passagesWithin } from "../research/shown.ts";
import type { Run } from "../runs/run.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";

/** In tokens: sources this short are shown whole, and of longer ones this much for a draft or a revision, or this much for each word to write. */
const SHOWN = { whole: 12_000, draft: 40_000, revision: 16_000, perWord: 30 };
/** A sentence's id costs more than a passage's, so less of the reading budget is left for the text. */
const SHARE_FOR_TEXT = 0.75;
/** In passages. */
const CONTEXT = { between: 6, opening: 2 };

export const isShownWhole = (index: KeywordIndex, run: Run): boolean =>
  fitsIn(index, Math.min(SHOWN.whole, readingBudget(run) * SHARE_FOR_TEXT));

/** What a writer sees: all the sources where they are short, or else the wanted passages, the first as far as they fit. */
export function passagesToWriteFrom(
  index: KeywordIndex,
  run: Run,
  wanted: readonly number[],
  words: number,
  turn: "draft" | "revision",
): Passage[] {
  const budget = readingBudget(run) * SHARE_FOR_TEXT;
  if (isShownWhole(index, run)) return [...index.between(1, index.size)];
  const ids = turn === "draft" ? withContext(index, wanted) : wanted;
  const passages = [...new Set(ids)].flatMap((id) => [...index.between(id, id)]);
  return passagesWithin(passages, Math.min(budget, Math.max(SHOWN[turn], SHOWN.perWord * words) * SHARE_FOR_TEXT));
}

/**
 * Picked passages, and after them what a reader of the whole would have had in mind: the short stretches between them,
 * and the opening of a source that stands alone, which says who is who.
 */
function withContext(index: KeywordIndex, picked: readonly number[]): number[] {
  const between = [...new Set(picked)]
    .sort((a, b) => a - b)
    .flatMap((id, at, sorted) => {
      const length = (sorted[at + 1] ?? id) - id - 1;
      const stretch = length > 0 && length <= CONTEXT.between ? [...index.between(id, id + length + 1)] : [];
      return stretch[0]?.source === stretch.at(-1)?.source ? stretch : [];
    });
  const opening = index.sources().length === 1 ? [...index.between(1, CONTEXT.opening)] : [];
  return [...picked, ...[...opening, ...between].map(({ id }) => id)];
}

/** Every point's first passages before any point's later ones, so that a long point can't crowd out the others. */
export const passagesOfPoints = (points: readonly Point[]): number[] => inTurns(points.map(({ passages }) => passages));

/** A note for each sentence that a text cites, that its writer was shown, and that no researcher had picked. */
export function newlyCited(
  blocks: readonly Block[],
  shown: readonly Passage[],
  known: readonly ResearchNote[],
): ResearchNote[] {
  const cited = new Set(sentencesIn(blocks).flatMap(({ notes }) => notes));
  for (const { id } of known) cited.delete(id);
  return shown
    .flatMap(notesIn)
    .filter(({ id }) => cited.delete(id))
    .map((note) => ({ ...note, question: known[0]?.question ?? "", rank: known.length, point: "", presumes: [] }));
}

/** The conflicts as the writer and the reviewer see them. */
export const shownConflicts = (conflicts: readonly SourceConflict[]): object[] | undefined =>
  conflicts.length === 0
    ? undefined
    : conflicts.map(({ summary, sides, outdated }) => ({
        summary,
        sides: sides.map(({ id, text }) => ({ id, text, ...(outdated.includes(id) && { replaced: true }) })),
      }));

/** The results of the researcher's queries. They are in no passage, so every writer is shown them. */
export function shownQueries(notes: readonly ResearchNote[]): object[] | undefined {
  const queries = [...new Map(notes.filter(({ query }) => query).map((note) => [note.query, note])).values()];
  return queries.length === 0
    ? undefined
    : queries.map(({ query, point, setting }) => ({
        about: point,
        sql: query,
        note: setting,
        rows: Object.fromEntries(notes.filter((note) => note.query === query).map(({ id, text }) => [id, text])),
      }));
}

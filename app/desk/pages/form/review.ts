import { type QuestionProgress, questionProgress } from "../../../../src/questions/form-progress.ts";
import type { AnswerPlace, DeskQuestion } from "../../forms/api.ts";
import type { GridCell, GridRow } from "../../tables/api.ts";

/**
 * What a reviewer needs to know of a question at a glance. `doubtful` has a cell that failed, or may be out of date.
 * `own` has a correction that the sources don't back.
 */
export type ReviewStatus = QuestionProgress | "pending" | "doubtful" | "own";

export interface Reviewed {
  row: GridRow;
  places: AnswerPlace[];
  status: ReviewStatus;
  /** The cell that most needs a look. */
  at: number;
}

export const STATUS_BADGES: Record<ReviewStatus, { tone: string; sign: string; name: string }> = {
  answered: { tone: "approved", sign: "✓", name: "Answered" },
  own: { tone: "inference", sign: "✎", name: "On your word" },
  partial: { tone: "needs_review", sign: "◐", name: "In part" },
  open: { tone: "needs_review", sign: "?", name: "Open" },
  doubtful: { tone: "contradicted", sign: "!", name: "To check" },
  pending: { tone: "stopped", sign: "…", name: "Waiting" },
};

const isSettled = ({ state }: GridCell): boolean => state === "answered" || state === "not_stated";

/** A person who corrects a cell here sees its verdict at once. What they had typed in the file is news to them. */
const isCorrected = ({ edited, text }: GridCell, place: AnswerPlace | undefined): boolean =>
  edited === true && text !== place?.typed;

function isDoubtful(cell: GridCell, place: AnswerPlace | undefined): boolean {
  if (cell.outdated) return true;
  return !isSettled(cell) && !isCorrected(cell, place);
}

function statusOf(cells: readonly GridCell[], places: readonly AnswerPlace[]): ReviewStatus {
  if (cells.some(({ state }) => state === "pending")) return "pending";
  if (cells.some((cell, at) => isDoubtful(cell, places[at]))) return "doubtful";
  const progress = questionProgress(cells, places);
  return progress === "answered" && !cells.every(isSettled) ? "own" : progress;
}

function cellToLookAt(cells: readonly GridCell[], places: readonly AnswerPlace[]): number {
  const candidates = [
    cells.findIndex((cell, at) => isDoubtful(cell, places[at])),
    cells.findIndex(({ partial }) => partial),
    cells.findIndex(({ text }, at) => !text && !places[at]?.optional),
  ];
  return candidates.find((at) => at >= 0) ?? 0;
}

export const reviewed = (rows: readonly GridRow[], questions: readonly DeskQuestion[]): Reviewed[] =>
  rows.map((row, number) => {
    const places = questions[number]?.places ?? [];
    return { row, places, status: statusOf(row.cells, places), at: cellToLookAt(row.cells, places) };
  });

export const needsALook = ({ status }: Reviewed): boolean => ["partial", "open", "doubtful"].includes(status);

/** The first after a row that needs a look, going round at the end. */
export function nextToReview(all: readonly Reviewed[], after: string | undefined): Reviewed | undefined {
  const from = all.findIndex(({ row }) => row.key === after) + 1;
  return all.slice(from).find(needsALook) ?? all.find(needsALook);
}

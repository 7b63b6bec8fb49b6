import type { Conflict } from "../result.ts";
import type { Note } from "./notes.ts";
import { evidenceOf } from "./notes.ts";

/** Notes that give different values for one fact. */
export interface SourceConflict {
  summary: string;
  sides: Note[];
  /** The ids of the sides that are plainly out of date. With none, a text must give all sides. */
  outdated: string[];
}

/** One conflict for each set of sides, however many found it. */
export function conflictsOf(disputes: readonly SourceConflict[]): Conflict[] {
  const key = ({ sides }: SourceConflict): string =>
    sides
      .map(({ id }) => id)
      .sort()
      .join();
  return disputes
    .filter((dispute, at) => disputes.findIndex((other) => key(other) === key(dispute)) === at)
    .map(({ summary, sides }) => ({ summary, evidence: sides.map(evidenceOf) }));
}

export const withoutOutdated = <T extends Note>(notes: readonly T[], disputes: readonly SourceConflict[]): T[] =>
  notes.filter(({ id }) => !disputes.some(({ outdated }) => outdated.includes(id)));

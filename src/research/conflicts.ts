import type { Conflict } from "../result.ts";
import { uniqueBy } from "../unique.ts";
import type { Note } from "./notes.ts";
import { evidenceOf } from "./notes.ts";

/** Notes that give different values for one fact. */
export interface SourceConflict {
  summary: string;
  sides: Note[];
  /** The ids of the sides that are plainly out of date. With none, a text must give all sides. */
  outdated: string[];
}

/** A conflict as a run's state holds it: its public form, with the ids of its notes. */
export interface StoredConflict extends Conflict {
  sides: string[];
  outdated: string[];
}

export const storedConflict = ({ summary, sides, outdated }: SourceConflict): StoredConflict => ({
  summary,
  evidence: sides.map(evidenceOf),
  sides: sides.map(({ id }) => id),
  outdated,
});

/** One conflict for each set of sides, however many found it. */
export function distinctConflicts(conflicts: readonly StoredConflict[]): StoredConflict[] {
  const key = ({ sides }: StoredConflict): string => sides.toSorted().join();
  return uniqueBy(conflicts, key);
}

export const publicConflicts = (conflicts: readonly StoredConflict[]): Conflict[] =>
  distinctConflicts(conflicts).map(({ summary, evidence }) => ({ summary, evidence }));

export const withoutOutdated = <T extends Note>(
  notes: readonly T[],
  conflicts: readonly { outdated: string[] }[],
): T[] => notes.filter(({ id }) => !conflicts.some(({ outdated }) => outdated.includes(id)));

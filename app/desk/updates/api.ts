/** What the routes for follow-ups and updates send to their pages. */
import type { TextChange } from "../../../src/result.ts";
import type { FileChanges } from "../../../src/sources/file-changes.ts";
import type { Download, RunState } from "../api.ts";

/** A question of a conversation. `id` is the run that holds the newest version of its answer. */
export interface Turn {
  id: string;
  question: string;
  job: string;
  state: RunState;
  /** It was asked before the text above it was brought up to date. */
  isOutdated: boolean;
}

/** The turns before and after one text or table, in the order in which they were asked. */
export interface Turns {
  /** The first version of the text or table itself. */
  root: string;
  earlier: Turn[];
  later: Turn[];
}

/** A collection beside the files that a run has read. */
export interface ComparedCollection extends FileChanges {
  id: string;
  name: string;
  /** The run may have been made from it. */
  mayBeOwn: boolean;
}

/** Where a run's sources came from, and how they have changed since. */
export type Freshness =
  | { from: "nowhere" }
  | { from: "paths"; changes: FileChanges }
  /** `own` is null where it can't be told which collection the run was made from. */
  | { from: "collection"; own: string | null; collections: ComparedCollection[] };

/** What differs since a text, table or form was brought up to date. */
export interface Movement {
  /** The version that it was made from. */
  earlier: string;
  instruction: string;
  changes: TextChange[];
  tracked: Download | null;
}

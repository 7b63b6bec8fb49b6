/**
 * What the desk's server sends about a table, or a form's answers. The pages import it, so it holds types alone.
 *
 * For a table or a form:
 * - `GET /tables/:id/grid?since=` gives a `Grid`. Pages use `useGrid`.
 * - `GET /tables/:id/cell?row=&at=` gives a `CellView`.
 * - `POST /tables/:id/corrections` takes a `CorrectionRequest`, and gives the `{ id }` of the version that holds it.
 *
 * For a table:
 * - `POST /tables` starts one, and `POST /tables/:id/approval` answers its pause.
 * - `PUT /tables/columns?name=` gives the `Column`s that a file lists.
 * - `POST /tables/:id/additions` makes a version with more columns or documents.
 * - `GET /tables/:id/downloads` lists its files.
 */
import type { Cell, Column } from "../../../src/table-result.ts";
import type { DeskSentence, RunState } from "../api.ts";

/** A cell without its evidence. With `edited`, it is a person's own: `failed` then means that it fails the check. */
export type GridCell = Pick<
  Cell,
  "column" | "state" | "text" | "value" | "unit" | "partial" | "missing" | "place" | "edited" | "outdated"
>;

export interface GridRow {
  /** The same in every version. */
  key: string;
  name: string;
  /** The names of the documents that amend it. */
  amendments?: string[];
  /** The names of the files that are the same as it. */
  copies?: string[];
  cells: GridCell[];
}

export interface Grid {
  /** The version that it shows. */
  run: string;
  parent: string | null;
  title: string;
  state: RunState;
  /** A form has none. */
  columns: Column[];
  /** All of them in order, or with `isPartial` only those that have changed since the mark that was sent. */
  rows: GridRow[];
  isPartial: boolean;
  /** To send as `since` the next time. */
  mark: string;
  /** While it waits for approval: about how many tokens the rest will take. */
  estimate: number | null;
  /** Until it has a result: the tokens so far, and what holds it up, if anything does. */
  progress: { tokens: number; delay: string } | null;
}

/** A row's key, and the cell's place in that row, from 0. */
export interface CellAddress {
  row: string;
  at: number;
}

export interface CellView {
  rowName: string;
  column: Column;
  cell: GridCell;
  /** As `EvidenceCard` takes it. */
  sentence: DeskSentence;
  /** For a correction: what the model had put there. */
  replaced: string | null;
  /** The answers that it may have, where it has a list. */
  choices: string[] | null;
}

export interface CorrectionRequest extends CellAddress {
  /** The person's own value. Empty says that the sources don't state it, and null takes a correction back. */
  text: string | null;
}

import { z } from "zod";
import { CheckedCell, type Result, WriteResult } from "./result.ts";

export const ColumnType = z.enum(["text", "number", "amount", "date", "duration", "yes/no", "choice", "list"]);
export type ColumnType = z.infer<typeof ColumnType>;

/** One question that is put to every document, or to the sources for one cell of a form. */
export const Column = z.object({
  name: z.string(),
  type: ColumnType,
  question: z.string(),
  choices: z.array(z.string()).optional().describe("For a choice: the answers that it may have."),
});
export type Column = z.infer<typeof Column>;

export const CellState = z.enum(["answered", "not_stated", "unreadable", "failed", "pending"]);
export type CellState = z.infer<typeof CellState>;

/** An answer with its verdict and evidence. Its `text` is empty unless it is answered, or a person typed it. */
export const Cell = CheckedCell.extend({
  column: z.string(),
  state: CellState,
  value: z
    .union([z.string(), z.number(), z.array(z.string()), z.null()])
    .describe("A date as YYYY-MM-DD, a number, a list, or else the text. Null unless it is answered or typed."),
  unit: z.string().optional().describe("For a number: its currency, its unit of time, or %."),
  partial: z.literal(true).optional().describe("The sources answer only part of the question."),
  missing: z.string().optional().describe("For a partial answer: what the sources don't state."),
  place: z.string().optional().describe("Where it stands in a form."),
  outdated: z.literal(true).optional().describe("A person corrected it, and its sources have changed since."),
});
export type Cell = z.infer<typeof Cell>;

/** A document with its amendments, or a question of a form. */
export const Row = z.object({
  name: z.string(),
  sources: z.array(z.string()).optional().describe("In a table: the document, and then its amendments."),
  copies: z.array(z.string()).optional().describe("In a table: the other files that have the document's very bytes."),
  cells: z.array(Cell),
});
export type Row = z.infer<typeof Row>;

/** What `table` and `fill` give back. A form has no `columns`, since each of its questions has its own. */
export const TableResult = WriteResult.extend({ columns: z.array(Column), rows: z.array(Row) });
export type TableResult = z.infer<typeof TableResult>;

export const isTableResult = (result: Result): result is TableResult => "rows" in result;

/** What stands in a cell that has no answer. No two look alike. */
export const STATE_LABELS: Record<Exclude<CellState, "answered">, string> = {
  not_stated: "Not stated",
  unreadable: "Unreadable",
  failed: "Failed the check",
  pending: "Not read yet",
};

export const shownText = ({ text, state }: Pick<Cell, "text" | "state">): string =>
  state === "answered" ? text : text || STATE_LABELS[state];

/** It has an answer, or is known to have none. */
export const isSettled = ({ state }: Cell): boolean => state === "answered" || state === "not_stated";

import { z } from "zod";
import { Cell, type Row } from "../table-result.ts";

/** The numbers of a row, and of a cell in it, from 0. */
const Position = z.object({ row: z.number().int().min(0), at: z.number().int().min(0) });
export type Position = z.infer<typeof Position>;

/** What a run that only corrects a cell is given. */
export const CorrectionInput = Position.extend({
  /** The person's own value. Empty says that the sources don't state it, and null takes a correction back. */
  text: z.string().nullable(),
  /** The model's rows, which all the corrections of one reading share. */
  rows: z.object({ stored: z.string() }),
});
export type CorrectionInput = z.infer<typeof CorrectionInput>;

/** A cell that a person has set. It goes on to every later version. */
export const Correction = z.object({
  /** The same in every version. */
  id: z.string(),
  text: z.string(),
  /** The name of its row, and in a table that row's document. Any of them may find the row again. */
  rowName: z.string(),
  document: z.object({ source: z.string(), key: z.string().optional(), path: z.string().optional() }).optional(),
  /** A hash of the documents that the cell was about when the person set it. */
  documentsHash: z.string(),
  /** As it was last checked. */
  cell: Cell,
  /** What the model has there. */
  replaced: Cell,
  /** Null in a version that has no such cell. */
  position: Position.nullable(),
});
export type Correction = z.infer<typeof Correction>;

export const isAt = ({ position }: Correction, { row, at }: Position): boolean =>
  position?.row === row && position.at === at;

/** Rows that don't change are shared, and not copied. */
function withCells(rows: readonly Row[], corrections: readonly Correction[], side: "cell" | "replaced"): Row[] {
  const changed = [...rows];
  for (const { position, [side]: cell } of corrections) {
    const row = position && changed[position.row];
    if (!position || !row) continue;
    const id = row.cells[position.at]?.id;
    changed[position.row] = { ...row, cells: row.cells.with(position.at, id ? { ...cell, id } : cell) };
  }
  return changed;
}

export const withCorrections = (rows: readonly Row[], corrections: readonly Correction[]): Row[] =>
  withCells(rows, corrections, "cell");

export const withoutCorrections = (rows: readonly Row[], corrections: readonly Correction[]): Row[] =>
  withCells(rows, corrections, "replaced");

/** A column's name is unique in a table, and with its place in a form. */
const isSameColumn = (a: Cell, b: Cell): boolean => a.column === b.column && a.place === b.place;

/** Where a correction belongs among today's rows. Its file may have been changed, moved or renamed since. */
export function findPosition(
  { rowName, document, cell }: Correction,
  rows: readonly Row[],
  documents: readonly NonNullable<Correction["document"]>[],
): Position | null {
  const samePath = documents.find(({ path }) => path && path === document?.path);
  const sameContent = documents.find(({ key }) => key && key === document?.key);
  const columnIn = (row: Row | undefined): number => row?.cells.findIndex((each) => isSameColumn(each, cell)) ?? -1;
  const candidates = [
    ...[document, samePath, sameContent].map((each) =>
      each ? rows.findIndex(({ sources }) => sources?.[0] === each.source) : -1,
    ),
    rows.findIndex((row) => row.name === rowName && columnIn(row) >= 0),
  ];
  const row = candidates.find((number) => columnIn(rows[number]) >= 0);
  return row === undefined ? null : { row, at: columnIn(rows[row]) };
}

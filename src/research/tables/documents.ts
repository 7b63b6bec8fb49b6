import { stringify } from "csv-stringify/sync";
import type { KeywordIndex } from "../../sources/keyword-index.ts";
import type { Cell, Column, Row } from "../../table-result.ts";

// A table of documents as a source of its own, so that a text can count and filter its rows by SQL.

export const TABLE_OF_DOCUMENTS = "table of the documents.csv";

const NOT_STATED = "not stated";
const UNKNOWN = "unknown";

export const HOW_THE_TABLE_READS = `Every document was read whole into one row, with any amendments, and each cell was checked. "${NOT_STATED}" means that the document doesn't say, and "${UNKNOWN}" that it couldn't be read or checked. A column of dates or numbers has a "remark" beside it for those, and for an answer that is no plain date or number.`;

const inWords = ({ state, text }: Cell): string => {
  if (state === "answered") return text;
  return state === "not_stated" ? NOT_STATED : UNKNOWN;
};

function typedValue({ type }: Column, { state, value }: Cell): string | number | undefined {
  if (state !== "answered") return undefined;
  if (type === "date") return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value) ? value : undefined;
  return typeof value === "number" ? value : undefined;
}

/** The columns that stand for one of the table's, each with its header first. */
function fieldsOf(column: Column, cells: readonly Cell[]): (string | number)[][] {
  const values = cells.map((cell) => typedValue(column, cell));
  if (values.every((value) => value === undefined)) return [[column.name, ...cells.map(inWords)]];
  const units = cells.map((cell, at) => (values[at] === undefined ? "" : (cell.unit ?? "")));
  const remarks = cells.map((cell, at) => (values[at] === undefined ? inWords(cell) : ""));
  return [
    [column.name, ...values.map((value) => value ?? "")],
    ...(units.some(Boolean) ? [[`${column.name} unit`, ...units]] : []),
    ...(remarks.some(Boolean) ? [[`${column.name} remark`, ...remarks]] : []),
  ];
}

export function tableAsSource(columns: readonly Column[], rows: readonly Row[]): { name: string; text: string } {
  const copies = rows.map((row) => row.copies?.length ?? 0);
  const fields = [
    ["Document", ...rows.map(({ name }) => name)],
    ...(copies.some(Boolean) ? [["Further identical files", ...copies]] : []),
    ...columns.flatMap((column, at) =>
      fieldsOf(
        column,
        rows.flatMap(({ cells }) => cells[at] ?? []),
      ),
    ),
  ];
  const lines = Array.from({ length: rows.length + 1 }, (_, line) => fields.map((field) => field[line]));
  return { name: TABLE_OF_DOCUMENTS, text: `sep=,\n${stringify(lines)}` };
}

export const hasTableOfDocuments = (index: KeywordIndex): boolean => index.passagesOf(TABLE_OF_DOCUMENTS, 1).length > 0;

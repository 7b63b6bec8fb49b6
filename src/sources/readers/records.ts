import { extname } from "node:path";
import { InputError, messageOf } from "../../errors.ts";
import { rowsOf, SEPARATOR_LINE, SEPARATORS } from "./csv.ts";
import { decode } from "./decode.ts";
import { CellCount } from "./limits.ts";
import type { Row } from "./tables/sheet.ts";
import { readSheets } from "./xlsx/index.ts";

// A list that a person keeps in a CSV file, a workbook or JSON Lines, such as a batch's tasks or a table's columns.

/** What tells a list's header: the `names` of its main column, the usual one first. A cell of prose `holds` this. */
export interface ListKind {
  names: readonly string[];
  holds: string;
}

/** One row of a list as its column names and cells, or what is wrong with it. `row` is as a spreadsheet or an editor counts. */
export type ListedRecord = { row: number; fields: [string, unknown][]; fault?: string };

const HEADER_LINES = 50;
const noHeader = ({ names, holds }: ListKind): InputError =>
  new InputError(`no row names a "${names[0]}" column. Put the column names above the ${holds}s`);

/** "Max revisions", "max_revisions" and "--max-revisions" are one name. */
export const keyOf = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const isMainColumn = (cell: string, { names }: ListKind): boolean => names.includes(keyOf(cell));
const filled = ({ cells }: Row): string[] => cells.filter(Boolean);

/** A title above the table may be "Tasks" too, so the widest such row wins, and of lone cells the one that says "task". */
function headerIn(rows: readonly Row[], kind: ListKind): Row | undefined {
  function merit(row: Row): number {
    if (row.spans) return 0;
    const hasExactName = row.cells.some((cell) => keyOf(cell) === kind.names[0]);
    return filled(row).length + (hasExactName ? 0.5 : 0);
  }
  return rows
    .slice(0, HEADER_LINES)
    .filter(({ cells }) => cells.some((cell) => isMainColumn(cell, kind)))
    .sort((a, b) => merit(b) - merit(a))[0];
}

function recordsOfGrid(rows: readonly Row[], kind: ListKind): ListedRecord[] {
  const header = headerIn(rows, kind);
  if (!header) throw noHeader(kind);
  const quote = `If the ${kind.holds} has a comma or a semicolon, put it in double quotes.`;
  const names = header.cells;
  const isHeader = ({ cells }: Row): boolean => names.every((name, at) => keyOf(name) === keyOf(cells[at] ?? ""));
  const first = names.findIndex(Boolean);
  const main = names.findIndex((name) => isMainColumn(name, kind));
  const body = rows.filter((row) => row.number > header.number && filled(row).length > 0 && !isHeader(row));
  // Some programs end every row with a separator. A row that alone has an empty cell too many was cut somewhere.
  const width = body.reduce((least, { cells }) => Math.min(least, Math.max(cells.length, names.length)), Infinity);

  function faultOf({ cells }: Row): string | undefined {
    // An unnamed first column is a row index. Past it, such a cell may be half of a task that was cut at a comma.
    if (cells.some((cell, at) => cell && at > first && !names[at]))
      return `It has a cell under no column name. ${quote}`;
    if (cells.length > width && /\p{L}/u.test(cells[main + 1] ?? ""))
      return `It has more cells than the header. ${quote}`;
    return undefined;
  }
  return body.map((row) => ({
    row: row.number,
    fields: names.flatMap((name, at): [string, unknown][] => (name ? [[name, row.cells[at] ?? ""]] : [])),
    fault: faultOf(row),
  }));
}

/** The header row alone picks the separator: tasks are sentences, and full of commas. */
function rowsOfCsv(file: string, kind: ListKind): Row[] {
  const stated = SEPARATOR_LINE.exec(file);
  const text = file.slice(stated?.[0].length ?? 0);
  const lines = text.split(/\r\n?|\n/, HEADER_LINES);
  const width = (separator: string): number =>
    Math.max(
      ...lines
        .map((line) => line.split(separator))
        .map((cells) => (cells.some((cell) => isMainColumn(cell, kind)) ? cells.length : 0)),
    );
  const [best = ","] = SEPARATORS.toSorted((a, b) => width(b) - width(a));
  // With one column there is nothing to separate, and no text has a NUL.
  return rowsOf(text, stated?.[1] ?? (width(best) > 1 ? best : "\0"), new CellCount());
}

function recordOfJson(row: number, read: () => unknown): ListedRecord {
  try {
    const value = read();
    if (typeof value !== "object" || value === null || Array.isArray(value)) throw new Error("it is no object");
    return { row, fields: Object.entries(value) };
  } catch (error) {
    return { row, fields: [], fault: `It must be one JSON object with a "task" (${messageOf(error)}).` };
  }
}

function recordsOfJson(text: string): ListedRecord[] {
  if (!/^\s*\[/.test(text))
    return text
      .split(/\r\n?|\n/)
      .flatMap((line, at) => (line.trim() ? recordOfJson(at + 1, () => JSON.parse(line.trim())) : []));
  try {
    return Array.from(JSON.parse(text), (value, at) => recordOfJson(at + 1, () => value));
  } catch (error) {
    throw new InputError(`it is neither JSON Lines nor one JSON list (${messageOf(error)})`);
  }
}

/** A list that was copied from a chat comes in a code fence. Its lines stay, empty, so that rows keep their numbers. */
const textOf = (bytes: Uint8Array): string => decode(bytes).replace(/^(\s*)```\w*([\r\n].*[\r\n])```\s*$/s, "$1$2");

export async function readRecords(file: string, bytes: Uint8Array, kind: ListKind): Promise<ListedRecord[]> {
  if (bytes.length === 0) return [];
  const extension = extname(file).toLowerCase();
  if ([".csv", ".tsv", ".txt"].includes(extension)) return recordsOfGrid(rowsOfCsv(textOf(bytes), kind), kind);
  if ([".jsonl", ".ndjson", ".json"].includes(extension)) return recordsOfJson(textOf(bytes));
  if (![".xlsx", ".xlsm"].includes(extension)) throw new InputError("its name must end in .csv, .xlsx or .jsonl");
  const [sheet, other] = (await readSheets(bytes)).filter(({ rows }) => headerIn(rows, kind));
  if (!sheet) throw noHeader(kind);
  if (other)
    throw new InputError(
      `the sheets ${sheet.name} and ${other.name} both have a "${kind.names[0]}" column. Keep one, or hide the other`,
    );
  if (sheet.uncomputed)
    throw new InputError(
      `row ${sheet.uncomputed} has a formula with no saved value. Open it in Excel and save it again`,
    );
  return recordsOfGrid(sheet.rows, kind);
}

import type { Sheet } from "../../sources/sheets/sheet.ts";
import { asDisplayed } from "../../sources/sheets/sheets.ts";
import type { Note } from "../notes.ts";
import { notesOfQuery, passageOfQuery } from "./query.ts";
import { namesRowFact, rowsText } from "./row-facts.ts";
import { sheetView } from "./sheet-view.ts";

const SECOND_READING =
  "This is the same query over the cells as they are displayed, and without any rows that may be totals or headers.";

/** A table as it is displayed, with only the rows that look like records. `notRecords` numbers the others. */
function likelyRecords(sheet: Sheet): { sheet: Sheet; notRecords: number[] } {
  const displayed = asDisplayed(sheet);
  const isRecord = displayed.rows.map(({ looksLikeTotal, isHeader }) => !looksLikeTotal && !isHeader);
  const records = <T>(cells: readonly T[]): T[] => cells.filter((_, at) => isRecord[at]);
  const columns = displayed.columns.map((column) => ({ ...column, values: records(column.values) }));
  return {
    sheet: { ...sheet, columns, rows: records(sheet.rows) },
    notRecords: sheet.rows.flatMap(({ number }, at) => (isRecord[at] ? [] : number)),
  };
}

/** Runs a query over the likely records of `stands`, each under the name of the table in `named` that it stands for. */
async function secondReading(
  sql: string,
  named: readonly Sheet[],
  stands: readonly Sheet[],
  signal?: AbortSignal,
): Promise<Note[]> {
  const tables = stands.map(likelyRecords);
  const renamed = tables.map(({ sheet }, at) => ({ ...sheet, name: named[at]?.name ?? sheet.name }));
  const { notes } = await notesOfQuery(renamed, sql, signal);
  const leftOut = tables.flatMap(({ sheet, notRecords }) =>
    notRecords.length > 0 ? `${rowsText(notRecords)} of ${sheet.name}` : [],
  );
  return notes.map((note, at) => ({
    ...note,
    id: `p${passageOfQuery(sql, SECOND_READING)}s${at + 1}`,
    setting: `${note.setting} ${SECOND_READING}`,
    ...(leftOut.length > 0 && { leftOut: [note.leftOut ?? [], leftOut].flat().join(", and ") }),
    sheetViews: stands.map((sheet) => JSON.stringify(sheetView(sheet))),
  }));
}

/** The other tables on a table's sheet. */
function neighboursOf(table: Sheet, all: readonly Sheet[]): Sheet[] {
  const tabOf = ({ source, location }: Sheet): string => `${source} ${location.replace(/rows \S+$/, "")}`;
  return all.filter((other) => other !== table && tabOf(other) === tabOf(table));
}

/**
 * The evidence that a query in a checked text's reference gives. One that doesn't say which rows are records may mean the
 * table as a reader sees it. Where that gives another result the judge gets both, and decides by the table's view.
 */
export async function notesOfCitedQuery(all: readonly Sheet[], sql: string, signal?: AbortSignal): Promise<Note[]> {
  const { notes } = await notesOfQuery(all, sql, signal);
  if (namesRowFact(sql)) return notes;
  const words = new Set(sql.toLowerCase().match(/\w+/g));
  const named = all.filter(({ name }) => words.has(name));
  const [only] = named;
  // A sheet's name may stand for any one of its tables.
  const others = only && named.length === 1 && notes.length === 0 ? neighboursOf(only, all) : [];
  for (const stands of [named, ...others.map((other) => [other])]) {
    const second = await secondReading(sql, named, stands, signal);
    if (second.length > 0) return second[0]?.passage === notes[0]?.passage ? notes : [...notes, ...second];
  }
  return notes;
}

import { parse } from "node:path";
import type { Document, Part } from "../document.ts";
import { type NotationHints, typedColumn } from "./columns.ts";
import type { Column, RowFacts, Sheet } from "./sheet.ts";
import { sqlName } from "./sql-names.ts";
import { likelyTotals } from "./totals.ts";
import { hoursIn, notationOfMost } from "./values.ts";

export type { Sheet };

export const isSpreadsheet = (source: string): boolean => /\.(?:[ct]sv|xls[xm]?|ods)(?: \(\d+\))?$/i.test(source);

const ROWS_SAMPLED = 2000;

const cellAt = ({ cells }: Part, column: number): string => cells?.[column]?.trim() ?? "";

function headersOf(parts: readonly Part[]): string[] {
  const [first] = parts;
  const tiers = first?.table?.mayOpenWithNames ? [first.cells ?? []] : (first?.table?.header ?? []);
  const width = parts.reduce((most, { cells = [] }) => Math.max(most, cells.length), tiers.at(-1)?.length ?? 0);
  return Array.from({ length: width }, (_, at) => [...new Set(tiers.flatMap((row) => row[at] || []))].join(" "));
}

/**
 * A merged label holds for each row that it covers, and a merged amount counts once. A number may be either, as a year
 * is a label, so its column comes in both forms.
 */
function withMergedAmountsOnce(column: Column, repeats: readonly boolean[]): Column[] {
  if (column.type !== "number" || !repeats.some((isRepeat, at) => isRepeat && column.values[at] !== null))
    return [column];
  const values = column.values.map((value, at) => (repeats[at] ? null : value));
  return [
    { ...column, values, differsFromDisplay: true },
    { ...column, name: `${column.name}__in_each_row` },
  ];
}

function columnsOf(parts: readonly Part[], headers: readonly string[]): Column[] {
  const table = parts[0]?.table;
  const typed = parts
    .slice(0, ROWS_SAMPLED)
    .flatMap(({ cells = [], sheetRow }) => cells.filter((_, at) => (sheetRow?.values?.[at] ?? null) === null));
  const hints: NotationHints = { common: notationOfMost(typed), separator: table?.separator };
  const taken = new Set<string>();
  return headers.flatMap((header, at) => {
    const displayed = parts.map((part) => cellAt(part, at));
    const stored = parts.map(({ sheetRow }, row) => {
      const hours = hoursIn(displayed[row] ?? "");
      return sheetRow?.values?.[at] ?? (hours === undefined ? undefined : { hours });
    });
    const column = typedColumn({ name: sqlName(header, "column", taken), header, displayed, stored }, hints);
    const repeats = parts.map(({ sheetRow }) => sheetRow?.repeats?.includes(at) ?? false);
    const struck = new Set(parts.flatMap(({ sheetRow }, row) => (sheetRow?.struckCells?.includes(at) ? row : [])));
    return withMergedAmountsOnce({ ...column, hidden: table?.hiddenColumns?.includes(at) ?? false, struck }, repeats);
  });
}

function sheetOf(parts: readonly Part[], source: string, title: string, taken: Set<string>): Sheet {
  const [first] = parts;
  const headers = headersOf(parts);
  const columns = columnsOf(parts, headers);
  const totals = likelyTotals(columns);
  const numbers = parts.map(({ place }) => Number(/row (\d+)$/.exec(place)?.[1]));
  // The rows of a chart's table all stand in one place.
  const areNumbered = new Set(numbers).size === parts.length && !numbers.some(Number.isNaN);
  const rows = parts.map((part, at): RowFacts => {
    const { values: _values, repeats: _repeats, ...facts } = part.sheetRow ?? {};
    return {
      ...facts,
      number: (areNumbered && numbers[at]) || at + 1,
      isHeader: headers.every((header, column) => cellAt(part, column) === header),
      looksLikeTotal: totals.has(at),
    };
  });
  const sheet = /^sheet (.*), row \d+$/.exec(first?.place ?? "")?.[1];
  return {
    name: sqlName(sheet && !/^(?:sheet|tabelle|feuil)\d*$/i.test(sheet) ? sheet : parse(source).name, "sheet", taken),
    source,
    title,
    location: areNumbered ? `${first?.place.replace(/row (\d+)$/, "rows $1")}–${numbers.at(-1)}` : (first?.place ?? ""),
    unitLine: first?.table?.unit,
    columns,
    rows,
  };
}

/** The tables of some spreadsheets, each under a name of its own. */
export function sheetsIn(documents: readonly { source: string; title: string; document: Document }[]): Sheet[] {
  const taken = new Set<string>();
  return documents.flatMap(({ source, title, document }) => {
    const tables: Part[][] = [];
    for (const part of document.parts) {
      if (part.table) tables.push([]);
      if (part.cells) tables.at(-1)?.push(part);
    }
    return tables.filter((parts) => parts.length > 0).map((parts) => sheetOf(parts, source, title, taken));
  });
}

/** A longer sheet is added up by a query, and not by a formula over its cells. */
const ROWS_OF_A_SMALL_SHEET = 24;

/** Whether a table's text is too long to work from, or doesn't show all that a figure depends on. */
export const needsQuery = ({ rows, columns }: Sheet): boolean =>
  rows.length > ROWS_OF_A_SMALL_SHEET ||
  rows.some(({ indent }) => indent) ||
  columns.some(({ differsFromDisplay, doubt }) => differsFromDisplay || doubt);

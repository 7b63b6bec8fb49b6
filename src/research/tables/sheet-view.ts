import { STRUCK } from "../../sources/readers/tables/sheet-marks.ts";
import type { Column, RowFacts, Sheet } from "../../sources/sheets/sheet.ts";
import { caveatOn } from "./caveats.ts";
import { rowsText } from "./row-facts.ts";

const MOST_VALUES = 20;
const LONGEST_CELL = 40;
/** A table of up to this many rows is shown whole. */
const SHORT_TABLE = 30;
const ROWS_AT_EACH_END = 3;
const MOST_ODD_KINDS = 10;
const EXAMPLES_OF_A_KIND = 3;
/** A column that is filled in more than this share of the rows is missed where it isn't. */
const USUALLY_FILLED = 0.8;

const WHAT_STRUCK_MEANS =
  "The author crossed out the rows marked _struck, and part of those marked _has_struck_cell, perhaps as cancelled. A query counts them unless it filters them out. A text should say which its figure does.";

/** In the words of the columns that a query can filter by, where there is one. */
function marksOf({
  bold,
  indent,
  hidden,
  struck,
  struckCells,
  overRows,
  isHeader,
  looksLikeTotal,
}: RowFacts): string[] {
  return [
    bold && "_bold",
    indent && `_indent ${indent}`,
    hidden && "_hidden",
    struck && "_struck",
    struckCells && "_has_struck_cell",
    overRows && "_formula_over_rows",
    isHeader && "_repeats_header",
    looksLikeTotal && "may be a total",
  ].filter((mark) => typeof mark === "string");
}

function cellText({ type, values, displayed }: Column, at: number): string {
  const value = values[at] ?? null;
  const held = typeof value === "number" ? String(Number(value.toPrecision(12))) : (value ?? "");
  const shown = displayed?.[at] ?? held;
  const isPlain = type === "text" || shown.replace(/[,%\p{Sc}]/gu, "") === held;
  return (isPlain ? shown : `${shown} (${held || "no value"})`).slice(0, LONGEST_CELL);
}

function rowLine({ rows, columns }: Sheet, at: number): string {
  const row = rows[at] ?? { number: 0 };
  const marks = [...marksOf(row), ...(row.formula ? [row.formula.slice(0, 80)] : [])];
  const cells = columns
    .map((column) => (column.struck?.has(at) ? `${cellText(column, at)} ${STRUCK}` : cellText(column, at)))
    .join(" | ");
  return `${row.number}${marks.length > 0 ? ` [${marks.join(", ")}]` : ""}: ${cells}`;
}

/** The indexes of a table's rows, by what sets them apart. Rows that nothing does are under "". */
function rowsByKind({ rows, columns }: Sheet): Map<string, number[]> {
  const usual = columns.filter(
    ({ values }) => values.filter((value) => value !== null).length > rows.length * USUALLY_FILLED,
  );
  const kinds = new Map<string, number[]>();
  for (const [at, row] of rows.entries()) {
    const lacking = usual.flatMap(({ name, values }) => (values[at] === null ? name : []));
    const kind = [...marksOf(row), ...(lacking.length > 0 ? [`no ${lacking.join(" or ")}`] : [])].join(", ");
    const own = kinds.get(kind) ?? [];
    own.push(at);
    kinds.set(kind, own);
  }
  return kinds;
}

/** All the rows of a short table. Of a long one, both ends, and some of each kind that stands out. */
function shownRows(sheet: Sheet): object {
  const { rows } = sheet;
  const lines = (indexes: readonly number[]): string[] => indexes.map((at) => rowLine(sheet, at));
  const all = [...rows.keys()];
  if (rows.length <= SHORT_TABLE) return { all_rows: lines(all) };
  const isMarked = ([at = 0]: number[]): number => Number(marksOf(rows[at] ?? { number: 0 }).length > 0);
  const kinds = [...rowsByKind(sheet)]
    .filter(([kind]) => kind !== "")
    .sort(([, a], [, b]) => isMarked(b) - isMarked(a) || a.length - b.length);
  const unshown = kinds.slice(MOST_ODD_KINDS).reduce((sum, [, own]) => sum + own.length, 0);
  return {
    first_rows: lines(all.slice(0, ROWS_AT_EACH_END)),
    last_rows: lines(all.slice(-ROWS_AT_EACH_END)),
    odd_rows: kinds.slice(0, MOST_ODD_KINDS).map(([kind, own]) => ({
      kind,
      which: rowsText(own.map((at) => rows[at]?.number ?? 0)),
      such_as: lines(own.slice(0, EXAMPLES_OF_A_KIND)),
    })),
    other_odd_rows: unshown || undefined,
  };
}

/** Enough of a column's values to filter by. */
function shownValues({ type, values }: Column): object {
  const distinct = [...new Set(values)].filter((value) => value !== null);
  if (type !== "text") {
    distinct.sort((a, b) => (a < b ? -1 : 1));
    return { from: distinct[0], to: distinct.at(-1) };
  }
  const some = distinct.slice(0, MOST_VALUES).map((value) => String(value).slice(0, LONGEST_CELL));
  return distinct.length > MOST_VALUES ? { such_as: some.slice(0, 3) } : { values: some };
}

const views = new WeakMap<Sheet, object>();

/** A table as the researcher sees it before it writes a query, and as the writer and the judge see it beside the result. */
export function sheetView(sheet: Sheet): object {
  const { name, title, location, rows, unitLine, columns } = sheet;
  const view = views.get(sheet) ?? {
    table: name,
    from: `${title}, ${location}`,
    rows: rows.length,
    unit: unitLine,
    columns: columns.map((column) => ({
      name: column.name,
      header: column.header.toLowerCase() === column.name ? undefined : column.header,
      type: column.type,
      unit: column.units.join(", ") || undefined,
      hidden: column.hidden || undefined,
      ...shownValues(column),
      caveat: caveatOn(sheet, column),
    })),
    ...shownRows(sheet),
    struck_out: rows.some(({ struck, struckCells }) => struck || struckCells) ? WHAT_STRUCK_MEANS : undefined,
  };
  views.set(sheet, view);
  return view;
}

import { LIST_MARKER, plainText } from "../../plain.ts";
import { headerHeight } from "../../tables/header.ts";
import { CAPTION } from "../captions.ts";
import { type Cell, type Line, overlaps } from "../lines.ts";
import { type Grid, nearest } from "./grid.ts";

// Distances are in ems.
const MAX_ROW_STEP = 4;
const MAX_WRAP_STEP = 1.5;
const ALIGNED = 0.5;
/** Characters. */
const LONGEST_NAME = 80;
/** The number of a clause: "4.", "(iv)", "B.". */
const CLAUSE_NUMBER = /^(?:\((?:\d{1,3}|[a-z]{1,2}|[ivxl]+)\)|(?:[\d.]{1,6}|[a-z]{1,2}|[ivxl]+)[.)])$/i;

/** Loose justification also leaves wide gaps, but those don't line up with the next line's. */
export function startsTable(line: Line, next: Line): boolean {
  return hasCells(line) && extendsTable([line], next) && hasCells(next);
}

export function extendsTable(table: readonly Line[], line: Line): boolean {
  const [header] = table;
  const last = table.at(-1);
  if (!header || !last || line.y - last.bottom > MAX_ROW_STEP * line.size) return false;
  if (CAPTION.test(line.text)) return false;
  if (!hasCells(line)) return isWrapped(line, last, header);
  return sharesColumns(last, line) || line.cells.every((cell) => columnOf(cell, header) >= 0);
}

/** Cells are matched to the columns of the fullest line by position, since an empty cell leaves no trace. */
export function wordGrid(table: readonly Line[]): Grid {
  const fullest = table.reduce((most, line) => (line.cells.length > most.cells.length ? line : most));
  const columns = fullest.cells;
  const rows: string[][] = [];
  for (const [index, line] of table.entries()) {
    const above = table[index - 1];
    if (!above || !isWrapped(line, above, fullest)) rows.push(columns.map(() => ""));
    const row = rows.at(-1) ?? [];
    for (const [at, cell] of line.cells.entries())
      row[line.cells.length === columns.length ? at : nearest(cell, columns)] += `\n${cell.text}`;
  }
  const texts = rows.map((row) => row.map(plainText));
  const height = isHeader(texts, table) ? Math.max(1, headerHeight(texts, 0)) : 0;
  const isGuess = height > 0 && !standsOut(table);
  return { columns, header: texts.slice(0, height), rows: texts.slice(height), isGuess };
}

/** Whether the first line is set in another font, or in capitals, throughout. */
function standsOut([first, ...rest]: readonly Line[]): boolean {
  const last = rest.at(-1);
  if (!first || !last) return false;
  const isCapitals = ({ text }: Line): boolean => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text);
  const isOwnFont = first.cells.every(({ fonts: [font = ""] }) => !last.cells.at(-1)?.fonts.includes(font));
  return isOwnFont || (isCapitals(first) && !isCapitals(last));
}

/** A first row that looks like the others is one of them, unless its columns go on in figures or dates. */
function isHeader(rows: readonly string[][], table: readonly Line[]): boolean {
  const [first = [], ...rest] = rows;
  if (first.some((name) => name.length > LONGEST_NAME) || (rows.length === 2 && first.length === 2)) return false;
  if (headerHeight(rows, 0) === 0) return false;
  const headsDigits = (name: string, column: number): boolean =>
    name !== "" && !/\d/.test(name) && rest.filter((row) => /\d/.test(row[column] ?? "")).length > rest.length / 2;
  return standsOut(table) || first.some(headsDigits);
}

/** The rest of the cells above: close under them, and with nothing new in the first column. */
function isWrapped(line: Line, above: Line, header: Line): boolean {
  const isRest = (cell: Cell): boolean =>
    (columnOf(cell, header) > 0 ||
      (line.cells.length < header.cells.length && columnOf(cell, header) === 0 && /^\p{Ll}/u.test(cell.text))) &&
    /\p{L}/u.test(cell.text) &&
    above.cells.some((other) => overlaps(cell, other));
  return line.y - above.bottom <= MAX_WRAP_STEP * line.size && line.cells.every(isRest);
}

/** The one column name that stands over the cell, or -1. */
function columnOf(cell: Cell, header: Line): number {
  const first = header.cells.findIndex((name) => overlaps(cell, name));
  return first === header.cells.findLastIndex((name) => overlaps(cell, name)) ? first : -1;
}

function sharesColumns(a: Line, b: Line): boolean {
  const [fewer, more] = a.cells.length <= b.cells.length ? [a.cells, b.cells] : [b.cells, a.cells];
  const edges = ({ left, right }: Cell): number[] => [left, right, (left + right) / 2];
  const linesUp = (cell: Cell, other: Cell): boolean =>
    edges(cell).some((edge, index) => Math.abs(edge - (edges(other)[index] ?? 0)) < ALIGNED * a.size);
  return fewer.filter((cell) => more.some((other) => linesUp(cell, other))).length > fewer.length * 0.6;
}

/** A bullet or list number followed by a tab is no cell. */
function hasCells({ cells, text }: Line): boolean {
  const opening = cells[0]?.text ?? "";
  const opensWithMarker = `${opening} X`.replace(LIST_MARKER, "") === "X" || CLAUSE_NUMBER.test(opening);
  const isNumberedFormula = /=.* \(\d+\)$/.test(text);
  return cells.length > (opensWithMarker ? 2 : 1) && !isNumberedFormula && !CAPTION.test(text);
}

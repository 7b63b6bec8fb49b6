import { LIST_MARKER } from "../plain.ts";
import { opensWithColumnNames, rowText } from "../table.ts";
import type { Cell, Line } from "./lines.ts";

// Distances are in ems.
const MAX_ROW_STEP = 4;
const MAX_WRAP_STEP = 1.5;
const ALIGNED = 0.5;

/** Loose justification also leaves wide gaps, but those don't line up with the next line's. */
export function startsTable(line: Line, next: Line): boolean {
  return hasCells(line) && extendsTable([line], next) && hasCells(next);
}

export function extendsTable(table: readonly Line[], line: Line): boolean {
  const [header] = table;
  const last = table.at(-1);
  if (!header || !last || line.y - last.y > MAX_ROW_STEP * line.size) return false;
  if (!hasCells(line)) return isWrapped(line, last, header);
  return sharesColumns(last, line) || line.cells.every((cell) => columnOf(cell, header) >= 0);
}

/** Cells are matched to column names by position, since an empty cell leaves no trace. */
export function rowsOf(table: readonly Line[]): string[] {
  const [header] = table;
  if (!header) return [];
  const rows: { text: string; column: number }[][] = [];
  for (const [index, line] of table.entries()) {
    const isComplete = line.cells.length === header.cells.length;
    const cells = line.cells.map((cell, at) => ({ text: cell.text, column: isComplete ? at : columnOf(cell, header) }));
    const row = rows.at(-1);
    if (!row || !isWrapped(line, table[index - 1] ?? header, header)) {
      rows.push(cells);
      continue;
    }
    for (const cell of cells) {
      const above = row.find(({ column }) => column === cell.column);
      if (above) above.text += `\n${cell.text}`;
      else row.push(cell);
    }
  }
  const texts = rows.map((row) => row.map((cell) => cell.text));
  const [names = [], ...values] = texts;
  if (!opensWithColumnNames(texts) || (values.length === 1 && names.length === 2))
    return texts.map((row) => rowText(row));
  return values.map((row, index) =>
    rowText(
      row,
      rows[index + 1]?.map(({ column }) => names[column] ?? ""),
    ),
  );
}

/** The rest of the cells above: close under them, and with nothing new in the first column. */
function isWrapped(line: Line, above: Line, header: Line): boolean {
  const isRest = (cell: Cell): boolean =>
    columnOf(cell, header) > 0 && /\p{L}/u.test(cell.text) && above.cells.some((other) => overlaps(cell, other));
  return line.y - above.y <= MAX_WRAP_STEP * line.size && line.cells.every(isRest);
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
function hasCells({ cells }: Line): boolean {
  const opensWithMarker = `${cells[0]?.text} x`.replace(LIST_MARKER, "") === "x";
  return cells.length > (opensWithMarker ? 2 : 1);
}

const overlaps = (a: Cell, b: Cell): boolean => a.left < b.right && a.right > b.left;

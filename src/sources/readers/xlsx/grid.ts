import type { CellCount } from "../limits.ts";
import type { Row } from "../tables/sheet.ts";
import { find, findAll, parseXml, type Tag } from "../xml.ts";
import { displayed, type Workbook } from "./values.ts";

/** `uncomputed` is the first row with a formula whose value was never saved. */
type Grid = { rows: Row[]; uncomputed?: number };

export function gridOf(xml: string, workbook: Workbook, count: CellCount): Grid {
  const grid: Grid = { rows: [] };
  let cells: string[] = [];
  let column = -1;
  let number = 0;
  let isUncomputed = false;

  function addCell(cell: Tag): void {
    column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
    const text = displayed(cell, workbook).trim();
    isUncomputed ||= !text && cell.attributes.t !== "str" && !!find(cell, "f") && !find(cell, "v")?.text;
    if (!text) return;
    count.add(Math.max(1, column + 1 - cells.length));
    cells[column] = text;
  }

  function endRow(row: Tag): void {
    number = Number(row.attributes.r) || number + 1;
    if (isUncomputed) grid.uncomputed ??= number;
    if (cells.length > 0) grid.rows.push({ number, cells });
    cells = [];
    column = -1;
  }

  const rest = parseXml(
    xml,
    new Map([
      ["c", addCell],
      ["row", endRow],
    ]),
  );
  const byNumber = new Map(grid.rows.map((row) => [row.number, row]));
  for (const { attributes } of findAll(rest, "mergeCell")) spread(attributes.ref ?? "", byNumber, number, count);
  for (const row of grid.rows) row.cells = Array.from(row.cells, (cell) => cell ?? "");
  return grid;
}

/** Repeats a merged cell in each place that it covers, so that every row and column under it has its value. */
function spread(range: string, rows: Map<number, Row>, lastRow: number, count: CellCount): void {
  const [from = "", to = from] = range.split(":");
  const [top, bottom, left, right] = [rowOf(from), Math.min(rowOf(to), lastRow), columnOf(from), columnOf(to)];
  const text = rows.get(top)?.cells[left];
  if (!text) return;
  for (let number = top; number <= bottom; number++) {
    const row = rows.get(number);
    count.add(Math.max(1, right - left, row ? right - row.cells.length : 0));
    if (!row) continue;
    for (let column = left; column <= right; column++) row.cells[column] = text;
    row.spans ||= right > left;
  }
}

const rowOf = (address: string): number => Number(address.replace(/\D/g, ""));

function columnOf(address: string): number {
  const letters = [...address.toUpperCase().replace(/[^A-Z]/g, "")];
  return letters.reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

import type { CellCount } from "../limits.ts";
import { type CellFacts, columnAt, type Formula, formulaIn, type Row } from "../tables/sheet-rows.ts";
import { childOf, findAll, isOn, parseXml, type Tag } from "../xml.ts";
import { readCell, type Workbook } from "./values.ts";

/** `uncomputed` is the first row with a formula whose value was never saved. */
type Grid = { rows: Row[]; uncomputed?: number };

const LAST_COLUMN = 16_384;

/** A row or a column is also hidden by making it no size at all. */
const isHidden = ({ attributes }: Tag, size: string): boolean =>
  isOn(attributes.hidden) || Number(attributes[size]) === 0;

export function gridOf(xml: string, workbook: Workbook, count: CellCount): Grid {
  const grid: Grid = { rows: [] };
  const hiddenColumns = new Uint8Array(LAST_COLUMN);
  const sharedFormulas = new Map<string, Formula>();
  let cells: string[] = [];
  let facts: CellFacts[] = [];
  let column = -1;
  let number = 0;
  let isUncomputed = false;

  function addColumns(columns: Tag): void {
    const { min, max } = columns.attributes;
    if (isHidden(columns, "width")) hiddenColumns.fill(1, Number(min) - 1, Number(max));
  }

  /** A formula that was filled down or across is saved only in its first cell. */
  function readFormula({ text, attributes: { si } }: Tag, address = ""): Formula | undefined {
    if (!text) return sharedFormulas.get(si ?? "");
    const formula = formulaIn(column, `=${text}`);
    if (si) sharedFormulas.set(si, { ...formula, text: `${formula.text}, copied from ${address}` });
    return formula;
  }

  function addCell(cell: Tag): void {
    column = cell.attributes.r ? columnAt(cell.attributes.r) : column + 1;
    const read = readCell(cell, workbook);
    const text = read.text.trim();
    const tag = childOf(cell, "f");
    const formula = tag && readFormula(tag, cell.attributes.r);
    isUncomputed ||= !text && cell.attributes.t !== "str" && !!tag && !childOf(cell, "v")?.text;
    if (!text && read.facts.value === undefined) return;
    count.add(Math.max(1, column + 1 - cells.length));
    cells[column] = text;
    facts[column] = Object.assign(read.facts, { formula, hidden: hiddenColumns[column] === 1 });
  }

  function endRow(row: Tag): void {
    number = Number(row.attributes.r) || number + 1;
    if (isUncomputed) grid.uncomputed ??= number;
    const outlineLevel = Number(row.attributes.outlineLevel ?? 0);
    if (cells.length > 0) grid.rows.push({ number, cells, facts, hidden: isHidden(row, "ht"), outlineLevel });
    cells = [];
    facts = [];
    column = -1;
  }

  const rest = parseXml(
    xml,
    new Map([
      ["col", addColumns],
      ["c", addCell],
      ["row", endRow],
    ]),
  );
  const byNumber = new Map(grid.rows.map((row) => [row.number, row]));
  for (const { attributes } of findAll(rest, "mergeCell")) spread(attributes.ref ?? "", byNumber, number, count);
  for (const row of grid.rows) row.cells = Array.from(row.cells, (cell) => cell ?? "");
  return grid;
}

/** Repeats a merged cell in each place that it covers, so that every row and column under it has its text. */
function spread(range: string, rows: Map<number, Row>, lastRow: number, count: CellCount): void {
  const [from = "", to = from] = range.split(":");
  const top = rowOf(from);
  const bottom = Math.min(rowOf(to), lastRow);
  const left = columnAt(from);
  const right = columnAt(to);
  const text = rows.get(top)?.cells[left];
  const merged = rows.get(top)?.facts?.[left];
  if (!text) return;
  const copy = { ...merged, repeats: merged, hidden: false };
  for (let number = top; number <= bottom; number++) {
    const row = rows.get(number);
    count.add(Math.max(1, right - left, row ? right - row.cells.length : 0));
    if (!row?.facts) continue;
    for (let column = number === top ? left + 1 : left; column <= right; column++) {
      row.cells[column] = text;
      row.facts[column] = copy;
    }
    row.spans ||= right > left;
  }
}

const rowOf = (address: string): number => Number(address.replace(/\D/g, ""));

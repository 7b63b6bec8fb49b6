import type { Draft } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { isNoValue, kindOf } from "./cells.ts";
import { rowText, rowWriter } from "./rows.ts";
import { asUnit } from "./units.ts";

/** `number` is the row's in a spreadsheet. `spans` marks a cell merged across columns, and repeated in each. */
export type Row = { number: number; cells: string[]; spans?: boolean };

const ROWS_SAMPLED = 200;
const MOST_PREAMBLE_ROWS = 8;
const ROWS_UNDER_NAMES = 3;
const MAX_NAME_LENGTH = 40;
const MAX_TITLE_LENGTH = 120;
const DASH = /^[-–—]$/;
const UNIT = /^[([]?[\p{L}\p{Sc}%°].{0,10}$/u;

/** Finds the titles and column names in a grid that doesn't mark them, and gives every other row its names. */
export function sheetParts(grid: Row[], placeOf: (row: number) => string, count: CellCount): Draft[] {
  const rows = grid.filter((row) => filled(row).length > 0);
  return tablesIn(rows).flatMap((found) => {
    const table = withGroupsSpread(found);
    const start = Math.max(0, tableStart(table));
    const header = headerOf(table.slice(start, start + 3));
    const write = rowWriter(
      header.map(({ cells }, tier) => cells.map((cell) => (tier > 0 && DASH.test(cell) ? "" : cell))),
      count,
    );
    return table.flatMap((row, index): Draft[] => {
      if (header.includes(row)) return [];
      const place = placeOf(row.number);
      const [text = ""] = filled(row);
      if (isAlone(row) && (index < start || row.spans)) {
        const isTitle = index === 0 && text.length <= MAX_TITLE_LENGTH && /^[\p{L}\d]/u.test(text);
        return [isTitle ? { kind: "heading", level: 2, text, place } : { kind: "paragraph", text, place }];
      }
      if (index < start) return [{ kind: "row", text: rowText({ cells: filled(row) }), place }];
      return [Object.assign(write(row), { place })];
    });
  });
}

/** An empty row alone doesn't end a table. One does that is followed by names over what were columns of figures. */
function tablesIn(rows: Row[]): Row[][] {
  const tables: Row[][] = [];
  for (const [index, row] of rows.entries()) {
    const above = rows[index - 1];
    if (!above || (row.number > above.number + 1 && opensTable(above, rows.slice(index, index + 3)))) tables.push([]);
    tables.at(-1)?.push(row);
  }
  return tables;
}

function opensTable(above: Row, [first, ...rest]: Row[]): boolean {
  const hasTitle = first !== undefined && isAlone(first);
  const [names, below] = hasTitle ? rest : [first, ...rest];
  if (!names || !below || isAlone(names) || isAlone(above) || hasFigure(names) || !hasFigure(below)) return false;
  const overFigures = new Set(names.cells.filter((name, column) => name && kindOf(above.cells[column]) !== "words"));
  const isRepeat = new Set(filled(names)).size < filled(names).length;
  const isReshaped =
    hasTitle || (filled(names).length !== filled(above).length && filled(below).length === filled(names).length);
  return !isRepeat && overFigures.size >= (isReshaped ? 1 : 2);
}

/** CSV saves a name that was merged over several columns as that name and empty cells: "Plan,,Actual,". */
function withGroupsSpread(rows: Row[]): Row[] {
  const start = tableStart(rows);
  return rows.map((row, index) => {
    const [names, below] = [rows[index + 1], rows[index + 2]];
    if ((index !== start - 1 && index !== start) || row.spans || !below || names?.number !== row.number + 1) return row;
    const hasGap = row.cells.slice(row.cells.findIndex(Boolean), row.cells.findLastIndex(Boolean)).includes("");
    const isOverNames = !hasFigure(names) && hasFigure(below) && filled(names).length > filled(row).length;
    if (!hasGap || !isOverNames || filled(row)[0]?.endsWith(":")) return row;
    let group = "";
    const cells = names.cells.map((_, column) => {
      group = row.cells[column] || group;
      return group;
    });
    return { ...row, cells, spans: true };
  });
}

/** Skips titles, and lines such as "Exported:, 3 March", which are narrower than the table under them. */
function tableStart(rows: Row[]): number {
  const sample = rows.slice(0, ROWS_SAMPLED);
  const widths = sample.flatMap((row) => (isAlone(row) ? [] : [filled(row).length])).toSorted((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)] ?? 1;
  return sample.findIndex((row, index) => {
    const next = rows[index + 1];
    const isOverNext = next?.number === row.number + 1;
    // Names over an empty corner cell.
    if (isAlone(row))
      return isOverNext && !row.cells[0] && !!next.cells[0] && (!!row.spans || (usual === 2 && hasFigure(next)));
    if (isPreamble(rows, index)) return false;
    const width = filled(row).length;
    if (width >= usual || !row.cells[0]) return true;
    const isField = hasFigure(row) || row.cells[0].endsWith(":");
    return isOverNext && (width > 2 || (!isField && hasFigure(next)));
  });
}

/**
 * A line with a separator in it, such as "Sales by region,2023", can be as wide as its table. It is told by the
 * names that come after it, over figures: after a gap, or under a line that has a figure or a colon itself.
 */
function isPreamble(rows: Row[], index: number): boolean {
  const ahead = rows.slice(index, index + MOST_PREAMBLE_ROWS);
  const at = ahead.findIndex((row, step) => {
    const body = rows.slice(index + step + 1, index + step + 1 + ROWS_UNDER_NAMES);
    const isName = (cell: string): boolean => cell !== "" && kindOf(cell) === "words" && !isNoValue(cell);
    const isOverFigures = row.cells.some((_, column) => body.every(({ cells }) => kindOf(cells[column]) !== "words"));
    const width = Math.max(...body.map((each) => filled(each).length));
    return body.length > 0 && isOverFigures && filled(row).every(isName) && filled(row).length >= Math.max(width, 2);
  });
  const [row, last, names] = [ahead[0], ahead[at - 1], ahead[at]];
  if (!row || !last || !names || row.spans) return false;
  return names.number > last.number + 1 || ahead.slice(0, at).every((each) => isAlone(each) || opensPreamble(each));
}

const opensPreamble = (row: Row): boolean =>
  !!row.cells[0] && filled(row).length === 2 && (hasFigure(row) || row.cells[0].endsWith(":"));

/** The first row names the columns, unless it holds the same kinds of figure as the second. */
function headerOf([first, second, third]: Row[]): Row[] {
  if (!first || !second) return [];
  const [name = ""] = filled(first);
  if (isAlone(first) && name.length > MAX_NAME_LENGTH) return [];
  if (name.endsWith(":") && filled(second)[0]?.endsWith(":")) return [];
  const figures = first.cells.flatMap((cell, column) => (kindOf(cell) === "words" ? [] : [column]));
  const isLikeSecond = (column: number): boolean => kindOf(first.cells[column]) === kindOf(second.cells[column]);
  if (figures.length > 0 && figures.every(isLikeSecond)) return [];
  const hasTwoTiers = first.spans && third && second.cells.every((cell) => ["words", "year"].includes(kindOf(cell)));
  return hasTwoTiers || (third && holdsUnits(second, third)) ? [first, second] : [first];
}

/** A row such as ",kg,EUR", whose only cells stand over figures. A dash there means no unit. */
function holdsUnits({ cells }: Row, below: Row): boolean {
  const isUnit = (cell: string): boolean => (UNIT.test(cell) && !isNoValue(cell)) || !!asUnit(cell);
  const fits = (cell: string, column: number): boolean =>
    !cell || DASH.test(cell) || (isUnit(cell) && kindOf(below.cells[column]) !== "words");
  return !cells[0] && cells.some(isUnit) && cells.every(fits);
}

const filled = ({ cells }: Row): string[] => cells.filter(Boolean);
const hasFigure = ({ cells }: Row): boolean => cells.some((cell) => kindOf(cell) !== "words");
const isAlone = (row: Row): boolean => (row.spans ? new Set(filled(row)).size : filled(row).length) === 1;

import type { Block as Row } from "../../assemble.ts";
import type { CellCount } from "../../limits.ts";
import { type GridRow, rowWriter } from "../../tables/rows.ts";
import { unitIn } from "../../tables/units.ts";
import type { Block } from "../blocks.ts";
import { overlaps } from "../lines.ts";
import { isDoubtful, isDoubtfulRow } from "./doubts.ts";
import { isSetLikeNextRow, isValue } from "./entries.ts";
import type { Grid } from "./grid.ts";
import { hasYear, periodInIntroduction } from "./periods.ts";

/** Short lines that may stand between two pages of one table: a footer, and its title again. */
const MOST_BETWEEN = 6;
const SHORT = 120;
const LONGEST_VALUE = 40;
const EMPTY = "[empty]";

const namesOf = (rows: readonly string[][]): string => rows.map((row) => row.slice(1).join("|")).join("\n");
const wordsOf = ({ first }: Block): string => first.text.replace(/\W*continued\W*/i, "").toLowerCase();

/** A table of figures that names no year takes its time from the sentence that introduces it. */
function introducedPeriod({ header, rows }: Grid, before: Block | undefined): string | undefined {
  if (!before || before.table || [...header, ...rows].flat().some(hasYear)) return undefined;
  if (!rows.some((row) => row.slice(1).some(isValue))) return undefined;
  return periodInIntroduction(before.lines.map(({ text }) => text).join(" "));
}

/** Column names that are set like the next row of the table above may be just that. */
const mayBeHeadedByRow = (block: Block | undefined, before: Block | undefined): boolean =>
  !!block && !!before?.table && isSetLikeNextRow(before.last, block.first);

/** Indented clauses and lists of contents have empty columns too, which mean nothing. */
const hasSeveralValues = ([, ...values]: readonly string[]): boolean =>
  values.filter(Boolean).length > 1 && values.every(({ length }) => length <= LONGEST_VALUE);

const hasSeveralFigures = ([, ...values]: readonly string[]): boolean => values.filter(isValue).length > 1;

/** Only its place tells the column of a cell that has no name, so the empty cells before it are written out. */
function withEmptyCellsShown(cells: readonly string[], header: readonly string[][]): string[] {
  const first = cells.findIndex(Boolean);
  const last = cells.findLastIndex((cell, column) => cell && !header.some((tier) => tier[column]));
  return cells.map((cell, column) => (cell === "" && column > first && column < last ? EMPTY : cell));
}

/** Gives the function that writes the rows of the table at an index. A table that goes on from the page before keeps its column names and unit. */
export function tableWriter(blocks: readonly Block[], count: CellCount): (at: number) => Row[] {
  let open:
    | { start: number; at: number; grid: Grid; period: string | undefined; write: (row: GridRow) => Row }
    | undefined;

  function goesOn(at: number, { columns, header }: Grid): boolean {
    const before = blocks[open?.at ?? -1];
    const block = blocks[at];
    if (!open || !before || block?.first.page !== before.first.page + 1 || at - open.at > MOST_BETWEEN + 1)
      return false;
    const between = blocks.slice(open.at + 1, at);
    const titles = blocks.slice(Math.max(0, open.start - MOST_BETWEEN), open.start).map(wordsOf);
    const isTitleAgain = (each: Block): boolean => wordsOf(each) === "" || titles.includes(wordsOf(each));
    const isFurniture = (each: Block): boolean =>
      each.lines.length < 4 &&
      each.first.text.length < SHORT &&
      (each.first.page === before.first.page || isTitleAgain(each));
    if (!between.every(isFurniture) || columns.length !== open.grid.columns.length) return false;
    if (header.length > 0 && namesOf(header) === namesOf(open.grid.header))
      return !header.some(([corner = ""]) => unitIn(corner));
    const isAligned = columns.every((column, index) => overlaps(column, open?.grid.columns[index] ?? column));
    // The first row of words on a page looks like a header, but one in the font of the rows above is not.
    const isPlain =
      block.first.fonts.every((font) => before.last.fonts.includes(font)) && !/(?:19|20)\d\d/.test(header.join());
    return isAligned && (header.length === 0 || (isPlain && between.length === 0));
  }

  return (at) => {
    const grid = blocks[at]?.table;
    if (!grid) return [];
    const isRest = goesOn(at, grid);
    const rows =
      isRest && namesOf(grid.header) !== namesOf(open?.grid.header ?? []) ? [...grid.header, ...grid.rows] : grid.rows;
    open =
      open && isRest
        ? { ...open, at }
        : { start: at, at, grid, period: introducedPeriod(grid, blocks[at - 1]), write: rowWriter(grid.header, count) };
    const { write, period } = open;
    const isUnsure = isDoubtful(open.grid) || mayBeHeadedByRow(blocks[open.start], blocks[open.start - 1]);
    const { header } = open.grid;
    const isOfFigures = rows.filter(hasSeveralFigures).length >= rows.length / 2;
    count.add(rows.length * grid.columns.length);
    return rows.map((cells) => {
      const [label, ...values] = cells;
      const own = [[period, label].filter(Boolean).join(" > "), ...values];
      const placed = isOfFigures || hasSeveralValues(own) ? withEmptyCellsShown(own, header) : own;
      const row = write({ cells: placed });
      if (row.cells) row.cells = row.cells.map((cell) => (cell === EMPTY ? "" : cell));
      return isUnsure || placed.includes(EMPTY) || isDoubtfulRow(cells) ? { ...row, unsure: true } : row;
    });
  };
}

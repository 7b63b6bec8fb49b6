import type { NoteMark } from "../../document.ts";
import type { Block } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { plainText } from "../plain.ts";
import { firstRowOf } from "./first-row.ts";
import { headerHeight, headsAgain } from "./header.ts";
import { type GridRow, rowWriter } from "./rows.ts";

/** `across` and `down` count the places that a merged cell covers. One that `continues` is the rest of the cell above. */
export type Cell = { text: string; across?: number; down?: number; continues?: boolean };
/** A first row that `isBold` counts as a header. `origin` is copied to the row's block, and says where it stands. */
export type Row<Origin> = { cells: Cell[]; isHeader?: boolean; isBold?: boolean; origin: Origin };

const MAX_COLUMN_SPAN = 64;

/** The rows of a table in any format, each with its column names. Rows of one cell above the header are its caption. */
export function tableBlocks<Origin extends object>(rows: readonly Row<Origin>[], count: CellCount): (Block & Origin)[] {
  const grid = gridOf(rows, count).filter(({ cells }) => cells.some((cell) => cell.trim()));
  const first = Math.max(
    0,
    grid.findIndex(({ row }) => row.cells.length > 1),
  );
  const table = grid.slice(first);
  const unmarked = table.findIndex(({ row }, at) => !row.isHeader && !(at === 0 && row.isBold));
  const top = table.slice(0, 40).map(({ cells }) => cells.map(plainText));
  // Where every row is marked, the marks are for looks.
  const marked = unmarked < 0 ? 1 : unmarked;
  // Plain rows are better than wrong names.
  const height = marked === 0 && firstRowOf(top) === "unknown" ? 0 : headerHeight(top, marked);
  let write = rowWriter(top.slice(0, Math.max(0, height)), count);
  const [header] = height === 1 ? table : [];
  return [
    ...grid
      .slice(0, first)
      .map(({ row, cells }) => ({ kind: "paragraph" as const, text: cells[0] ?? "", ...row.origin })),
    ...table.slice(height).flatMap((each, at, body) => {
      const around = [body[at - 1], each, body[at + 1]].map((row) => row?.cells ?? []);
      const isHeader = header && headsAgain(header.cells, around);
      if (isHeader) write = rowWriter([each.cells], count);
      return isHeader ? [] : Object.assign(write(each), each.row.origin);
    }),
  ];
}

/** A merged cell is repeated in each place that it covers, so that later cells stay under their own column. */
function gridOf<Origin>(rows: readonly Row<Origin>[], count: CellCount): (GridRow & { row: Row<Origin> })[] {
  const grid = rows.map((row) => ({ row, cells: [] as string[], spans: false }));
  for (const [index, own] of grid.entries()) {
    let column = 0;
    for (const { text, across = 1, down = 1, continues } of own.row.cells) {
      while (own.cells[column] !== undefined) column += 1;
      const width = Math.min(Math.max(across, 1), MAX_COLUMN_SPAN);
      const value = continues ? (grid[index - 1]?.cells[column] ?? "") : text;
      for (const covered of grid.slice(index, index + Math.max(down, 1))) {
        count.add(Math.max(width, column + width - covered.cells.length));
        for (let step = 0; step < width; step++) covered.cells[column + step] = value;
        covered.spans ||= width > 1;
      }
    }
    own.cells = Array.from(own.cells, (cell) => cell ?? "");
  }
  return grid;
}

/** A word processor's table, whose cells hold whole paragraphs. */
export type FlowRow = { cells: (Omit<Cell, "text"> & { blocks: Block[] })[] } & Omit<Row<never>, "cells" | "origin">;

export const textOf = (blocks: readonly Block[]): string =>
  blocks.flatMap(({ label, text, aside }) => (aside ? [] : label ? `${label} ${text}` : text)).join("\n");

/** The footnote marks of a row's cells, each with its column. */
function marksIn(cells: FlowRow["cells"]): Pick<Block, "marks"> {
  const marks: NoteMark[] = [];
  let column = 0;
  for (const { blocks, across = 1 } of cells) {
    for (const [index, block] of blocks.entries())
      for (const { note, at } of block.marks ?? []) {
        const before = textOf([...blocks.slice(0, index), { ...block, text: plainText(block.text).slice(0, at) }]);
        marks.push({ note, at: plainText(before).length, column });
      }
    column += across;
  }
  return marks.length > 0 ? { marks } : {};
}

/** One column is a box drawn around prose. Comments on cells follow the table. */
export function flowTable(rows: readonly FlowRow[], count: CellCount): Block[] {
  const isBox = rows.every(({ cells }) => cells.length < 2);
  const prose = rows.flatMap(({ cells }) =>
    cells.flatMap(({ blocks }) => blocks.filter(({ aside }) => isBox || aside)),
  );
  if (isBox) return prose;
  const plain = rows.map(({ cells, ...marks }) => ({
    cells: cells.map(({ blocks, across = 1, down = 1, continues = false }) => ({
      text: textOf(blocks),
      across,
      down,
      continues,
    })),
    ...marks,
    origin: marksIn(cells),
  }));
  return tableBlocks(plain, count).concat(prose);
}

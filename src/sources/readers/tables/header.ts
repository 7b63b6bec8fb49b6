import { isFigure, isNoValue } from "./cells.ts";
import { firstRowOf } from "./first-row.ts";
import { asUnit } from "./units.ts";

type Grid = readonly (readonly string[])[];

const MOST_HEADER_ROWS = 5;
const ROWS_SAMPLED = 30;

/** How many rows at the top name the columns. `marked` is how many the format itself calls a header. */
export function headerHeight(grid: Grid, marked: number): number {
  const sample = grid.slice(0, ROWS_SAMPLED);
  let height = Math.min(marked, grid.length - 1) || Number(opensWithColumnNames(sample));
  while (height > 0 && height < Math.min(MOST_HEADER_ROWS, grid.length - 1) && isNextTier(sample, height)) height += 1;
  return height;
}

/** Accounts stack one period under another. Between rows of figures, a row with the header's corner and other names heads what follows. */
export function headsAgain(header: readonly string[], [above, row = [], below]: Grid): boolean {
  if (!row[0] || row[0] !== header[0] || row.some(isFigure)) return false;
  return Boolean(above?.some(isFigure) && below?.some(isFigure)) && row.some((cell, at) => cell && cell !== header[at]);
}

/** Two columns of words are more often names and values than a table with a header. */
function opensWithColumnNames([first, ...rest]: Grid): boolean {
  if (!first || rest.length === 0 || first.some((cell) => isFigure(cell) || cell.endsWith(":"))) return false;
  if (first.length > 2) return firstRowOf([first, ...rest]) !== "record";
  const isOverFigures = rest.every((row) => !row[1] || /\d/.test(row[1]));
  return isOverFigures && (!first[0] || !!asUnit(first[0]) || !/\d/.test(first.join("")));
}

/** A further row of names has no figure, and shows two of three signs. */
function isNextTier(grid: Grid, at: number): boolean {
  const [corner = "", ...names] = grid[at] ?? [];
  const above = grid.slice(0, at);
  const below = grid.slice(at + 1);
  if (!names.some(Boolean)) return !!asUnit(corner);
  if (names.some((name) => isFigure(name) || isNoValue(name))) return false;
  const hasNoLabel = !corner || corner === above.at(-1)?.[0] || !!asUnit(corner);
  const isOverFigures = names.some((name, column) => name && below.some((row) => isFigure(row[column + 1])));
  const soFar = names.flatMap((name, column) => (name ? above.map((row) => row[column + 1] ?? "").join("") : []));
  const tellsColumnsApart = new Set(soFar).size < soFar.length || soFar.includes("");
  return [hasNoLabel, isOverFigures, tellsColumnsApart].filter(Boolean).length >= 2;
}

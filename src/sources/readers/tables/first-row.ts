import { isFigure, isNoValue, kindOf } from "./cells.ts";

type Grid = readonly (readonly string[])[];

export type FirstRow = "names" | "record" | "unknown";

const MOST = 0.8;
const ROWS_SAMPLED = 200;

const shareOf = (cells: readonly string[], test: (cell: string) => boolean): number =>
  cells.filter(test).length / cells.length;

const isData = (cell: string): boolean => kindOf(cell) !== "words" || isFigure(cell);
const hasSigns = (cell: string): boolean => /[\d@]/.test(cell);
const countWords = (cell: string): number => cell.split(" ").length;

/** "Ada Quill" is "Aa Aa", and "B-17" is "A-9". */
const shapeOf = (cell: string): string =>
  cell
    .replace(/\p{Lu}+/gu, "A")
    .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, "a")
    .replace(/\d+/g, "9");

/** 1 if a column's top cell stands out from the rest, -1 if it shares a telling shape with them, and otherwise 0. */
function contrastIn(top: string, below: readonly string[]): number {
  const shape = shapeOf(top);
  const alike = shareOf(below, (cell) => shapeOf(cell) === shape);
  if (alike >= MOST && !/^A?a$/.test(shape)) return -1;
  const isShorter = shareOf(below, (cell) => countWords(cell) > countWords(top)) >= MOST;
  const isOverOneShape = alike === 0 && shareOf(below, (cell) => shapeOf(cell) === shapeOf(below[0] ?? "")) >= MOST;
  const isOverCategories = new Set(below).size <= below.length / 2;
  return Number(isShorter || isOverOneShape || isOverCategories);
}

/** Whether the first row of a table that marks no header names its columns, judged by how it differs from the rows below. */
export function firstRowOf([first = [], ...rest]: Grid): FirstRow {
  // A long export repeats its header on every page.
  const body = rest.slice(0, ROWS_SAMPLED).filter((row) => row.some((cell, at) => cell !== (first[at] ?? "")));
  const columns = first
    .map((top, at) => ({ top, below: body.flatMap((row) => row[at] || []).filter((cell) => !isNoValue(cell)) }))
    .filter(({ below }) => below.length > 0);
  if (columns.length < 2 || columns[0]?.top === "") return "names";
  const named = columns.filter(({ top }) => top && !isNoValue(top));
  const isOverData = named.some(
    ({ top, below }) =>
      (!isFigure(top) && shareOf(below, (cell) => isData(cell) && shapeOf(cell) !== shapeOf(top)) >= 0.5) ||
      (!hasSigns(top) && shareOf(below, hasSigns) >= MOST),
  );
  if (isOverData || named.some(({ top }) => kindOf(top) !== "words")) return "names";
  if (named.some(({ top, below }) => below.includes(top))) return "record";
  const contrast = named.reduce((sum, { top, below }) => sum + contrastIn(top, below), 0);
  if (contrast === 0) return "unknown";
  return contrast > 0 ? "names" : "record";
}

import { isNoValue } from "../../tables/cells.ts";
import { amountIn } from "./sums.ts";

const PLAIN = /^\(?[-−]?\d+(?:\.\d+)?\)?$/;
const ROUNDING = 0.051;

/** Whether the cells are shares that add up to the last, with a sign on only the first and the last. */
function addsUpInPercent(cells: readonly string[]): boolean {
  const [first = "", ...rest] = cells;
  const total = rest.pop() ?? "";
  if (!first.endsWith("%") || !total.endsWith("%")) return false;
  if (!rest.every((cell) => PLAIN.test(cell) || isNoValue(cell))) return false;
  const sum = [first, ...rest].reduce((sum, cell) => sum + amountIn(cell), 0);
  return Math.abs(sum - amountIn(total)) <= ROUNDING * cells.length;
}

/** Accounts print a per cent sign only at the top and the foot of a column. It holds for the figures between too. */
export function withPercentSigns(rows: readonly string[][]): string[][] {
  const inPercent = (rows[0] ?? []).map((_, column) => addsUpInPercent(rows.flatMap((row) => row[column] || [])));
  return rows.map((row) => row.map((cell, column) => (inPercent[column] && PLAIN.test(cell) ? `${cell}%` : cell)));
}

import { isFigure } from "../../tables/cells.ts";
import { withoutMarks } from "./marks.ts";

/** A sum must be so many times what rounding could explain, or it may match by chance. */
const CLEAR_OF_ROUNDING = 5;

/** Zero for a dash, words or an empty cell. */
export function amountIn(cell: string): number {
  const bare = withoutMarks(cell);
  const size = Number(bare.replace(/[^\d.]/g, "")) || 0;
  return /^\p{Sc}? ?[(−-]/u.test(bare) ? -size : size;
}

/** Whether cells add up to a total, allowing for rounding. Undefined where the total is too small to tell, or no amount. */
export function addsUp(cells: readonly string[], total: string): boolean | undefined {
  if (!isFigure(total) || total.includes("%")) return undefined;
  const decimals = /\.(\d+)/.exec(total)?.[1]?.length ?? 0;
  const amounts = cells.map(amountIn).filter((amount) => amount !== 0);
  const rounding = Math.min(amounts.length, 3) / 10 ** decimals;
  const sum = amounts.reduce((sum, amount) => sum + amount, 0);
  if (Math.abs(sum - amountIn(total)) > rounding) return false;
  return Math.abs(sum) > CLEAR_OF_ROUNDING * rounding ? true : undefined;
}

function addsUpInColumns(rows: readonly string[][], total: readonly string[]): boolean {
  let isClear = false;
  for (const [column, cell] of total.entries()) {
    const cells = rows.map((row) => row[column] ?? "");
    const verdict = addsUp(cells, cell);
    if (verdict === false) return false;
    if (verdict) isClear = true;
  }
  return isClear;
}

/** Whether a row is the sum of all these rows. A subtotal among them stands for the rows that it sums. */
export function isSumOfRows(rows: readonly string[][], total: readonly string[]): boolean {
  if (addsUpInColumns(rows, total)) return true;
  const terms: string[][] = [];
  for (const row of rows) {
    const first = terms.findLastIndex((_, at) => addsUpInColumns(terms.slice(at), row));
    terms.splice(first < 0 ? terms.length : first, Infinity, row);
  }
  return addsUpInColumns(terms, total);
}

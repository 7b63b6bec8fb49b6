import type { RowFacts } from "../../sources/sheets/sheet.ts";

/** The columns that every table has beside its own, so that a query can leave rows out. No header's name opens with "_". */
export const ROW_FACTS = new Map<string, (row: RowFacts) => number>([
  ["_row", ({ number }) => number],
  ["_bold", ({ bold }) => Number(bold ?? false)],
  ["_indent", ({ indent = 0 }) => indent],
  ["_hidden", ({ hidden }) => Number(hidden ?? false)],
  ["_struck", ({ struck }) => Number(struck ?? false)],
  ["_has_struck_cell", ({ struckCells }) => Number(struckCells !== undefined)],
  ["_formula_over_rows", ({ overRows }) => Number(overRows ?? false)],
  ["_repeats_header", ({ isHeader }) => Number(isHeader ?? false)],
]);

export const namesRowFact = (sql: string): boolean =>
  (sql.replace(/'[^']*'/g, "").match(/\w+/g) ?? []).some((word) => ROW_FACTS.has(word.toLowerCase()));

const MOST_RANGES = 20;

/** As in "rows 2, 6–8", from numbers in order. */
export function rowsText(numbers: readonly number[]): string {
  const ranges: { first: number; last: number }[] = [];
  for (const number of numbers) {
    const open = ranges.at(-1);
    if (open?.last === number - 1) open.last = number;
    else ranges.push({ first: number, last: number });
  }
  const named = ranges.slice(0, MOST_RANGES);
  const more = numbers.length - named.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  const list = named.map(({ first, last }) => (first === last ? first : `${first}–${last}`)).join(", ");
  const rows = `${numbers.length === 1 ? "row" : "rows"} ${list}`;
  return more > 0 ? `${rows} and ${more} more` : rows;
}

import { isNoValue, kindOf } from "./cells.ts";
import { firstRowOf } from "./first-row.ts";
import type { Region } from "./regions.ts";
import { filled, isAlone, isBold, type Row } from "./sheet-rows.ts";

const MOST_FIELDS = 20;
const ROWS_SAMPLED = 200;
/** More digits than a column's name has, such as "Q1" or "FY 2025". */
const LONG_NUMBER = /(?:\d\D*){6}/;

const widthOf = (rows: readonly Row[]): number =>
  Math.max(0, ...rows.slice(0, ROWS_SAMPLED).map((row) => (isAlone(row) ? 1 : filled(row).length)));

/** Whether a region is a list of names and values above a wider table, as a bank statement has of its account and period. */
export function listsFields({ rows }: Region, later: readonly Region[]): boolean {
  const pairs = rows.filter((row) => !isAlone(row));
  const isNarrow = pairs.filter((row) => filled(row).length === 2).length > pairs.length / 2;
  if (!isNarrow || pairs.length > MOST_FIELDS || opensWithNames(pairs)) return false;
  const last = rows.at(-1)?.number ?? 0;
  return later.some((table) => (table.rows[0]?.number ?? 0) > last && widthOf(table.rows) > widthOf(pairs));
}

function kindOfValue(cell: string): string {
  const kind = kindOf(cell);
  const isCode = kind === "words" ? /\d/.test(cell) : /^\d{8,}$/.test(cell);
  if (isCode) return "code";
  return kind === "year" ? "number" : kind;
}

/** A column holds values of one kind, and each field a value of its own kind. */
function opensWithNames(pairs: readonly Row[]): boolean {
  const [first, ...rest] = pairs;
  if (!first) return false;
  if (isBold(first) && !rest.every(isBold)) return true;
  const [name = "", value = "", ...more] = filled(first);
  if (more.length > 0) return true;
  if (rest.length < 2 || name.endsWith(":") || LONG_NUMBER.test(value) || !["words", "year"].includes(kindOf(value)))
    return false;
  const values = rest.map((row) => filled(row)[1] ?? "").filter((cell) => !isNoValue(cell));
  const kinds = new Set(values.map(kindOfValue));
  return kinds.size === 1 && firstRowOf(pairs.map(filled)) === "names";
}

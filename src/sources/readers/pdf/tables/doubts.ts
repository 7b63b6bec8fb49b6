import { isValue } from "./entries.ts";
import type { Grid } from "./grid.ts";
import { withoutMarks } from "./marks.ts";
import { areSuccessiveYears } from "./periods.ts";

/** A first row of 2000 and 1900 is taken for years. */
function mayBeAmounts(tier: readonly string[]): boolean {
  const years = tier.filter((name) => /^\d{4}$/.test(name));
  return years.length > 1 && !areSuccessiveYears(years);
}

/** Whether a figure may be under the wrong name, or under one that doesn't tell its column from another. */
export function isDoubtful({ columns, header, rows, isGuess }: Grid): boolean {
  const names = columns.flatMap((_, column) => {
    const hasFigures = column > 0 && rows.some((row) => isValue(row[column] ?? ""));
    return hasFigures ? header.map((tier) => tier[column] ?? "").join("") : [];
  });
  const isUnnamed = header.length === 0 && columns.length > 2;
  if (isUnnamed || header.some(mayBeAmounts)) return true;
  return isGuess || (names.length > 1 && (names.includes("") || new Set(names).size < names.length));
}

/** Two figures in one cell are two columns or two rows that ran together, and a sign alone has lost its figure. */
export function isDoubtfulRow([, ...values]: readonly string[]): boolean {
  return values.some((value) => {
    const words = withoutMarks(value).split(/ (?!\d{3}(?![\d,]))/);
    return /^\p{Sc}$/u.test(value) || (words.length > 1 && words.every((word) => /\d/.test(word) && isValue(word)));
  });
}

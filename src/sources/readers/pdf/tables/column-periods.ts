import { withoutMarks } from "./marks.ts";
import { hasYear, periodIn } from "./periods.ts";
import { addsUp } from "./sums.ts";

/** Where the same block of columns comes again for each date, the date in one column's name is its whole block's. */
function periodsOfBlocks(names: readonly string[], dated: readonly number[]): string[] | undefined {
  const length = names.length / dated.length;
  const periods = dated.map((column) => periodIn(names[column] ?? ""));
  const isRegular = dated.every((column, block) => column === (dated[0] ?? 0) + block * length);
  const isRepeated = names.every((name, column) => hasYear(name) || name === names[column % length]);
  if (!Number.isInteger(length) || !isRegular || !isRepeated || new Set(periods).size < periods.length)
    return undefined;
  return names.map((name, column) => (hasYear(name) ? "" : (periods[Math.floor(column / length)] ?? "")));
}

/** "End of 2023 to End of 2024", from the names "Balance, End of 2023" and "Balance, End of 2024". */
function timeBetween(opening: string, closing: string): string {
  const from = periodIn(opening);
  const to = periodIn(closing);
  if (from.includes(" ") && to.includes(" ")) return from === to ? "" : `${from} to ${to}`;
  const [item = ""] = /^\p{L}+,? /u.exec(opening) ?? [];
  return item && closing.startsWith(item) ? `${opening.slice(item.length)} to ${closing.slice(item.length)}` : "";
}

/** Columns that lead from one dated balance to the next, as their figures show, are of the time between the two. */
function periodsOfMovements(names: readonly string[], dated: readonly number[], rows: readonly string[][]): string[] {
  const periods = names.map(() => "");
  for (const [at, closing] of dated.entries()) {
    const opening = dated[at - 1];
    if (opening === undefined || closing === opening + 1) continue;
    const verdicts = rows.flatMap(
      ([, ...values]) => addsUp(values.slice(opening, closing), values[closing] ?? "") ?? [],
    );
    if (verdicts.filter(Boolean).length > verdicts.length / 2)
      periods.fill(timeBetween(names[opening] ?? "", names[closing] ?? ""), opening + 1, closing);
  }
  return periods;
}

/** Adds a top tier with the time of columns that name none, where the dated columns beside them tell it. */
export function withColumnPeriods(header: readonly string[][], rows: readonly string[][]): string[][] {
  const names = (header[0] ?? []).slice(1).map((_, column) => {
    const tiers = header.map((tier) => withoutMarks(tier[column + 1] ?? ""));
    return tiers.filter(Boolean).join(" ");
  });
  const dated = names.flatMap((name, column) => (hasYear(name) ? column : []));
  if (dated.length < 2 || dated.length === names.length || names.includes("")) return [...header];
  const movements = periodsOfMovements(names, dated, rows);
  const periods = movements.some(Boolean) ? movements : periodsOfBlocks(names, dated);
  return periods ? [["", ...periods], ...header] : [...header];
}

import type { Column } from "./sheet.ts";

/** What such rows are called. The name alone doesn't make one: Total is a company too. */
const TOTAL =
  /(?<!\p{L})(?:(?:sub|grand)?[ -]?total\p{L}?|sum|summe|gesamt\p{L}*|zwischensumme|totaal|итого|всего)(?!\p{L})|合計|合计|总计|小計/iu;

/**
 * The indexes of the rows that look like totals: their figures are the sums of those above, or they are named so and lack
 * a record's other words. It is a hint for a model, which decides.
 */
export function likelyTotals(columns: readonly Column[]): Set<number> {
  const rows = (columns[0]?.values ?? []).map((_, at) => columns.map(({ displayed }) => displayed?.[at] ?? ""));
  const figures = columns.filter(({ type }) => type === "number");
  const wordsIn = (row: readonly string[]): string[] =>
    row.filter((cell, at) => cell && (columns[at]?.type !== "number" || /\p{L}{4}/u.test(cell)));
  const usual = rows.map((row) => wordsIn(row).length).sort((a, b) => a - b)[Math.floor(rows.length / 2)] ?? 0;
  const totals = new Set<number>();
  const sums = { all: figures.map(() => 0), recent: figures.map(() => 0) };
  let since = 0;
  for (const [at, row] of rows.entries()) {
    const own = figures.map(({ values }) => (typeof values[at] === "number" ? values[at] : undefined));
    const addsUp = [sums.all, sums.recent].some((sum) =>
      own.some((value, column) => value && Math.abs(value - (sum[column] ?? 0)) <= Math.abs(value) * 1e-4),
    );
    const words = wordsIn(row);
    const isNamed = words.some((word) => word.length < 60 && TOTAL.test(word));
    const isSparse = words.length < usual;
    const isLastAndOnlyNamed =
      at === rows.length - 1 && words.length === 1 && words[0]?.replace(TOTAL, "").replace(/\W/g, "") === "";
    if (
      isNamed ? addsUp || isSparse || isLastAndOnlyNamed : addsUp && since > 1 && words.length <= usual / 2 && isSparse
    ) {
      totals.add(at);
      [sums.recent, since] = [figures.map(() => 0), 0];
      continue;
    }
    since++;
    for (const [column, value = 0] of own.entries())
      for (const sum of [sums.all, sums.recent]) sum[column] = (sum[column] ?? 0) + value;
  }
  return totals;
}

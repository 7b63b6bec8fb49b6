import { kindOf } from "../../tables/cells.ts";
import { asUnit, unitIn } from "../../tables/units.ts";
import { isBelow, type Line, overlaps, type Span } from "../lines.ts";
import { type Entry, entryOf, isValue } from "./entries.ts";
import type { Column, Grid } from "./grid.ts";
import { rowsOf } from "./labels.ts";
import { tiersOf } from "./tiers.ts";

// Distances are in ems.
const MAX_ROW_STEP = 4;
const MAX_HEADER_STEP = 2.6;
const MAX_WRAP_STEP = 1.5;
/** Characters. More are prose. */
const LONGEST_NAME = 80;
/** Lines without figures between two rows: the names of groups, and wrapped labels. */
const MOST_LABEL_LINES = 4;
const MOST_HEADER_LINES = 7;
/** A line in type this much larger than the rows is a title. */
const LARGER_TYPE = 1.15;

const spansOf = ({ label, values }: Entry): Span[] => (label ? [label, ...values] : values);
const hasYear = (entry: Entry): boolean =>
  entry.values.some(({ text }) => /\b(?:19|20)\d\d\b/.test(text) && !isValue(text));
const stepTo = (upper: Entry, lower: Entry): number => (lower.line.y - upper.line.bottom) / lower.line.size;

/** Cells of one column overlap. The narrowest go first, so that a wide cell can't fuse two columns. */
function columnsOf(rows: readonly Entry[]): Column[] {
  const columns: Column[] = [];
  for (const { left, right } of rows
    .flatMap(({ values }) => values)
    .sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const [own, other] = columns.filter((column) => overlaps(column, { left, right }));
    if (!own) columns.push({ left, right });
    else if (!other) Object.assign(own, { left: Math.min(left, own.left), right: Math.max(right, own.right) });
  }
  columns.sort((a, b) => a.left - b.left);
  // A sum, or a figure with a sign, is often set a little to one side of the rest.
  const isIn = (column: Column, { values }: Entry): boolean => values.some((value) => overlaps(value, column));
  const size = rows[0]?.line.size ?? 0;
  const kept: Column[] = [];
  for (const column of columns) {
    const last = kept.at(-1);
    if (!last || column.left - last.right > size || rows.some((row) => isIn(last, row) && isIn(column, row)))
      kept.push(column);
    else last.right = column.right;
  }
  return kept;
}

/** The end of the rows that start at `from`. Prose, a wide gap or new column names end them. */
function endOfRows(entries: readonly Entry[], from: number): number {
  const margin = entries[from]?.line.left ?? 0;
  let [end, edge] = [from + 1, entries[from]?.values.find(({ text }) => isValue(text))?.right ?? 0];
  for (let at = from + 1; at - end <= MOST_LABEL_LINES; at++) {
    const [above, entry] = [entries[at - 1], entries[at]];
    if (!above || !entry || !isBelow(above.line, entry.line) || stepTo(above, entry) > MAX_ROW_STEP) break;
    const { label, values, hasFigures, line } = entry;
    const isOverFigures = spansOf(entry).some(({ right }) => right > edge - line.size);
    const worded = spansOf(above).filter(({ text }) => !isValue(text));
    const goesOn = (span: Span): boolean =>
      worded.some(
        (own) =>
          overlaps(own, span) &&
          (own.left > margin + 4 * line.size || (/^\p{Ll}/u.test(span.text) && span.right < edge)),
      );
    const isRest = at === end && stepTo(above, entry) < MAX_WRAP_STEP && spansOf(entry).every(goesOn);
    const isRow =
      values.length > 0 &&
      label &&
      label.right < edge &&
      !hasYear(entry) &&
      !unitIn(label.text) &&
      at === end &&
      values.length >= above.values.length &&
      stepTo(above, entry) < 2;
    if (hasFigures || isRow || isRest) end = at + 1;
    else if (isOverFigures) break;
    if (hasFigures && values.length >= above.values.length)
      edge = Math.min(edge, values.find(({ text }) => isValue(text))?.right ?? edge);
  }
  return end;
}

/** The lines above the first figures that belong to the table: labels from `body`, and column names from `top`. */
function startOf(
  entries: readonly Entry[],
  from: number,
  floor: number,
  columns: readonly Column[],
): { top: number; body: number } {
  const [first, second] = columns;
  const edge = first?.left ?? 0;
  const reach = edge - Math.min((second?.right ?? Infinity) - (first?.right ?? 0), 8 * (entries[from]?.line.size ?? 0));
  const isNames = (entry: Entry): boolean =>
    spansOf(entry).some(({ left, right }) => left > reach && right > edge - 2 * entry.line.size);
  const fits = (at: number, most: number): Entry | undefined => {
    const [entry, below] = [entries[at], entries[at + 1]];
    if (at < floor || !entry || !below || entry.line.page !== below.line.page || entry.hasFigures) return undefined;
    if (entry.values.length === 0 && entry.line.size > LARGER_TYPE * (entries[from]?.line.size ?? 0)) return undefined;
    const isProse = spansOf(entry).some(
      ({ text, left, right }) =>
        right > (first?.right ?? 0) &&
        (left <= reach || text.length > LONGEST_NAME || /\p{Ll}{4}\.$|\d\.$/u.test(text)),
    );
    return (isProse && entry.values.length === 0) || Math.abs(stepTo(entry, below)) > most ? undefined : entry;
  };
  let body = from;
  for (
    let entry = fits(body - 1, MAX_ROW_STEP);
    entry && !isNames(entry) && from - body < MOST_LABEL_LINES;
    entry = fits(body - 1, MAX_ROW_STEP)
  )
    body--;
  let top = body;
  for (
    let entry = fits(top - 1, MAX_ROW_STEP);
    entry && body - top < MOST_HEADER_LINES;
    entry = fits(top - 1, MAX_HEADER_STEP)
  ) {
    const above = fits(top - 2, MAX_HEADER_STEP);
    const isCorner = top < body && above && isNames(above) && asUnit(entry.line.text);
    if (!isNames(entry) && !isCorner) break;
    top--;
  }
  return top < body ? { top, body } : { top: from, body: from };
}

function tableAt(
  entries: readonly Entry[],
  from: number,
  floor: number,
): { from: number; to: number; grid: Grid } | undefined {
  const to = endOfRows(entries, from);
  const figures = entries.slice(from, to).filter(({ hasFigures }) => hasFigures);
  // A figure at the labels' own margin is a label too, such as a part's number.
  const margin = Math.min(...figures.map(({ line }) => line.left));
  const isLabel = ({ label, values, line }: Entry): boolean =>
    !label &&
    values.length > 1 &&
    line.left < margin + line.size &&
    figures.every((each) => !each.label || overlaps(each.label, values[0] ?? line));
  const asRow = (entry: Entry): Entry =>
    isLabel(entry) ? { ...entry, label: entry.values[0], values: entry.values.slice(1) } : entry;
  const columns = columnsOf(figures.map(asRow));
  const { top, body } = startOf(entries, from, floor, columns);
  const head = entries.slice(top, body);
  const corners = head.flatMap(({ label }) =>
    label && label.right < (columns[0]?.left ?? 0) && /^\p{Lu}/u.test(label.text) && !unitIn(label.text)
      ? label.text
      : [],
  );
  const hasYears = head.some((entry) => spansOf(entry).some(({ text }) => kindOf(text) === "year") || hasYear(entry));
  // Names and values, or rows of words with a figure further down.
  if (!hasYears && (corners.length > 1 || (columns.length === 1 && corners.some((corner) => corner.endsWith(":")))))
    return undefined;
  if (figures.length < 2 && (head.length === 0 || columns.length < 2)) return undefined;
  const labels = { left: margin, right: columns[0]?.left ?? margin };
  const rows = rowsOf(entries.slice(body, to).map(asRow), columns);
  return {
    from: top,
    to,
    grid: {
      columns: [labels, ...columns],
      header: tiersOf(
        head.map(({ line }) => line),
        columns,
      ),
      rows,
    },
  };
}

/** Finds tables by their figures, which line up in columns however the names above them are set. */
export function* figureTables(lines: readonly Line[]): Iterable<{ from: number; to: number; grid: Grid }> {
  const entries: Entry[] = [];
  for (const line of lines) entries.push(entryOf(line, entries.at(-1)));
  let floor = 0;
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at];
    if (!entry?.hasFigures || spansOf(entry).length < 2) continue;
    const table = tableAt(entries, at, floor);
    if (table) yield table;
    floor = table?.to ?? endOfRows(entries, at);
    at = floor - 1;
  }
}

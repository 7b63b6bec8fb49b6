import { endsSentence } from "../../plain.ts";
import { asUnit, unitIn } from "../../tables/units.ts";
import { CAPTION } from "../captions.ts";
import { isBelow, type Line, overlaps, type Span } from "../lines.ts";
import { withColumnPeriods } from "./column-periods.ts";
import { type Entry, entryOf, isRowOfFigures, isValue, spansOf, withYearLikeAmounts } from "./entries.ts";
import type { Column, Grid } from "./grid.ts";
import { headOf } from "./head.ts";
import { periodOf, rowsOf } from "./labels.ts";
import { withPercentSigns } from "./percent.ts";
import { hasYear, takeFirstPeriod, withTimeBetweenBalances } from "./periods.ts";
import { isRunningText } from "./prose.ts";
import { tiersOf } from "./tiers.ts";

// Distances are in ems.
const MAX_ROW_STEP = 4;
const MAX_GROUP_STEP = 2.6;
const MAX_WRAP_STEP = 1.5;
/** Lines without figures between two rows: the names of groups, and wrapped labels. */
const MOST_LABEL_LINES = 4;
/** Characters. More are prose. */
const LONGEST_CELL = 50;

const namesAYear = ({ values }: Entry): boolean => values.some(({ text }) => hasYear(text) && !isValue(text));
/** A number that hangs before its text, as in a contract. */
function isClause(entry: Entry): boolean {
  const [number, text, other] = spansOf(entry);
  return !!number && !!text && !other && isValue(number.text) && text.text.length > LONGEST_CELL;
}
const stepTo = (upper: Entry, lower: Entry): number => (lower.line.y - upper.line.bottom) / lower.line.size;

/** A caption does, and so does a unit, unless it belongs to the next period of the same table. */
function startsAnotherTable(entry: Entry, above: Entry): boolean {
  const { label, values, line } = entry;
  if (CAPTION.test(line.text)) return true;
  if (!label || !asUnit(label.text)) return false;
  return values.length > 0 || !(periodOf(entry) || periodOf(above));
}

/** A period, or the long name of a group, may reach over the figures. The rows after it keep to the same columns. */
function isInnerHeading(entry: Entry, rows: readonly Entry[], following: readonly Entry[]): boolean {
  const last = rows.at(-1);
  const next = following.find(({ values }) => values.length > 0);
  if (!last || !next?.hasFigures || entry.values.length > 0) return false;
  const { text, size, left } = entry.line;
  const isInColumn = ({ right }: Span): boolean =>
    rows.some(({ values }) => values.some((value) => Math.abs(value.right - right) < size / 2));
  if (!next.values.slice(0, last.values.length).every(isInColumn)) return false;
  if (periodOf(entry)) return true;
  const step = stepTo(last, entry);
  const isSentence = endsSentence(text) || (text.endsWith(":") && step > MAX_WRAP_STEP) || CAPTION.test(text);
  const isLikeLabel = size <= last.line.size && left < last.line.left + 2 * size && step < MAX_GROUP_STEP;
  return isLikeLabel && !isSentence && !unitIn(text) && following.indexOf(next) < 2;
}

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
  const fillsBoth = (a: Column, b: Column, { values }: Entry): boolean =>
    values.some((value) => overlaps(value, a) && values.some((other) => other !== value && overlaps(other, b)));
  const size = rows[0]?.line.size ?? 0;
  const kept: Column[] = [];
  for (const column of columns) {
    const last = kept.at(-1);
    const own = rows.flatMap(({ values }) => values.filter((value) => overlaps(value, column)));
    const isAfterSign = own.some(({ signLeft }) => last && signLeft !== undefined && signLeft < last.right);
    const isNear = last && (isAfterSign || column.left - last.right <= size);
    if (!isNear || rows.some((row) => fillsBoth(last, column, row))) kept.push(column);
    else last.right = column.right;
  }
  return kept;
}

/** The end of the rows that start at `from`. Prose, a wide gap or new column names end them. */
function endOfRows(entries: readonly Entry[], from: number): number {
  const margin = entries[from]?.line.left ?? 0;
  let end = from + 1;
  let edge = entries[from]?.values.find(({ text }) => isValue(text))?.right ?? 0;
  for (let at = from + 1; at - end <= MOST_LABEL_LINES; at++) {
    const above = entries[at - 1];
    const entry = entries[at];
    if (!above || !entry || !isBelow(above.line, entry.line) || stepTo(above, entry) > MAX_ROW_STEP) break;
    const { label, values, hasFigures, line } = entry;
    if (startsAnotherTable(entry, above)) break;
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
      !namesAYear(entry) &&
      !unitIn(label.text) &&
      at === end &&
      values.length >= above.values.length &&
      stepTo(above, entry) < 2;
    if (hasFigures || isRow || isRest) end = at + 1;
    else if (
      isOverFigures &&
      !isInnerHeading(entry, entries.slice(from, end), entries.slice(at + 1, at + 1 + MOST_LABEL_LINES))
    )
      break;
    if (hasFigures && values.length >= above.values.length)
      edge = Math.min(edge, values.find(({ text }) => isValue(text))?.right ?? edge);
  }
  return end;
}

function tableAt(
  entries: readonly Entry[],
  from: number,
  floor: number,
): { from: number; to: number; grid: Grid } | undefined {
  const to = endOfRows(entries, from);
  const figures = entries.slice(from, to).filter(({ hasFigures }) => hasFigures);
  if (figures.filter(isClause).length > figures.length / 2) return undefined;
  // A figure at the labels' own margin is a label too, such as a part's number.
  const margin = Math.min(...figures.map(({ line }) => line.left));
  const isLabel = ({ label, values, line }: Entry): boolean =>
    !label &&
    values.length > 1 &&
    !/\p{Sc}/u.test(values[0]?.text ?? "") &&
    line.left < margin + line.size &&
    figures.every((each) => !each.label || overlaps(each.label, values[0] ?? line));
  const asRow = (entry: Entry): Entry =>
    isLabel(entry) ? { ...entry, label: entry.values[0], values: entry.values.slice(1) } : entry;
  const columns = columnsOf(figures.map(asRow));
  if (isRunningText(entries.slice(from, to).map(({ line }) => line))) return undefined;
  const { top, names, labels } = headOf(entries, from, floor, columns);
  const head = names.map((line) => entryOf(line));
  const corners = head.flatMap(({ label }) =>
    label && label.right < (columns[0]?.left ?? 0) && /^\p{Lu}/u.test(label.text) && !unitIn(label.text)
      ? label.text
      : [],
  );
  const hasYears = head.some((entry) => hasYear(entry.line.text));
  // Names and values, or rows of words with a figure further down.
  if (
    !hasYears &&
    ((corners.length > 1 && !head.some(({ line }) => unitIn(line.text))) ||
      (columns.length === 1 && corners.some((corner) => corner.endsWith(":"))))
  )
    return undefined;
  if (figures.length < 2 && (head.length === 0 || columns.length < 2)) return undefined;
  const body = [...labels, ...entries.slice(from, to).map(asRow)];
  const tiers = tiersOf(names, columns, figures.map(asRow));
  const firstFigures = body.findIndex(({ hasFigures }) => hasFigures);
  const isStacked = body.findIndex(periodOf) > firstFigures;
  const { header, period } = isStacked ? takeFirstPeriod(tiers.header) : { header: tiers.header, period: undefined };
  const rows = withPercentSigns(rowsOf(body, columns, period));
  const grid = {
    columns: [{ left: margin, right: columns[0]?.left ?? margin }, ...columns],
    header: withColumnPeriods(header, rows),
    rows: header.flat().some(hasYear) ? rows : withTimeBetweenBalances(rows),
    isGuess: tiers.isGuess,
  };
  return { from: top, to, grid };
}

/** Finds tables by their figures, which line up in columns however the names above them are set. */
export function* figureTables(lines: readonly Line[]): Iterable<{ from: number; to: number; grid: Grid }> {
  const entries: Entry[] = [];
  for (const line of lines) entries.push(withYearLikeAmounts(entryOf(line, entries.at(-1)), entries.at(-1)));
  let floor = 0;
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at];
    if (!entry || !isRowOfFigures(entries, at) || spansOf(entry).length < 2) continue;
    const table = tableAt(entries, at, floor);
    if (table) yield table;
    floor = table?.to ?? endOfRows(entries, at);
    at = floor - 1;
  }
}

import { LEFT_OUT } from "../../plain.ts";
import { asUnit } from "../../tables/units.ts";
import { type Entry, isValue } from "./entries.ts";
import { type Column, nearest } from "./grid.ts";
import { withoutMarks } from "./marks.ts";
import { asPeriod } from "./periods.ts";
import { isSumOfRows } from "./sums.ts";

type Row = { label: string; left: number; values: string[]; hasValues: boolean; last: Entry };

// Distances are in ems.
const INDENT = 0.3;
const MAX_WRAP_STEP = 1.6;
/** The lines of one label are closer than this share of the distance between two rows. */
const TIGHTER = 0.9;
/** Characters. A longer name of a group is a sentence, which would drown the labels under it. */
const LONGEST_GROUP = 80;
const BARE_TOTAL = /^(?:sub-?)?total:?$/i;
/** Rows. Longer sums are not tried, since the search for subtotals is slow. */
const MOST_TERMS = 30;

const stepTo = (upper: Entry, lower: Entry): number => lower.line.y - upper.line.bottom;

const sharesFont = (upper: Entry, lower: Entry): boolean =>
  upper.line.fonts.some((font) => lower.line.cells[0]?.fonts.includes(font));

/** The period that a line without figures sets for the rows below it. */
export const periodOf = ({ label, values }: Entry): string | undefined =>
  label && values.length === 0 ? asPeriod(label.text) : undefined;

/** Whether a line starts the label that the row of figures `below` ends. */
function opensLabel({ label, values }: Entry, below: Entry | undefined): boolean {
  if (!label || values.length > 0 || !below?.hasFigures || !/^\p{Lu}/u.test(label.text)) return false;
  return label.text.endsWith(",") || /^\p{Ll}/u.test(below.label?.text ?? "");
}

/** Joins the lines of each wrapped label, wherever among them its figures stand. */
function joinedRows(entries: readonly Entry[], columns: readonly Column[]): Row[] {
  const steps = entries.flatMap((entry, at) => {
    const above = entries[at - 1];
    return above?.hasFigures && entry.hasFigures ? stepTo(above, entry) : [];
  });
  const usual = steps.sort((a, b) => a - b)[Math.floor(steps.length / 4)] ?? 0;
  const edge = columns[0]?.left ?? 0;
  const wraps = (row: Row, entry: Entry, below: Entry | undefined): boolean => {
    const { label, line } = entry;
    const step = stepTo(row.last, entry);
    if ((row.hasValues && entry.hasFigures) || step > MAX_WRAP_STEP * line.size || row.label.endsWith(":"))
      return false;
    if (periodOf(row.last) && row.label === row.last.label?.text && !row.hasValues) return false;
    if (row.hasValues && (periodOf(entry) || opensLabel(entry, below))) return false;
    if (!row.hasValues && label && !/^\p{Ll}/u.test(label.text) && !sharesFont(row.last, entry)) return false;
    const isLong = !row.last.label || !label || row.last.label.right > (row.left + edge) / 2;
    if ((step < TIGHTER * usual && isLong) || /^\p{Ll}/u.test(label?.text ?? "")) return true;
    if (row.hasValues) return !label || label.left >= edge;
    const word = label ? ((label.right - label.left) * label.text.search(/ |$/)) / label.text.length : 0;
    return (
      !label || /(?:,| \p{Ll}{2,3})$/u.test(row.label) || (row.last.label?.right ?? 0) + word > edge - 3 * line.size
    );
  };
  const rows: Row[] = [];
  for (const [at, entry] of entries.entries()) {
    const open = rows.at(-1);
    const row =
      open && wraps(open, entry, entries[at + 1])
        ? open
        : { label: "", left: entry.line.left, values: columns.map(() => ""), hasValues: false, last: entry };
    if (row !== open) rows.push(row);
    const { label, values } = entry;
    const isCell = label && label.left >= edge && (row === open || !periodOf(entry));
    if (label && !isCell) row.label = `${row.label} ${label.text}`.trim();
    for (const value of isCell ? [label, ...values] : values) {
      const column = nearest(value, columns);
      row.values[column] = `${row.values[column]} ${value.text}`.trim();
    }
    Object.assign(row, { hasValues: row.values.some(Boolean), last: entry });
  }
  return rows;
}

/** The name of a section may share its line with the name of a column. Its font tells it from a row of words. */
function isName(row: Row, next: Row | undefined): boolean {
  if (!row.hasValues) return true;
  if (!/\p{L}/u.test(row.label) || !next?.label || !next.last.hasFigures) return false;
  if (row.values.some((value) => /\d/.test(value) || isValue(value))) return false;
  const fonts = next.last.line.cells[0]?.fonts ?? [];
  return !!row.last.label && !row.last.line.cells[0]?.fonts.some((font) => fonts.includes(font));
}

/** The first of the `names` above a total from which on the rows add up to it. */
function summedFrom(rows: readonly Row[], at: number, names: readonly Row[]): Row | undefined {
  return names.find((name) => {
    const terms = rows.slice(rows.indexOf(name), at).filter(({ hasValues }) => hasValues);
    return (
      terms.length <= MOST_TERMS &&
      isSumOfRows(
        terms.map(({ values }) => values),
        rows[at]?.values ?? [],
      )
    );
  });
}

/**
 * The groups that a total belongs to, whatever its indent, if its figures tell: those that hold all that it sums.
 * `open` are the groups of the row above it, and `earlier` all names so far.
 */
function groupsOfTotal(
  rows: readonly Row[],
  at: number,
  open: readonly Row[],
  earlier: readonly Row[],
): Row[] | undefined {
  const first = summedFrom(rows, at, open) ?? summedFrom(rows, at, earlier);
  return first && open.filter((name) => rows.indexOf(name) <= rows.indexOf(first) && !asUnit(name.label));
}

/**
 * The rows of one period, each opening with its label. A row that is indented under the name of a group is labelled
 * "Group > Row", and so are a bare total and a row whose own label another row has too.
 */
function labelledRows(rows: readonly Row[]): string[][] {
  const uses = new Map<string, number>();
  for (const { label } of rows) uses.set(withoutMarks(label), (uses.get(withoutMarks(label)) ?? 0) + 1);
  const named = new Set<Row>();
  const isIndented = (row: Row | undefined, group: Row): boolean =>
    !!row && row.left > group.left + INDENT * group.last.line.size;
  /** `members` is the first row under it, whose indent the others share. A sum is often set further in. */
  let groups: { name: Row; members: Row | undefined }[] = [];
  let section: Row | undefined;
  const names: Row[] = [];
  const labelled = rows.map((row, at) => {
    const open = groups.map(({ name }) => name);
    if (section && !open.includes(section)) open.push(section);
    if (row.label) groups = groups.filter(({ name }) => isIndented(row, name));
    if (isName(row, rows[at + 1])) {
      names.push(row);
      groups.push({ name: row, members: rows[at + 1] });
      section = isIndented(rows[at + 1], row) ? undefined : row;
      return row;
    }
    const label = withoutMarks(row.label);
    const isRepeated = (uses.get(label) ?? 0) > 1 || label === "";
    const inner = groups
      .slice(-1)
      .filter(({ name, members }) => name.label.length <= LONGEST_GROUP && members && !isIndented(row, members));
    const byIndent = (isRepeated ? groups : inner).map(({ name }) => name);
    if (isRepeated && byIndent.length === 0 && section) byIndent.push(section);
    const isTotal = label === "" || BARE_TOTAL.test(label);
    const above = (isTotal ? groupsOfTotal(rows, at, open, names) : undefined) ?? byIndent;
    if (label.toLowerCase() === "total") section = undefined;
    for (const group of above) if (group === rows[at - 1] && !group.hasValues) named.add(group);
    return {
      ...row,
      label: [...above.map(({ label }) => label.replace(/:$/, "")), row.label].filter(Boolean).join(" > "),
    };
  });
  return labelled.filter((row) => !named.has(row)).map(({ label, values }) => [label, ...values]);
}

/** A table's rows. Each label opens with the period that stands above it, which at the top is `firstPeriod`. */
export function rowsOf(entries: readonly Entry[], columns: readonly Column[], firstPeriod = ""): string[][] {
  const sections: { period: string; rows: Row[] }[] = [{ period: firstPeriod, rows: [] }];
  for (const row of joinedRows(entries, columns)) {
    const period = row.hasValues ? undefined : asPeriod(row.label);
    if (period) sections.push({ period, rows: [] });
    else if (row.hasValues || row.label !== LEFT_OUT) sections.at(-1)?.rows.push(row);
  }
  return sections.flatMap(({ period, rows }) => {
    if (rows.length === 0) return period ? [[period, ...columns.map(() => "")]] : [];
    return labelledRows(rows).map(([label, ...values]) => [[period, label].filter(Boolean).join(" > "), ...values]);
  });
}

import type { Span } from "../lines.ts";
import { type Column, middleOf, nearest } from "./grid.ts";
import { withoutMarks } from "./marks.ts";
import { endsInDay, hasYear, isYear } from "./periods.ts";
import type { Alignment } from "./widths.ts";

/** One line of a column's name, or of the name of several columns. */
export type Name = Span & { y: number; size: number };
/** The first and the last column that a name stands for. */
export type Range = { from: number; to: number };
type Spanned = Range & { isGuess?: boolean };
/** `step` is its distance from the name below, where the two are lines of one name. */
export type Placed = Name & Spanned & { step?: number };
/** `rowStep` is the least distance between two rows, in points. */
export type Header = { rowStep: number; widths: readonly Column[]; alignment: Alignment; names: readonly Name[] };

// Distances are in ems.
const MAX_WRAP_STEP = 1.4;
const TIGHT = 1.25;
const ALIGNED = 0.6;
// Shares of a column's width.
const COVERED = 0.35;
const OFF_CENTRE = 0.3;

const lengthOf = ({ from, to }: Range): number => to - from + 1;
const contains = (outer: Range, inner: Range): boolean => outer.from <= inner.from && outer.to >= inner.to;
const meets = (a: Range, b: Range): boolean => a.from <= b.to && a.to >= b.from;
const single = (column: number): Range => ({ from: column, to: column });
const isRepeated = (name: Name, line: readonly Name[]): boolean =>
  line.some((other) => other !== name && other.text === name.text);
/** "2024", or "Year ended December 31,". */
const isDated = ({ text }: Name): boolean => hasYear(text) || endsInDay(text);

/** The columns that a name physically stands over. */
function columnsUnder(name: Span, widths: readonly Column[]): Range {
  const covered = widths.flatMap(({ left, right }, at) =>
    Math.min(right, name.right) - Math.max(left, name.left) > COVERED * (right - left) ? at : [],
  );
  const [from = nearest(name, widths)] = covered;
  return { from, to: covered.at(-1) ?? from };
}

const extentOf = ({ from, to }: Range, widths: readonly Column[]): Column => ({
  left: widths[from]?.left ?? 0,
  right: widths[to]?.right ?? 0,
});

function hasRoom(name: Name, range: Range, widths: readonly Column[]): boolean {
  const { left, right } = extentOf(range, widths);
  return name.right - name.left < right - left + 2 * name.size;
}

/** What the names placed so far call each column. */
function columnNames(placed: readonly Placed[], count: number): string[] {
  return Array.from({ length: count }, (_, column) =>
    placed
      .filter((name) => contains(name, single(column)))
      .map(({ text }) => withoutMarks(text))
      .join(" "),
  );
}

/** Groups of columns whose names say too little alone: years, and names that come again in the next group. */
function groupsIn(below: readonly string[]): Range[] {
  const groups: Range[] = [];
  for (const [at, name] of below.entries()) {
    if (name === "" || (!isYear(name) && below.indexOf(name) === below.lastIndexOf(name))) continue;
    const open = groups.at(-1);
    if (open?.to === at - 1 && !below.slice(open.from, at).includes(name)) open.to = at;
    else groups.push(single(at));
  }
  return groups;
}

/** The name below, if this one is an earlier line of it. */
function wrappedInto(
  name: Name,
  line: readonly Name[],
  lower: readonly Placed[],
  { widths, rowStep }: Header,
): Placed | undefined {
  const own = columnsUnder(name, widths);
  const below = lower.findLast((each) => meets(each, own));
  if (!below || isYear(below.text) || (hasYear(name.text) && !hasYear(below.text))) return undefined;
  const isShared = line.some((other) => other !== name && contains(below, columnsUnder(other, widths)));
  if (isShared || !contains(below, own) || !hasRoom(name, below, widths)) return undefined;
  const step = (below.y - name.y) / name.size;
  const offsets = [name.left - below.left, name.right - below.right, middleOf(name) - middleOf(below)];
  const isAligned = offsets.some((offset) => Math.abs(offset) < ALIGNED * name.size);
  // Cells have padding, so that rows are further apart than the lines of one cell.
  const isOwnRow = step > TIGHT && below.y - name.y > 0.97 * rowStep;
  const isClose = (step <= MAX_WRAP_STEP && !isOwnRow) || step <= 1.1 * (below.step ?? 0);
  return isAligned && isClose ? below : undefined;
}

/** The columns around its own that no other name at its height takes. */
function roomFor(name: Name, own: Range, { widths, names }: Header, beside: readonly Placed[]): Range {
  const level = names.filter((other) => other !== name && Math.abs(other.y - name.y) < name.size);
  const taken = [...level.map((other) => columnsUnder(other, widths)), ...beside];
  return {
    from: Math.max(0, ...taken.filter(({ to }) => to < own.from).map(({ to }) => to + 1)),
    to: Math.min(widths.length - 1, ...taken.filter(({ from }) => from > own.to).map(({ from }) => from - 1)),
  };
}

/** The ranges in whose middle the name stands, narrowest first. */
function centredRanges(name: Name, own: Range, room: Range, widths: readonly Column[]): Range[] {
  const ranges: Range[] = [];
  for (let from = room.from; from <= own.from; from++) {
    for (let to = own.to; to <= room.to; to++) {
      const whole = extentOf({ from, to }, widths);
      const columnWidth = (whole.right - whole.left) / (to - from + 1);
      const isCentred = Math.abs(middleOf(name) - middleOf(whole)) < OFF_CENTRE * columnWidth;
      if (isCentred && hasRoom(name, { from, to }, widths)) ranges.push({ from, to });
    }
  }
  return ranges.sort((a, b) => lengthOf(a) - lengthOf(b));
}

/** A name that is in the middle of two columns is in the middle of four as well. Its neighbours tell which are its own. */
function likeliest(name: Name, line: readonly Name[], room: Range, centred: readonly Range[], header: Header): Range {
  const [narrowest = room, widest = room] = [centred[0], centred.at(-1)];
  const reachesNeighbour = widest.from === room.from || widest.to === room.to;
  if (!reachesNeighbour || isRepeated(name, line)) return narrowest;
  if (lengthOf(narrowest) === 1) return widest;
  const isHighest = header.names.every(({ y }) => y >= name.y);
  return isHighest && lengthOf(widest) < header.widths.length ? widest : narrowest;
}

const standsClear = (name: Name, range: Range, lower: readonly Placed[]): boolean =>
  lower.every((each) => !meets(each, range) || each.y - name.y > MAX_WRAP_STEP * name.size);

/** The columns of a name that heads other names. `room` is what its neighbours leave. */
function spanOf(name: Name, line: readonly Name[], room: Range, lower: readonly Placed[], header: Header): Spanned {
  const { widths, alignment } = header;
  const own = columnsUnder(name, widths);
  const below = columnNames(lower, widths.length);
  const all = centredRanges(name, own, room, widths);
  const isOnlyDate = isDated(name) && line.length === 1;
  const completesYears = !hasYear(name.text) && below.every(isYear);
  if (isOnlyDate && (completesYears || all.some((range) => lengthOf(range) === widths.length))) return room;

  const partial = lower.filter((each) => lengthOf(each) < widths.length);
  const splitsNoName = (range: Range): boolean => partial.every((each) => !meets(each, range) || contains(range, each));
  const tellsApart = (range: Range): boolean => new Set(below.slice(range.from, range.to + 1)).size === lengthOf(range);
  const centred = all.filter((range) => splitsNoName(range) && tellsApart(range));
  const widest = centred.at(-1);
  if (widest && hasYear(name.text) && lengthOf(widest) > 1) return widest;
  const group = groupsIn(below).find((each) => contains(each, own) && contains(room, each) && lengthOf(each) > 1);
  const isOverOneColumn = widest !== undefined && lengthOf(widest) === 1;
  if (group && (isDated(name) || (!isOverOneColumn && !isRepeated(name, line))))
    return centred.find((range) => contains(range, group)) ?? group;
  if (alignment === "left" && Math.abs(name.left - extentOf(own, widths).left) < ALIGNED * name.size)
    return { from: own.from, to: room.to, isGuess: room.to > own.to };
  const [narrowest, wider] = centred;
  // A name that stands clear of the one below heads more than that one.
  const isOverOneName = (range: Range): boolean =>
    lower.some((each) => contains(each, range) && contains(range, each)) && standsClear(name, range, lower);
  if (narrowest && wider && isOverOneName(narrowest) && (isRepeated(name, line) || centred.length === 2))
    return { ...wider, isGuess: true };
  if (widest) return { ...likeliest(name, line, room, centred, header), isGuess: centred.length > 1 };
  if (isOnlyDate && !below.some(hasYear)) return { ...room, isGuess: true };
  return { ...own, isGuess: lengthOf(room) > lengthOf(own) };
}

/** Finds the columns that each name of one line stands for. `lower` holds the names of the lines below, lowest first. */
export function placeNames(line: readonly Name[], lower: readonly Placed[], header: Header): Placed[] {
  const { widths } = header;
  const groups = groupsIn(columnNames(lower, widths.length));
  const isOneToAGroup =
    line.length > 1 &&
    line.length === groups.length &&
    line.every((name) => isDated(name) || !isRepeated(name, line)) &&
    groups.reduce((sum, group) => sum + lengthOf(group), 0) === widths.length &&
    line.every((name, at) => meets(columnsUnder(name, widths), groups[at] ?? single(-1)));
  const placed: Placed[] = [];
  for (const [at, name] of line.entries()) {
    const own = line.length === widths.length ? single(at) : columnsUnder(name, widths);
    const below = lower.findLast((each) => meets(each, own));
    const step = below && (below.y - name.y) / name.size;
    const rest = wrappedInto(name, line, lower, header);
    const isLowest = !below && (!hasYear(name.text) || line.length > 1 || lower.length > 0 || isYear(name.text));
    if (isOneToAGroup) placed.push({ ...name, ...(groups[at] ?? own) });
    else if (line.length === widths.length || isLowest) placed.push({ ...name, ...own, ...(step && { step }) });
    else if (rest) placed.push({ ...name, from: rest.from, to: rest.to, step: step ?? 0 });
    else {
      const span = spanOf(name, line, roomFor(name, own, header, placed), lower, header);
      placed.push({ ...name, ...span, ...(step && lengthOf(span) === 1 && { step }) });
    }
  }
  return placed;
}

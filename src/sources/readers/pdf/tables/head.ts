import { asUnit, unitIn } from "../../tables/units.ts";
import { CAPTION } from "../captions.ts";
import { type Cell, type Line, lineOf, overlaps } from "../lines.ts";
import { type Entry, entryOf, isRowOfFigures, spansOf } from "./entries.ts";
import type { Column } from "./grid.ts";
import { printedLines } from "./tall-rows.ts";

/** What stands above a table's first figures: its lines of column names, and then lines that are labels. */
export type Head = { top: number; names: Line[]; labels: Entry[] };

// Distances are in ems.
const MAX_ROW_STEP = 4;
const MAX_HEADER_STEP = 2.6;
const MAX_LABEL_STEP = 1.6;
const SAME_BASELINE = 0.3;
/** Characters. More are prose. */
const LONGEST_NAME = 80;
const MOST_LABEL_LINES = 4;
const TALLEST_HEADER = 14;
/** Lines as they are drawn, which may be one for each line of each cell. */
const MOST_DRAWN_LINES = 80;
/** A line in type this much larger than the rows is a title. */
const LARGER_TYPE = 1.15;

const isSentence = ({ text }: Cell): boolean => text.length > LONGEST_NAME && !unitIn(text);

/** One line for each baseline, from the bottom up, in whatever order the cells were drawn. */
function byBaseline(entries: readonly Entry[]): Line[] {
  const lines: Line[] = [];
  for (const line of entries.flatMap((entry) => printedLines(entry.line)).sort((a, b) => b.y - a.y)) {
    const level = lines.at(-1);
    if (!level || level.y - line.y > SAME_BASELINE * line.size) {
      lines.push(line);
      continue;
    }
    const cells = [...level.cells, ...line.cells].sort((a, b) => a.left - b.left);
    lines[lines.length - 1] = lineOf(cells, level);
  }
  return lines;
}

/** A cell of several lines that are each too long for a name. */
const isParagraph = (line: Line): boolean =>
  line.bottom > line.y && printedLines(line).some(({ cells }) => cells.some(isSentence));

/** The entries just before `from` that stand above it, as far as other figures. */
function entriesAbove(entries: readonly Entry[], from: number, floor: number, { y, page }: Line): Entry[] {
  const start = Math.max(floor, from - MOST_DRAWN_LINES);
  const before = entries.slice(start, from);
  const isOutside = ({ line }: Entry, at: number): boolean =>
    line.page !== page || line.y >= y || isParagraph(line) || isRowOfFigures(entries, start + at);
  return before.slice(before.findLastIndex(isOutside) + 1);
}

/** The head of the table whose figures start at `from`. It takes no entry before `floor`. */
export function headOf(entries: readonly Entry[], from: number, floor: number, columns: readonly Column[]): Head {
  const none = { top: from, names: [], labels: [] };
  const row = entries[from]?.line;
  const first = columns[0];
  const second = columns[1];
  if (!row || !first) return none;
  const sign = entries[from]?.values.find((value) => overlaps(value, first))?.signLeft ?? Infinity;
  const room = Math.min((second?.right ?? Infinity) - first.right, 8 * row.size);
  const reach = Math.min(first.left - room, sign - 2 * row.size);
  const isNames = (entry: Entry): boolean =>
    spansOf(entry).some(({ left, right }) => left > reach && right > Math.min(sign, first.left - 5 * entry.line.size));
  const isProse = ({ label, values, line }: Entry): boolean => {
    if (CAPTION.test(line.text)) return true;
    if (values.length === 0 && line.size > LARGER_TYPE * row.size) return true;
    const runsOver = (values.length > 0 ? values : [label ?? line]).some(
      ({ left, right }) => right > first.right && left <= reach - 4 * line.size,
    );
    const runsFromLabels = values.length === 0 && line.left < row.left + line.size && line.right > first.right;
    const endsSentence = values.length === 0 && /\p{Ll}{4}\.$|\d\.$/u.test(line.text);
    return (
      ((runsOver || runsFromLabels) && !asUnit(line.text)) ||
      ((line.cells.some(isSentence) || endsSentence) && line.right > first.right)
    );
  };

  const drawn = entriesAbove(entries, from, floor, row);
  const above = byBaseline(drawn).map((line) => entryOf(line));
  const fitting = (at: number, most: number): Entry | undefined => {
    const entry = above[at];
    const below = above[at - 1]?.line ?? row;
    return entry && !isProse(entry) && below.y - entry.line.y <= most * below.size ? entry : undefined;
  };
  // The long name of a group may reach over the figures. It is set closer, and in no larger type, than a sentence.
  const isLongLabel = (at: number): boolean => {
    const line = above[at]?.line;
    const below = above[at - 1]?.line ?? row;
    if (!line || line.size > row.size || below.y - line.y > MAX_LABEL_STEP * row.size) return false;
    return line.left < row.left + row.size && line.cells.length === 1 && /^\p{Lu}[^.]*$/u.test(line.text);
  };
  const isLabel = (at: number): boolean => {
    const entry = fitting(at, MAX_ROW_STEP);
    return entry ? !isNames(entry) : isLongLabel(at);
  };
  let body = 0;
  while (body < MOST_LABEL_LINES && isLabel(body)) body++;
  let end = body;
  for (let entry = fitting(end, MAX_ROW_STEP); entry; entry = fitting(end, MAX_HEADER_STEP)) {
    const next = fitting(end + 1, MAX_HEADER_STEP);
    const isBetweenNames = end > body && next && isNames(next) && entry.line.y - next.line.y < 1.2 * entry.line.size;
    const isUnit = end > body && next && isNames(next) && asUnit(entry.line.text);
    const isCorner = end > body && isCornerAbove(entry.line, above[end - 1]?.line);
    const isTooHigh = (above[body]?.line.y ?? 0) - entry.line.y > TALLEST_HEADER * row.size;
    if (isTooHigh || !(isNames(entry) || isBetweenNames || isUnit || isCorner)) break;
    end++;
  }
  // A unit under the names, or in place of them, is no label.
  const unit = above.slice(0, body).findIndex(({ line }) => asUnit(line.text));
  if (end === body && unit < 0) return none;
  const lowest = unit < 0 ? body : unit;
  const highest = (above[end === body ? unit : end - 1]?.line.y ?? 0) - SAME_BASELINE * row.size;
  // A cell that reaches into the header belongs to it with all its lines.
  const kept = drawn.slice(drawn.findLastIndex(({ line }) => line.bottom < highest) + 1);
  const lines = byBaseline(kept).toReversed();
  const isName = ({ y }: Line): boolean => y <= (above[lowest]?.line.y ?? 0) + SAME_BASELINE * row.size;
  return {
    top: from - kept.length,
    names: lines.filter(isName),
    labels: lines.filter((line) => !isName(line)).map((line) => entryOf(line)),
  };
}

/** Whether a line is the start of the words in the corner, which end in the line `below`. */
function isCornerAbove(line: Line, below: Line | undefined): boolean {
  const [corner, name] = below?.cells ?? [];
  if (!below || !corner || !name || line.right > name.left || /[.:]$/.test(line.text)) return false;
  const isClose = below.y - line.y < 1.35 * line.size && Math.abs(line.left - corner.left) < line.size;
  return isClose && line.size === corner.size && line.fonts.every((font) => corner.fonts.includes(font));
}

import { NOT_TICKED, TICKED } from "../../../text/boxes.ts";
import { endsSentence, FIELD, LIST_MARKER } from "../plain.ts";
import { commonest, isBelow, type Line } from "./lines.ts";
import { figureTables } from "./tables/figures.ts";
import type { Grid } from "./tables/grid.ts";
import { isRunningText } from "./tables/prose.ts";
import { extendsTable, startsTable, wordGrid } from "./tables/words.ts";

/** Lines that stand together in one column of one page: a paragraph, a heading, a list item or a table. */
export type Block = { lines: Line[]; first: Line; last: Line; table?: Grid };

// Distances are in ems.
const INDENT = 0.6;
const EXTRA_SPACE = 0.25;
const MAX_LEADING = 2.6;

export function blocksOf(lines: Line[]): Block[] {
  const leading = leadingOf(lines);
  const blocks: Block[] = [];
  let done = 0;
  for (const { from, to, grid } of figureTables(lines)) {
    const first = lines[from];
    const last = lines[to - 1];
    for (const block of flowOf(lines.slice(done, from), leading)) blocks.push(block);
    if (first && last) blocks.push({ lines: lines.slice(from, to), first, last, table: grid });
    done = to;
  }
  return blocks.concat(flowOf(lines.slice(done), leading));
}

function flowOf(lines: Line[], leading: number): Block[] {
  const blocks: (Block & { isTable: boolean })[] = [];
  for (const [index, line] of lines.entries()) {
    const open = blocks.at(-1);
    const next = lines[index + 1];
    const isTable = next !== undefined && isBelow(line, next) && startsTable(line, next);
    const belongs = open?.isTable
      ? extendsTable(open.lines, line)
      : open && !isTable && continues(open, line, next, leading);
    if (open && belongs && isBelow(open.last, line)) {
      open.lines.push(line);
      open.last = line;
    } else {
      blocks.push({ lines: [line], first: line, last: line, isTable });
    }
  }
  return blocks.map(({ isTable, ...block }) =>
    isTable && !isRunningText(block.lines) ? { ...block, table: wordGrid(block.lines) } : block,
  );
}

export const isSameSize = (a: Line, b: Line): boolean => Math.abs(a.size - b.size) <= 0.06 * a.size;

/** The usual distance between two lines of one sentence. */
function leadingOf(lines: Line[]): number {
  const steps = lines.flatMap((line, index) => {
    const next = lines[index + 1];
    if (!next || !isBelow(line, next) || !isSameSize(line, next) || endsSentence(line.text)) return [];
    const step = (next.y - line.y) / line.size;
    return step <= MAX_LEADING && line.cells.length === 1 ? [{ text: line.text, step }] : [];
  });
  return commonest(steps, ({ step }) => Math.round(step * 10) / 10) ?? 1.2;
}

function continues({ first, last, lines }: Block, line: Line, next: Line | undefined, leading: number): boolean {
  const step = (line.y - last.bottom) / line.size;
  if (!isSameSize(last, line) || step > MAX_LEADING || line.left > last.right || line.right < last.left) return false;
  if (line.text.startsWith(TICKED) || line.text.startsWith(NOT_TICKED) || /^[☐☑☒]/.test(line.text)) return false;
  const isEnded = endsSentence(last.text) || last.text.endsWith(":");
  const right = Math.max(
    first.right,
    lines.at(-2)?.right ?? 0,
    line.right,
    next && isBelow(line, next) ? next.right : 0,
  );
  const firstWord = ((line.right - line.left) * Math.min(line.text.search(/\s|$/), 20)) / line.text.length;
  const hadRoom = right - last.right > firstWord + 2 * line.size;
  if (LIST_MARKER.test(line.text)) {
    const isWrappedFigure = /^(?:–|\(?\d)/.test(line.text) && !isEnded && !hadRoom && !LIST_MARKER.test(first.text);
    if (!isWrappedFigure) return false;
  }
  if (!isEnded && /^\p{Ll}/u.test(line.text)) return true;
  if (step > leading + EXTRA_SPACE || (FIELD.test(last.text) && FIELD.test(line.text))) return false;
  const isCentred = Math.abs(line.left + line.right - last.left - last.right) < line.size && last.left !== line.left;
  const isIndented = line.left - last.left > INDENT * line.size && !(lines.length === 1 && LIST_MARKER.test(last.text));
  return isEnded ? !hadRoom && !isIndented : !hadRoom || isCentred;
}

import { type Cell, type Line, lineOf, overlaps } from "../lines.ts";

/** Lines of one cell. More are a column of text. */
const TALLEST = 8;
// Distances are in ems.
const SAME_HEIGHT = 0.6;
const TIGHT = 1.45;
/** Characters in a line of a page's column. */
const PROSE = 35;

/** A row that was made of several lines keeps them. */
type TallRow = Line & { printed?: Line[] };

/** The lines of a row as they are printed, each on its own baseline. */
export const printedLines = (row: TallRow): Line[] => row.printed ?? [row];

/** The lines that `next` jumps back over, to start the next cell of their row. */
function jumpedOver(before: readonly Line[], next: Line): Line[] {
  const recent = before.slice(-TALLEST - 1);
  const over = recent.slice(recent.findLastIndex(({ bottom }) => bottom < next.y - SAME_HEIGHT * next.size) + 1);
  const isUp = (over.at(-1)?.bottom ?? 0) > next.y + (SAME_HEIGHT * next.size) / 2;
  const isColumn =
    over.length > 2 &&
    [...over.slice(0, -1), next].every(({ cells: [only, other] }) => !other && (only?.text.length ?? 0) >= PROSE);
  return isUp && over.length <= TALLEST && !isColumn && over.every(({ right }) => right < next.left) ? over : [];
}

function joined([top, ...rest]: [Line, ...Line[]]): TallRow {
  const cells: Cell[] = [...top.cells];
  for (const cell of rest.flatMap((line) => line.cells)) {
    const at = cells.findLastIndex((above) => overlaps(above, cell));
    const above = cells[at];
    if (!above) {
      cells.push(cell);
      continue;
    }
    const span = {
      text: `${above.text}\n${cell.text}`,
      left: Math.min(above.left, cell.left),
      right: Math.max(above.right, cell.right),
    };
    cells[at] = { ...above, ...span, pieces: [span] };
  }
  const all = [top, ...rest];
  return {
    ...lineOf(cells, { ...top, y: Math.min(...all.map(({ y }) => y)) }),
    bottom: Math.max(...all.map(({ bottom }) => bottom)),
    printed: all.flatMap(printedLines),
  };
}

/** Most programs draw a table cell by cell, so a row with wrapped cells arrives as several lines. They become one. */
export function withTallRows(page: readonly Line[]): Line[] {
  const lines: Line[] = [];
  let last: Line | undefined;
  for (const line of page) {
    const row = lines.at(-1);
    const open = row?.cells.at(-1);
    const own = line.cells[0];
    const isTall = row !== undefined && row.bottom > row.y;
    const isUnder = last && line.y > last.y && line.y - last.y <= TIGHT * line.size;
    const goesOn =
      isTall &&
      open &&
      own &&
      (overlaps(open, own)
        ? isUnder && own.left > row.left + line.size
        : own.left > open.right && line.y <= row.bottom + line.size / 2 && line.y >= row.y - line.size);
    const [first, ...rest] = goesOn ? [row] : jumpedOver(lines, line);
    if (first) lines.splice(-1 - rest.length, Infinity, joined([first, ...rest, line]));
    else lines.push(line);
    last = line;
  }
  return lines;
}

import { type Cell, commonest, type Line, lineOf } from "./lines.ts";

const MIN_COLUMN_LINES = 3;
const MIN_PROSE_LENGTH = 20;
/** Points by which the left edges of a column's lines may differ. */
const TOLERANCE = 4;

/** Reorders a page whose columns were drawn across, line by line, or right before left. Others stay as they are. */
export function inReadingOrder(lines: Line[]): Line[] {
  const gutter = gutterOf(lines);
  if (gutter === undefined) return lines;
  const ordered: Line[] = [];
  let band: Line[] = [];
  for (const line of lines) {
    if (line.cells.some((cell) => cell.left < gutter && cell.right > gutter)) {
      ordered.push(...byColumn(band, gutter), line);
      band = [];
    } else {
      band.push(line);
    }
  }
  return [...ordered, ...byColumn(band, gutter)];
}

/** Just left of where most prose starts, among prose that starts well to the right of other prose. */
function gutterOf(lines: Line[]): number | undefined {
  const prose = lines.flatMap((line) => line.cells).filter(isProse);
  const firstEnd = Math.min(...prose.map((cell) => cell.right));
  const further = prose.filter((cell) => cell.left > firstEnd);
  const edge = commonest(further, (cell) => Math.round(cell.left));
  return edge === undefined ? undefined : edge - TOLERANCE;
}

function byColumn(band: Line[], gutter: number): Line[] {
  const cells = band.flatMap((line) => line.cells);
  const isLeft = (cell: Cell): boolean => cell.left < gutter;
  const prose = cells.filter(isProse);
  if (!flows(prose.filter(isLeft)) || !flows(prose.filter((cell) => !isLeft(cell)))) return band;
  const switches = prose.filter((cell, index) => isLeft(cell) !== isLeft(prose[index - 1] ?? cell)).length;
  const isRightToLeft =
    prose.filter((cell) => /[\p{Script=Arabic}\p{Script=Hebrew}]/u.test(cell.text)).length > prose.length / 2;
  const [opening] = prose;
  if (switches <= MIN_COLUMN_LINES && opening && isLeft(opening) !== isRightToLeft) return band;
  return [!isRightToLeft, isRightToLeft].flatMap((side) => {
    const column = band.flatMap((line) => {
      const own = line.cells.filter((cell) => isLeft(cell) === side);
      return own.length > 0 ? [lineOf(own, line)] : [];
    });
    return inReadingOrder(column);
  });
}

/** Sentences run on from line to line in a column, while each cell of a table starts afresh. */
function flows(cells: Cell[]): boolean {
  const runOn = cells.filter((cell) => /^[\p{Ll}\p{Lo}]/u.test(cell.text));
  return cells.length >= MIN_COLUMN_LINES && runOn.length >= cells.length / 3;
}

const isProse = (cell: Cell): boolean => cell.text.length >= MIN_PROSE_LENGTH;

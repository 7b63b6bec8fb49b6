import { largest, numbersFrom, type Position } from "./ranges.ts";
import type { Cell, Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

/** Widths are in characters of the default font, and heights in points. */
const READABLE_WIDTH = 50;
const WIDEST_COLUMN = 255;
const TALLEST_ROW = 409;
const LINE_SPACING = 1.37;
const PADDING = 1;
/** A column whose width the form's maker chose is widened only if its text would take more lines than this. */
const MOST_LINES = 12;
const WIDE_SIGN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

const textWidth = (text: string): number => text.replace(WIDE_SIGN, "00").length;

function countLines(text: string, room: number): number {
  let lines = 0;
  for (const paragraph of text.split("\n")) {
    let used = -1;
    lines += 1;
    for (const width of paragraph.split(" ").map(textWidth)) {
      if (used + 1 + width <= room) used += 1 + width;
      else {
        lines += Math.ceil(width / room) - (used < 0 ? 1 : 0);
        used = width % room || room;
      }
    }
  }
  return lines;
}

/** Wraps, widens and heightens just enough that the written cells, and the texts that they now block, can be read. */
export function makeReadable(workbook: Workbook, sheet: Sheet, written: readonly Position[]): void {
  const { styles } = workbook;
  const textAt = (position: Position): string => workbook.text(sheet.cell(position));
  const isText = (position: Position): boolean =>
    /^(?:s|str|inlineStr)$/.test(sheet.cell(position)?.attributes.t ?? "");
  const scale = (position: Position): number => styles.fontSize(sheet.style(position)) / styles.fontSize(0);
  const widthOfColumns = (left: number, right: number): number =>
    sum(numbersFrom(left, right).map((column) => sheet.width(column)));

  function linesAt(position: Position): number {
    const width = widthOfColumns(position.column, sheet.extent(position).right);
    return countLines(textAt(position), Math.max(1, Math.floor((width - PADDING) / scale(position))));
  }

  const heightAt = (position: Position): number =>
    Math.ceil(linesAt(position) * styles.fontSize(sheet.style(position)) * LINE_SPACING);

  /** The text to the left that ran on over this cell while it was empty. */
  function blockedBy({ row, column }: Position): Cell[] {
    const before = sheet.cellsInRow(row).filter((cell) => cell.column < column && textAt(cell));
    const nearest = before.sort((one, other) => other.column - one.column)[0];
    if (!nearest || styles.isWrapped(sheet.style(nearest)) || sheet.extent(nearest).right > nearest.column) return [];
    const width = textWidth(textAt(nearest)) * scale(nearest);
    return isText(nearest) && width > widthOfColumns(nearest.column, column - 1) ? [nearest] : [];
  }

  function widen(position: Position, chosenWidths: ReadonlySet<number>): void {
    const { column } = position;
    const others = widthOfColumns(column + 1, sheet.extent(position).right);
    const inOneLine = Math.ceil(textWidth(textAt(position)) * scale(position) + 2 * PADDING - others);
    // A number can't wrap: it turns into ###.
    const mostLines = chosenWidths.has(column) && isText(position) ? MOST_LINES : 1;
    const width = Math.min(inOneLine, READABLE_WIDTH - others);
    if (linesAt(position) > mostLines && width > sheet.width(column)) sheet.setWidth(column, width);
    while (heightAt(position) > TALLEST_ROW && sheet.width(column) < Math.min(inOneLine, WIDEST_COLUMN)) {
      sheet.setWidth(column, Math.min(sheet.width(column) + 10, WIDEST_COLUMN));
    }
  }

  /** Also where the row has no height of its own, since not every viewer works one out. */
  function heighten(position: Position): void {
    const { top, left, bottom, right } = sheet.extent(position);
    const below = sum(numbersFrom(top + 1, bottom).map((row) => sheet.height(row)));
    const needed = heightAt(position) - below;
    if (needed <= sheet.height(top)) return;
    const wrapped = sheet.cellsInRow(top).filter((cell) => styles.isWrapped(sheet.style(cell)));
    const neighbours = sheet.fitsItself(top) ? wrapped.filter((cell) => sheet.extent(cell).bottom === top) : [];
    const row = sheet.ensureRow(top);
    row.set("ht", Math.min(largest([needed, ...neighbours.map(heightAt)]), TALLEST_ROW));
    // Excel would fit the row again without regard to a merged cell.
    if (bottom > top || right > left) row.set("customHeight", 1);
  }

  const shown = written.filter(textAt);
  const cells = [...shown, ...shown.flatMap(blockedBy)];
  const chosenWidths = new Set(cells.map(({ column }) => column).filter((column) => sheet.hasOwnWidth(column)));
  for (const position of cells) widen(position, chosenWidths);
  const long = cells.filter((position) => isText(position) && linesAt(position) > 1);
  for (const position of long)
    sheet.ensureCell(position).set("s", styles.derive(sheet.style(position), { wrap: true }));
  for (const position of long) heighten(position);
}

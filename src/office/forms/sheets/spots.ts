import type { CellCount } from "../../../sources/readers/limits.ts";
import type { Spot } from "../form.ts";
import {
  address,
  contains,
  LAST_COLUMN,
  largest,
  numbersFrom,
  type Position,
  parseRange,
  type Range,
} from "./ranges.ts";
import type { Cell, Sheet } from "./sheet.ts";
import { type Validation, validationsIn } from "./validations.ts";
import type { Workbook } from "./workbook.ts";

export type SheetSpot = Position & { spot: Spot };

/** Borders and lists often run on for a thousand rows, or over every column. */
const MOST_EMPTY_ROWS = 20;
const MOST_EMPTY_COLUMNS = 8;
const ASKS = /[?:？：]$/;

/** The spots of a sheet, row by row. */
export function sheetLines(workbook: Workbook, sheet: Sheet, count: CellCount): SheetSpot[][] {
  const filled = sheet.cells().filter((cell) => isFilled(workbook, cell) && !sheet.isHidden(cell));
  if (filled.length === 0) return [];
  const validations = validationsIn(workbook, sheet);
  const tables = workbook.file.related(sheet.path, "table").map((path) => workbook.file.xml(path).attributes);
  const prepared = [
    ...validations.flatMap(({ ranges }) => ranges),
    ...tables.map(({ ref }) => parseRange(ref)),
    ...sheet.merges,
  ];
  const fixed = [
    ...tables.filter(({ headerRowCount }) => headerRowCount !== "0").map(({ ref }) => firstRow(parseRange(ref))),
    ...formulaRanges(sheet),
  ];
  const firstInRow = new Map(filled.toReversed().map((cell) => [cell.row, cell]));
  const left = filled.reduce((least, { column }) => Math.min(least, column), LAST_COLUMN);
  const right = tableEdge(workbook, sheet, filled);

  /** The form's maker has set it up for an answer. */
  function isPrepared(position: Position): boolean {
    const style = sheet.style(position);
    if (sheet.isProtected && !workbook.styles.isLocked(style)) return true;
    return workbook.styles.hasBottomBorder(style) || prepared.some((range) => contains(range, position));
  }

  function isSpot(position: Position): boolean {
    const { row, column } = position;
    const extent = sheet.extent(position);
    if (extent.top !== row || extent.left !== column || sheet.isHidden(position)) return false;
    if (firstInRow.has(row) && column >= left && column <= right) return true;
    const above = firstInRow.get(row - 1);
    return isPrepared(position) || (above?.column === column && ASKS.test(workbook.text(above.element)));
  }

  const rows = new Set([...firstInRow.keys()].flatMap((row) => numbersFrom(row, row + MOST_EMPTY_ROWS)));
  const columns = numbersFrom(1, Math.min(right + MOST_EMPTY_COLUMNS, LAST_COLUMN));
  count.add(rows.size * columns.length);
  return [...rows]
    .sort((one, other) => one - other)
    .map((row) =>
      columns
        .map((column) => ({ row, column }))
        .filter(isSpot)
        .map((position) => ({ ...position, spot: describe(workbook, sheet, position, validations, fixed) }))
        .filter((each) => each.spot.text || each.spot.writable || sheet.cell(each)?.child("f")),
    )
    .filter((line) => line.length > 0);
}

export const isFilled = (workbook: Workbook, { element }: Cell): boolean =>
  element.child("f") !== undefined || workbook.text(element) !== "";

const firstRow = (range: Range): Range => ({ ...range, bottom: range.top });

/** An array formula fills cells that have no formula of their own. */
const formulaRanges = (sheet: Sheet): Range[] =>
  sheet.root
    .findAll("f")
    .filter(({ attributes }) => attributes.ref && attributes.t !== "shared")
    .map(({ attributes }) => parseRange(attributes.ref));

/** The last filled column, or the one after it if that holds the questions. */
function tableEdge(workbook: Workbook, sheet: Sheet, filled: readonly Cell[]): number {
  const last = largest(filled.map(({ column }) => column));
  const inLast = filled.filter(({ column }) => column === last);
  const questions = inLast.filter(({ element }) => ASKS.test(workbook.text(element)));
  const holdsQuestions =
    inLast.length === filled.length || (questions.length > 1 && questions.length * 2 >= inLast.length);
  return holdsQuestions ? largest([last, ...questions.map((cell) => sheet.extent(cell).right)]) + 1 : last;
}

function describe(
  workbook: Workbook,
  sheet: Sheet,
  position: Position,
  validations: readonly Validation[],
  fixed: readonly Range[],
): Spot {
  const cell = sheet.cell(position);
  const covers = (range: Range): boolean => contains(range, position);
  const isLocked = sheet.isProtected && workbook.styles.isLocked(sheet.style(position));
  const spot: Spot = {
    id: `s${workbook.sheets.indexOf(sheet) + 1}.${address(position)}`,
    place: `sheet ${sheet.name}, ${address(position)}`,
    text: workbook.text(cell).replaceAll("\r\n", "\n"),
    writable: !isLocked && !cell?.child("f") && !fixed.some(covers),
  };
  const choices = validations.find(({ ranges }) => ranges.some(covers))?.choices;
  if (choices?.length) spot.choices = choices;
  return spot;
}

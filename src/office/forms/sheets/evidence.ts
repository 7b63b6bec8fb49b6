import { InputError } from "../../../errors.ts";
import { LAST_COLUMN, largest, type Position } from "./ranges.ts";
import type { Cell, Sheet } from "./sheet.ts";
import { isFilled, type SheetSpot } from "./spots.ts";
import type { Workbook } from "./workbook.ts";
import { writeText } from "./write.ts";

export type Note = Position & { text: string };

/** It is known again by this, whichever program has saved the file since. */
const HEADING = "Evidence (Copydesk)";
const WIDTH = 70;

/** The first column past the cells, the merged ranges, the pictures and the charts. */
function freeColumn(workbook: Workbook, sheet: Sheet, spots: readonly SheetSpot[]): number {
  const { file } = workbook;
  const filled = sheet.cells().filter((cell) => isFilled(workbook, cell));
  const corners = file.related(sheet.path, "drawing").flatMap((path) => file.xml(path).findAll("col"));
  const last = largest([
    ...[...filled, ...spots].map(({ column }) => column),
    ...sheet.merges.map(({ right }) => right).filter((right) => right < LAST_COLUMN),
    ...corners.map(({ text }) => Number(text) + 1),
  ]);
  if (last < LAST_COLUMN) return last + 1;
  throw new InputError(`sheet ${sheet.name} has no free column for the evidence; clear its last column`);
}

/** The last cell of the row that heads the answers: above most of the notes, the fullest row, and a bold one first. */
function findHeader(workbook: Workbook, sheet: Sheet, notes: readonly Note[]): Cell | undefined {
  const noted = new Set(notes.map(({ row }) => row));
  const middle = notes[Math.floor(notes.length / 2)]?.row ?? 0;
  let best: { cell?: Cell; score: number } = { score: 0 };
  for (let row = 1; row < middle; row++) {
    const cells = sheet.cellsInRow(row).filter((cell) => isFilled(workbook, cell) && !sheet.isHidden(cell));
    const score = cells.length + cells.filter((cell) => workbook.styles.isBold(sheet.style(cell))).length;
    if (score > best.score && !noted.has(row)) best = { cell: cells.at(-1), score };
  }
  return best.cell;
}

/** Plain and wrapped, and level with the row's last text. */
function noteStyle(workbook: Workbook, sheet: Sheet, row: number): number {
  const last = sheet.cellsInRow(row).findLast((cell) => isFilled(workbook, cell));
  const vertical = last && workbook.styles.verticalAlignment(sheet.style(last));
  return workbook.styles.derive(0, { wrap: true, vertical });
}

/** Adds the column, given the notes in the order of their spots. It must be called before any answer is written. */
export function addEvidenceColumn(
  workbook: Workbook,
  sheet: Sheet,
  spots: readonly SheetSpot[],
  notes: readonly Note[],
): Position[] {
  const [first] = notes;
  if (!first) return [];
  const column = freeColumn(workbook, sheet, spots);
  const header = findHeader(workbook, sheet, notes);
  const headerRow = header?.row ?? Math.max(1, first.row - 1);
  const byRow = new Map([[headerRow, new Set([HEADING])]]);
  for (const { row, text } of notes) byRow.set(row, (byRow.get(row) ?? new Set<string>()).add(text));

  sheet.setWidth(column, WIDTH);
  for (const [row, texts] of byRow) {
    sheet
      .ensureCell({ row, column })
      .set("s", row === header?.row ? sheet.style(header) : noteStyle(workbook, sheet, row));
    writeText(workbook, sheet, { row, column }, [...texts].join("\n"));
  }
  return [...byRow.keys()].map((row) => ({ row, column }));
}

/** Takes the evidence of an earlier run out of a workbook. Tells whether there was any. */
export function removeEvidence(workbook: Workbook): boolean {
  const { file, sheets } = workbook;
  const removed = new Set(
    sheets.flatMap((sheet) => {
      const cells = sheet.cells();
      const heads = cells.filter(({ element }) => workbook.text(element) === HEADING);
      return cells.filter(({ row, column }) => heads.some((head) => head.column === column && head.row <= row));
    }),
  );
  if (removed.size === 0) return false;
  const stringOf = ({ element }: Cell): number[] =>
    element.attributes.t === "s" ? [Number(element.child("v")?.text)] : [];
  const kept = sheets.flatMap((sheet) => sheet.cells()).filter((cell) => !removed.has(cell));
  const inUse = new Set(kept.flatMap(stringOf));
  // Excel keeps a cell's text in a list of its own, where it would outlive the cell.
  const strings = file.related(file.main, "sharedStrings").flatMap((path) => file.xml(path).findAll("si"));
  for (const at of [...removed].flatMap(stringOf).filter((each) => !inUse.has(each)))
    for (const text of strings[at]?.findAll("t") ?? []) text.setText("");
  for (const { element } of removed) element.remove();
  return true;
}

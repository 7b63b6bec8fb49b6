import { CellCount } from "../../../sources/readers/limits.ts";
import type { OfficePackage } from "../../package.ts";
import type { Entry, OpenForm } from "../form.ts";
import { addEvidenceColumn, type Note, removeEvidence } from "./evidence.ts";
import { makeReadable } from "./fit.ts";
import { type Position, rangeAt } from "./ranges.ts";
import { dropStaleResults } from "./recalculate.ts";
import type { Reference } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import { type SheetSpot, sheetLines } from "./spots.ts";
import { openWorkbook, type Workbook } from "./workbook.ts";
import { writeAnswer } from "./write.ts";

export function openWorkbookForm(file: OfficePackage): OpenForm {
  const workbook = openWorkbook(file);
  const count = new CellCount();
  const listed = workbook.sheets
    .filter(({ isVisible }) => isVisible)
    .map((sheet) => ({ sheet, lines: sheetLines(workbook, sheet, count) }))
    .filter(({ lines }) => lines.length > 0);
  return {
    sections: listed.map(({ sheet, lines }) => ({
      name: sheet.name,
      lines: lines.map((line) => line.map(({ spot }) => spot)),
    })),
    removeEvidence: () => removeEvidence(workbook),
    fill(entries) {
      const bySpot = new Map(entries.map((entry) => [entry.spot, entry]));
      const changed = listed.flatMap(({ sheet, lines }) => fillSheet(workbook, sheet, lines.flat(), bySpot));
      dropStaleResults(workbook, changed);
    },
  };
}

/** Gives the cells that got an answer. */
function fillSheet(
  workbook: Workbook,
  sheet: Sheet,
  spots: readonly SheetSpot[],
  entries: ReadonlyMap<string, Entry>,
): Reference[] {
  const notes = spots.flatMap(({ row, column, spot }): Note[] => {
    const text = entries.get(spot.id)?.note;
    return text ? [{ row, column, text }] : [];
  });
  const evidence = addEvidenceColumn(workbook, sheet, spots, notes);
  const answered: Position[] = [];
  for (const each of spots) {
    const entry = entries.get(each.spot.id);
    if (entry?.text === undefined) continue;
    writeAnswer(workbook, sheet, each, entry);
    answered.push(each);
  }
  makeReadable(workbook, sheet, [...answered, ...evidence]);
  return answered.map((position) => ({ sheet, range: rangeAt(position) }));
}

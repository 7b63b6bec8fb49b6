import type { XmlElement } from "../../xml.ts";
import { contains, overlap, parseRange, type Range, rangeAt } from "./ranges.ts";
import { type Reference, referencesIn } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

/** `inputs` is missing where the formula might read any cell. */
type Formula = { cells: XmlElement[]; output: Reference; inputs: Reference[] | undefined };

const BEFORE_CALCULATION = ["sheets", "functionGroups", "externalReferences", "definedNames"];

/** Drops the saved result of each formula that depends on the changed cells, and has it worked out on opening. */
export function dropStaleResults(workbook: Workbook, changed: readonly Reference[]): void {
  const fresh = new Set(workbook.sheets.flatMap((sheet) => formulasIn(workbook, sheet)));
  const queue = [...changed];
  for (const { sheet, range } of queue) {
    for (const formula of fresh) {
      const depends = formula.inputs?.some((input) => input.sheet === sheet && overlap(input.range, range)) ?? true;
      if (!depends) continue;
      fresh.delete(formula);
      queue.push(formula.output);
      for (const cell of formula.cells) dropResult(cell);
    }
  }
  if (queue.length > changed.length) workbook.root.ensure("calcPr", BEFORE_CALCULATION).set("fullCalcOnLoad", 1);
}

function dropResult(cell: XmlElement): void {
  cell.child("v")?.remove();
  cell.set("t", undefined);
}

function formulasIn(workbook: Workbook, sheet: Sheet): Formula[] {
  const cells = sheet.cells();
  return cells.flatMap((cell) => {
    const formula = cell.element.child("f");
    const { t: type, ref } = formula?.attributes ?? {};
    // The copies of a shared formula have no text. They are dropped with the first, whose `ref` covers them.
    if (!formula || (type === "shared" && !ref)) return [];
    const range = ref ? parseRange(ref) : rangeAt(cell);
    const covered = ref ? cells.filter((each) => contains(range, each)) : [cell];
    const inputs = type === "dataTable" ? undefined : referencesIn(workbook, sheet, formula.text);
    return {
      cells: covered.map(({ element }) => element).filter((element) => type !== "shared" || element.child("f")),
      output: { sheet, range },
      inputs: type === "shared" ? inputs?.map((input) => copiedOver(input, range)) : inputs,
    };
  });
}

/** All that a reference may come to cover when its formula is copied over a range. */
function copiedOver({ sheet, range }: Reference, copies: Range): Reference {
  const across = copies.right - copies.left;
  const down = copies.bottom - copies.top;
  return { sheet, range: { ...range, right: range.right + across, bottom: range.bottom + down } };
}

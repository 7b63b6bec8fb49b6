import { columnAt } from "../../../src/questions/correcting.ts";
import { isAt, type Position } from "../../../src/questions/corrections.ts";
import { choicesOf } from "../../../src/questions/reader.ts";
import { withoutFolders } from "../../../src/sources/names.ts";
import { shownText } from "../../../src/table-result.ts";
import { missing } from "../requests.ts";
import type { CellAddress, CellView } from "./api.ts";
import { gridCell, rowKey } from "./grid.ts";
import type { Shown } from "./shown.ts";

export function findCell({ rows }: Shown, { row: key, at }: CellAddress): Position {
  const row = rows.findIndex((each, number) => rowKey(each, number) === key);
  if (!rows[row]?.cells[at]) throw missing("cell");
  return { row, at };
}

export function cellView(shown: Shown, address: CellAddress): CellView {
  const { rows, version } = shown;
  const position = findCell(shown, address);
  const row = rows[position.row];
  const cell = row?.cells[position.at];
  const column = version && columnAt(version, position);
  if (!row || !cell || !column) throw missing("cell");
  const correction = cell.edited && version.corrections.find((each) => isAt(each, position));
  const { text, verdict, reason, evidence, calculation, edited } = cell;
  return {
    rowName: row.name,
    column,
    cell: gridCell(cell),
    sentence: {
      id: `${address.row} ${address.at}`,
      text,
      verdict,
      reason: withoutFolders(reason),
      evidence,
      calculation,
      edited,
      by: null,
      // A sentence that fails is offered a rewording. A cell is corrected instead.
      failed: false,
      before: "",
      after: "",
      citation: null,
    },
    replaced: correction ? shownText(correction.replaced) : null,
    choices: choicesOf(column) ?? null,
  };
}

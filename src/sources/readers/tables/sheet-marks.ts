// What a sheet shows of a row beside its words, written out so that a passage can be read alone.
import { isFigure } from "./cells.ts";
import { isStruck, isStruckRow, type Row } from "./sheet-rows.ts";

export const STRUCK = "[struck out]";
const STRUCK_ROW = "[struck-out row]";
const HIDDEN_ROW = "[hidden row]";
const REPEATED = "[same merged cell, counts once]";

export const rowMarks = (row: Row): string[] => [
  ...(row.hidden ? [HIDDEN_ROW] : []),
  ...(isStruckRow(row) ? [STRUCK_ROW] : []),
];

/** By column. A merged label or date holds for each row that it covers, so only a repeated amount is marked. */
export function cellMarks(row: Row): string[][] {
  const isAllStruck = isStruckRow(row);
  return Array.from(row.facts ?? [], (cell, column) => {
    const repeatsAmount =
      cell?.repeats && (cell.value === undefined ? isFigure(row.cells[column]) : typeof cell.value !== "string");
    const marks: string[] = [];
    if (isStruck(cell) && !isAllStruck) marks.push(STRUCK);
    if (repeatsAmount) marks.push(REPEATED);
    return marks;
  });
}

/** For a row that is no record, such as a title or the columns' names. */
export const withStruckCellsMarked = ({ cells, facts }: Row): string[] =>
  cells.map((cell, column) => (cell && isStruck(facts?.[column]) ? `${cell} ${STRUCK}` : cell));

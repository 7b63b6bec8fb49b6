import type { SheetRow, StoredValue } from "../../document.ts";
import { kindOf } from "./cells.ts";

export type Formula = { text: string; overRows: boolean };

/** What a workbook knows of a cell beside its text. */
export interface CellFacts {
  value?: StoredValue | undefined;
  formula?: Formula | undefined;
  bold?: boolean | undefined;
  indent?: number | undefined;
  hidden?: boolean | undefined;
  /** All of it is struck out. */
  struck?: boolean | undefined;
  /** The merged cell that covers it. */
  repeats?: CellFacts | undefined;
}

/** A row of a spreadsheet, under the `number` that it has there. */
export interface Row {
  number: number;
  cells: string[];
  /** It has a cell that is merged across columns, and repeated in each. */
  spans?: boolean | undefined;
  /** By column. A CSV file has none. */
  facts?: (CellFacts | undefined)[] | undefined;
  hidden?: boolean | undefined;
  outlineLevel?: number | undefined;
}

export const filled = ({ cells }: Row): string[] => cells.filter(Boolean);
export const hasFigure = ({ cells }: Row): boolean => cells.some((cell) => kindOf(cell) !== "words");
export const isAlone = (row: Row): boolean => (row.spans ? new Set(filled(row)).size : filled(row).length) === 1;
export const isBold = ({ cells, facts }: Row): boolean => cells.every((cell, at) => !cell || facts?.[at]?.bold);

export const isStruck = (cell: CellFacts | undefined): boolean => (cell?.repeats ?? cell)?.struck === true;

/** A merged cell that reaches into the row belongs to other rows too, so it needn't be struck out. */
export const isStruckRow = ({ cells, facts = [] }: Row): boolean =>
  facts.some(isStruck) && cells.every((cell, at) => !cell || isStruck(facts[at]) || facts[at]?.repeats);

export function columnAt(address: string): number {
  let column = 0;
  for (const letter of address.toUpperCase().replace(/[^A-Z]/g, "")) column = column * 26 + letter.charCodeAt(0) - 64;
  return column - 1;
}

const OF_ANOTHER_SHEET = /![$A-Z\d:]+/g;
const ADDRESS = /(?<![A-Za-z])[A-Z]{1,3}(?=\$?\d+(?![\d(]))/g;

/** A formula is over other rows if it reads its own column, as a total or an average does. */
export function formulaIn(column: number, text: string): Formula {
  const addresses = text.replace(OF_ANOTHER_SHEET, "").match(ADDRESS) ?? [];
  return { text, overRows: text.includes("SUBTOTAL(") || addresses.some((letters) => columnAt(letters) === column) };
}

/** What is stored of a workbook's row beside its text. */
export function sheetRowFrom(row: Row): SheetRow {
  const { cells, facts = [], hidden, outlineLevel } = row;
  const all = Array.from(facts, (each) => each ?? {});
  const label = all[cells.findIndex(Boolean)];
  const indent = label?.indent || outlineLevel;
  const formula = (all.find((each) => each.formula?.overRows) ?? all.find((each) => each.formula))?.formula;
  const repeats = all.flatMap((each, column) => (each.repeats ? column : []));
  const struck = isStruckRow(row);
  const struckCells = all.flatMap((each, column) => (!struck && isStruck(each) ? column : []));
  return {
    ...(all.some(({ value }) => value !== undefined) && { values: all.map(({ value }) => value ?? null) }),
    ...(repeats.length > 0 && { repeats }),
    ...(hidden && { hidden }),
    ...(struck && { struck }),
    ...(struckCells.length > 0 && { struckCells }),
    ...(label?.bold && { bold: true }),
    ...(indent && { indent }),
    ...(formula && { formula: formula.text }),
    ...(formula?.overRows && { overRows: true }),
  };
}

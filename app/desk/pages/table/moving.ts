import { NAMES } from "./arranging.ts";

/** In place of a row's number. */
export const HEADER = -1;

/** A row's number as the rows are shown, and a cell's number in it. */
export interface Spot {
  row: number;
  at: number;
}

interface Size {
  rows: number;
  columns: number;
  rowsOnAPage: number;
}

type Keys = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey">;

function wanted({ row, at }: Spot, { key, ctrlKey, metaKey }: Keys, page: number): Spot | undefined {
  const isFar = ctrlKey || metaKey;
  const step = isFar ? Infinity : 1;
  const moves: Record<string, Spot> = {
    ArrowUp: { row: isFar ? 0 : row - 1, at },
    ArrowDown: { row: row + step, at },
    ArrowLeft: { row, at: at - step },
    ArrowRight: { row, at: at + step },
    PageUp: { row: Math.max(0, row - page), at },
    PageDown: { row: row + page, at },
    Home: { row: isFar ? 0 : row, at: NAMES },
    End: { row: isFar ? Infinity : row, at: Infinity },
  };
  return moves[key];
}

const between = (least: number, value: number, most: number): number => Math.max(least, Math.min(value, most));

/** Where a key leads, as in a spreadsheet. Undefined for a key that doesn't move. */
export function spotAfter(from: Spot, keys: Keys, { rows, columns, rowsOnAPage }: Size): Spot | undefined {
  const spot = wanted(from, keys, rowsOnAPage);
  return spot && { row: between(HEADER, spot.row, rows - 1), at: between(NAMES, spot.at, columns - 1) };
}

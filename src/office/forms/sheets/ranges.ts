/** Rows and columns count from 1. */
export type Position = { row: number; column: number };
export type Range = { top: number; left: number; bottom: number; right: number };

const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_384;

function columnName(column: number): string {
  if (column < 1) return "";
  return columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

export const address = ({ row, column }: Position): string => `${columnName(column)}${row}`;

/** Of "$C$4". What the address leaves out is 0. */
export function parsePosition(text: string): Position {
  const letters = [...text.toUpperCase().replace(/[^A-Z]/g, "")];
  return {
    row: Number(text.replace(/\D/g, "")),
    column: letters.reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0),
  };
}

/** Of "C4", "$A$1:B9", "C:C" or "2:5". */
export function parseRange(text = ""): Range {
  const [from = "", to = from] = text.split(":");
  const first = parsePosition(from);
  const last = parsePosition(to);
  return {
    top: first.row || 1,
    left: first.column || 1,
    bottom: Math.min(last.row || LAST_ROW, LAST_ROW),
    right: Math.min(last.column || LAST_COLUMN, LAST_COLUMN),
  };
}

export const rangeAt = ({ row, column }: Position): Range => ({ top: row, left: column, bottom: row, right: column });

export const overlap = (one: Range, other: Range): boolean =>
  one.top <= other.bottom && other.top <= one.bottom && one.left <= other.right && other.left <= one.right;

export const contains = (range: Range, position: Position): boolean => overlap(range, rangeAt(position));

export const numbersFrom = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);

export const largest = (numbers: readonly number[]): number => numbers.reduce((most, each) => Math.max(most, each), 0);

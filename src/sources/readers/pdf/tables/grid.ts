import type { Span } from "../lines.ts";

export type Column = Omit<Span, "text">;

/** A table as it stands on one page. `header` is empty where no column names were found. */
export type Grid = {
  columns: Column[];
  header: string[][];
  rows: string[][];
  /** The page allows another reading of its column names. */
  isGuess: boolean;
};

export const middleOf = ({ left, right }: Column): number => (left + right) / 2;

/** The column that shares the most width with a span, or else the nearest. */
export function nearest(span: Column, columns: readonly Column[]): number {
  const shared = columns.map(({ left, right }) => Math.min(right, span.right) - Math.max(left, span.left));
  return shared.indexOf(Math.max(...shared));
}

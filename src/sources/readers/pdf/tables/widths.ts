import { overlaps, type Span } from "../lines.ts";
import type { Entry, Value } from "./entries.ts";
import { type Column, middleOf } from "./grid.ts";

export type Alignment = "left" | "centre" | "right";

/** Ems. The room of a column that has no neighbour to measure by. */
const LONE_WIDTH = 8;

/** Points by which the edges of a column's cells may differ. */
const EXACT = 0.5;

/** Figures of one width don't show how they are aligned, and then their columns' `names` do. */
function alignmentOf(byColumn: readonly Value[][], names: readonly Span[]): Alignment {
  if (byColumn.flat().some(({ signLeft }) => signLeft !== undefined)) return "right";
  const widths = (values: readonly Span[]): number[] => values.map(({ left, right }) => right - left);
  const spread = (places: number[]): number => (places.length > 0 ? Math.max(...places) - Math.min(...places) : 0);
  const isEven = byColumn.every((values) => spread(widths(values)) < 1);
  const samples = byColumn.map((values) =>
    isEven ? [...values, ...names.filter((name) => values.some((value) => overlaps(value, name)))] : values,
  );
  const unevenness = (edge: (span: Column) => number): number =>
    samples.reduce((sum, spans) => sum + spread(spans.map(edge)), 0);
  const right = unevenness((span) => span.right);
  const centre = unevenness(middleOf);
  const left = unevenness((span) => span.left);
  const least = Math.min(centre, left);
  if (least > EXACT * samples.length || right < least + 2) return "right";
  return centre < left ? "centre" : "left";
}

/** The whole width of each column, of which its figures fill only a part. Names are set in that width. */
export function fullWidths(
  columns: readonly Column[],
  rows: readonly Entry[],
  names: readonly Span[],
): { widths: Column[]; alignment: Alignment } {
  const size = rows[0]?.line.size ?? 0;
  const values = rows.flatMap((row) => row.values);
  const byColumn = columns.map((column) => values.filter((value) => overlaps(value, column)));
  const alignment = alignmentOf(byColumn, names);
  const widths = columns.map((column, at): Column => {
    const before = columns[at - 1];
    const after = columns[at + 1];
    const neighbour = before ?? after;
    if (alignment === "centre") {
      const room = neighbour ? Math.abs(middleOf(column) - middleOf(neighbour)) : LONE_WIDTH * size;
      const roomAfter = after ? middleOf(after) - middleOf(column) : room;
      const half = Math.min(room, roomAfter) / 2;
      return { left: middleOf(column) - half, right: middleOf(column) + half };
    }
    if (alignment === "left") {
      const room = neighbour ? Math.abs(column.left - neighbour.left) : LONE_WIDTH * size;
      return { left: column.left, right: (after?.left ?? column.left + room) - size / 2 };
    }
    const signs = byColumn[at]?.flatMap(({ signLeft }) => signLeft ?? []) ?? [];
    const room = neighbour ? Math.abs(column.right - neighbour.right) - size : LONE_WIDTH * size;
    const left = signs.length > 0 ? Math.min(...signs) : column.right - room;
    return { left: Math.min(left, column.left), right: column.right };
  });
  return { widths, alignment };
}

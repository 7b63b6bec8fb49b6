import { asUnit } from "../../tables/units.ts";
import { type Line, overlaps, type Span } from "../lines.ts";
import { type Entry, entryOf, spansOf } from "./entries.ts";
import { type Column, middleOf } from "./grid.ts";
import { hasYear } from "./periods.ts";
import { type Name, type Placed, placeNames } from "./spans.ts";
import { fullWidths } from "./widths.ts";

/** Names that stand close together arrive as one cell. */
function namesIn(line: Line, columns: readonly Column[]): Name[] {
  const cells = line.cells.flatMap((cell) => {
    const isSeveral = cell.pieces.length > 1 && columns.filter((column) => overlaps(column, cell)).length > 1;
    return isSeveral ? cell.pieces.map((piece) => ({ ...cell, ...piece, pieces: [piece] })) : cell;
  });
  return spansOf(entryOf({ ...line, cells })).map((span) => ({ ...span, y: line.y, size: line.size }));
}

/** In a crowded table, nothing but a space parts the lowest names. */
function wordByColumn(name: Name, lower: readonly Name[], columns: readonly Column[]): Name[] {
  const under = columns.filter((column) => overlaps(column, name));
  const words = name.text.split(" ");
  const isSeveral = words.length > 1 && words.length === under.length && words.every((word) => /^\p{Lu}/u.test(word));
  if (!isSeveral || lower.some((other) => overlaps(other, name))) return [name];
  return words.map((text, at) => ({ ...name, ...under[at], text }));
}

/** A unit alone on its line is the whole table's, unless it closes the name of one column at the side. */
function isTableUnit([only, other]: readonly Name[], higher: readonly Name[], widths: readonly Column[]): boolean {
  if (!only || other || !asUnit(only.text)) return false;
  const whole = { left: widths[0]?.left ?? 0, right: widths.at(-1)?.right ?? 0 };
  const isInOneColumn = widths.filter((width) => overlaps(width, only)).length === 1;
  const isAtSide = Math.abs(middleOf(only) - middleOf(whole)) > 2 * only.size;
  return !(isInOneColumn && isAtSide && higher.some((name) => overlaps(name, only)));
}

/**
 * The rows of column names, from the top. Each opens with what stands over the labels.
 * `lines` run from the top too, one for each baseline.
 */
export function tiersOf(
  lines: readonly Line[],
  columns: readonly Column[],
  rows: readonly Entry[],
): { header: string[][]; isGuess: boolean } {
  const spans = lines.map((line) => namesIn(line, columns));
  const { widths, alignment } = fullWidths(columns, rows, spans.at(-1) ?? []);
  const labelsEnd = Math.max(...rows.map(({ label }) => label?.right ?? -Infinity));
  const isCorner = (span: Name): boolean =>
    middleOf(span) < (widths[0]?.left ?? 0) &&
    (span.left < labelsEnd || (span.right < (widths[0]?.left ?? 0) - 2 * span.size && !hasYear(span.text)));
  const corner = spans.flat().filter(isCorner);
  const named = spans.map((line) => line.filter((span) => !isCorner(span))).filter((line) => line.length > 0);
  const unit = named.find((line, at) => named.length > 1 && isTableUnit(line, named.slice(0, at).flat(), widths));
  const nameLines = named
    .filter((line) => line !== unit)
    .map((line, at, all) => line.flatMap((name) => wordByColumn(name, all.slice(at + 1).flat(), columns)));
  const rowStep = Math.min(...rows.slice(1).map(({ line }, at) => line.y - (rows[at]?.line.bottom ?? 0)));

  const placed: Placed[] = [];
  const tiers: string[][] = [];
  for (const line of nameLines.toReversed()) {
    const own = placeNames(line, placed, { widths, alignment, rowStep, names: nameLines.flat() });
    const over = (column: number): Placed[] => own.filter(({ from, to }) => from <= column && column <= to);
    tiers.unshift(columns.map((_, column) => joined(over(column))));
    placed.push(...own);
  }
  if (tiers.length === 0 && corner.length > 0) tiers.push(columns.map(() => ""));
  const header = tiers.map((tier, at) => [at === tiers.length - 1 ? joined(corner) : "", ...tier]);
  return { header: unit ? [...header, [joined(unit)]] : header, isGuess: placed.some(({ isGuess }) => isGuess) };
}

const joined = (names: readonly Span[]): string => names.map(({ text }) => text).join(" ");

import { endsSentence } from "../../plain.ts";
import type { Line } from "../lines.ts";

/** The share of a line's width that justified words fill, however loosely they are set. */
const FILLED = 0.6;
/** Ems. */
const WIDEST_SPACES = 2.5;
const FEWEST_WORDS = 3;

function isFilledWithWords({ cells, left, right, text }: Line): boolean {
  const filled = cells.reduce((sum, cell) => sum + cell.right - cell.left, 0);
  return filled > FILLED * (right - left) && (text.match(/(?<!\p{L})\p{Ll}{2,}/gu)?.length ?? 0) >= FEWEST_WORDS;
}

/** Typewritten text is justified with two or three spaces, which are as wide as a gap between cells. */
function isTypedWithSpaces(line: Line): boolean {
  const { cells, size, text } = line;
  const isClose = cells.every(({ left }, at) => left - (cells[at - 1]?.right ?? left) <= WIDEST_SPACES * size);
  return isClose && text.replace(/\P{L}/gu, "").length > text.length / 2;
}

/** Loose justification and formulas leave gaps that can line up by chance. Unlike rows, such lines run on into each other. */
export function isRunningText(lines: readonly Line[]): boolean {
  const [first, ...rest] = lines;
  if (!first || lines.some(({ y, bottom }) => bottom > y)) return false;
  const runOn = rest.filter((line, at) => {
    const above = lines[at] ?? first;
    const isFull = above.right > Math.max(first.right, line.right) - line.size / 2;
    const isFlush = line.left < above.left + line.size / 2;
    const goesOn = /^\p{Ll}/u.test(line.text) || /(?:,| \p{Ll}+|\p{Ll}-)$/u.test(above.text);
    const isWordByWord = above.cells.slice(1).every(({ text }) => /^\(?\p{Ll}\S*$/u.test(text));
    return isFull && isFlush && goesOn && !endsSentence(above.text) && (isWordByWord || isFilledWithWords(above));
  });
  // In a table, every row breaks at the same place.
  const breaksAt = (line: Line, left: number): boolean => line.cells.some((cell) => Math.abs(cell.left - left) < 0.5);
  const hasColumn = first.cells.slice(1).some(({ left }) => rest.filter((line) => breaksAt(line, left)).length > 1);
  return (runOn.length > rest.length / 2 || lines.every(isTypedWithSpaces)) && !hasColumn;
}

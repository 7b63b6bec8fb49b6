import { endsSentence } from "../../plain.ts";
import type { Line } from "../lines.ts";

/** The share of a line's width that justified words fill, however loosely they are set. */
const FILLED = 0.6;
const FEWEST_WORDS = 3;

function isFilledWithWords({ cells, left, right, text }: Line): boolean {
  const filled = cells.reduce((sum, cell) => sum + cell.right - cell.left, 0);
  return filled > FILLED * (right - left) && (text.match(/(?<!\p{L})\p{Ll}{2,}/gu)?.length ?? 0) >= FEWEST_WORDS;
}

/** Loose justification and formulas leave gaps that can line up by chance. Unlike rows, such lines run on into each other. */
export function isRunningText(lines: readonly Line[]): boolean {
  const [first, ...rest] = lines;
  if (!first || rest.length === 0 || lines.some(({ y, bottom }) => bottom > y)) return false;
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
  return runOn.length > rest.length / 2 && !hasColumn;
}

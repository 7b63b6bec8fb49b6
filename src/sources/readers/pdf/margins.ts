import { countWords } from "../../../text/words.ts";
import { endsSentence, PAGE_NUMBER } from "../plain.ts";
import { commonest, type Line } from "./lines.ts";

/** The share of a page's height, at its top and at its foot, in which running text is looked for. */
const MARGIN = 0.17;
const OUTER_LINES = 3;
/** Relative to the body. Larger type is a heading, even where it recurs. */
const MAX_TYPE_SIZE = 1.25;
const WORDS_OF_A_SENTENCE = 6;

/** Sets apart page numbers, and the headers and footers that recur at one height and stand apart from the text. */
export function marginsOf(pages: Line[][]): Set<Line> {
  const bodySize = commonest(pages.flat(), (line) => line.size) ?? 0;
  // A whole sentence in the body's type belongs to the text, however many pages end with it.
  const isProse = ({ text, size }: Line): boolean =>
    size >= bodySize && endsSentence(text) && countWords(text) >= WORDS_OF_A_SENTENCE;
  const candidates = new Set(
    pages.flatMap(outerLines).filter((line) => line.size <= bodySize * MAX_TYPE_SIZE && !isProse(line)),
  );
  const pagesWith = new Map<string, Set<number>>();
  for (const line of candidates) {
    for (const key of keysOf(line, bodySize))
      pagesWith.set(key, (pagesWith.get(key) ?? new Set<number>()).add(line.page));
  }
  const enough = pages.length > 6 ? 3 : 2;
  // Small type with the page's own number is a header even if it occurs once.
  const isNumberedHeader = ({ text, size, y, page, pageHeight }: Line): boolean =>
    size < bodySize && y < pageHeight / 2 && (text.startsWith(`${page} `) || text.endsWith(` ${page}`));
  const isRunning = (line: Line): boolean =>
    PAGE_NUMBER.test(line.text) ||
    isNumberedHeader(line) ||
    keysOf(line, bodySize).some((key) => (pagesWith.get(key)?.size ?? 0) >= enough);
  // A footer with the page's number follows the text where that ends early, and so has no one height.
  const closing = pages
    .flatMap((lines) => lines.toSorted((a, b) => b.y - a.y).slice(0, 1))
    .filter((line) => !isProse(line));
  const closingWith = new Map<string, number>();
  for (const key of closing.flatMap(countedIn)) closingWith.set(key, (closingWith.get(key) ?? 0) + 1);
  const numbers = closing.filter((line) => countedIn(line).some((key) => (closingWith.get(key) ?? 0) > enough));
  // A table's column names recur on each of its pages, and belong to it.
  const isOverRows = ({ cells, y, size, page }: Line): boolean =>
    cells.length > 1 &&
    !!pages[page - 1]?.some(
      (below) =>
        below.cells.length > 1 && below.y > y && below.y < y + 4 * size && !(candidates.has(below) && isRunning(below)),
    );
  const running = [...candidates].filter((line) => isRunning(line) && !isOverRows(line));
  return new Set([...numbers, ...running, ...repeatedHeadings(pages, bodySize)]);
}

/** A heading that opens page after page starts its section once. */
function repeatedHeadings(pages: Line[][], bodySize: number): Line[] {
  const tops = pages.map((lines) =>
    outerLines(lines).filter(({ size, y, pageHeight }) => size > bodySize * MAX_TYPE_SIZE && y < pageHeight / 2),
  );
  const isOn = (page: number, { text, size }: Line): boolean =>
    !!tops[page]?.some((line) => line.text === text && line.size === size);
  return tops.flatMap((lines, at) =>
    lines.filter((line) => isOn(at - 1, line) && (isOn(at - 2, line) || isOn(at + 1, line))),
  );
}

function outerLines(lines: Line[]): Line[] {
  const downward = lines.toSorted((a, b) => a.y - b.y);
  return [
    ...setApart(downward).filter((line) => line.y < line.pageHeight * MARGIN),
    ...setApart(downward.toReversed()).filter((line) => line.y > line.pageHeight * (1 - MARGIN)),
  ];
}

/** The first few lines, as far as the last wide gap among them. */
function setApart(lines: Line[]): Line[] {
  const outer = lines.slice(0, OUTER_LINES);
  const last = outer.findLastIndex(
    (line, index) => Math.abs((lines[index + 1]?.y ?? Infinity) - line.y) > 1.8 * line.size,
  );
  return outer.slice(0, last + 1);
}

const countedIn = ({ text, page }: Line): string[] =>
  [...text.matchAll(/\d+/g)].map(
    ({ 0: digits, index }) => `${text.slice(0, index)}#${Number(digits) - page}#${text.slice(index + digits.length)}`,
  );

/**
 * Lines match if they are the same, or differ only in one number that counts with the pages. Ignoring all digits
 * would drop "Total: 120" on one page for its likeness to "Total: 95" on the next.
 */
function keysOf(line: Line, bodySize: number): string[] {
  const { text, y, size, page, cells } = line;
  // Books change the header by chapter: there, only a page number that stands apart recurs.
  const apart = cells
    .filter((cell) => size <= bodySize && /^\d+$/.test(cell.text))
    .map((cell) => `#${Number(cell.text) - page}#`);
  return [text, ...countedIn(line), ...apart].map((key) => `${Math.round(y / 4)} ${size} ${key}`);
}

import { commonest, type Line } from "./lines.ts";

/** The share of a page's height, at its top and at its foot, in which running text is looked for. */
const MARGIN = 0.17;
const OUTER_LINES = 3;
/** Relative to the body. Larger type is a heading, even where it recurs. */
const MAX_TYPE_SIZE = 1.25;
const PAGE_NUMBER =
  /^[-–—\s]*(?:(?:page|p\.|seite|página)\s*)?(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:of|\/|von|de)\s*\d+)?[-–—\s]*$/i;

/** Drops page numbers, and the headers and footers that recur at one height and stand apart from the text. */
export function withoutMargins(pages: Line[][]): Line[][] {
  const bodySize = commonest(pages.flat(), (line) => line.size) ?? 0;
  const candidates = new Set(pages.flatMap(outerLines).filter((line) => line.size <= bodySize * MAX_TYPE_SIZE));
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
  return pages.map((lines) => lines.filter((line) => !(candidates.has(line) && isRunning(line))));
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

/**
 * Lines match if they are the same, or differ only in one number that counts with the pages. Ignoring all digits
 * would drop "Total: 120" on one page for its likeness to "Total: 95" on the next.
 */
function keysOf({ text, y, size, page, cells }: Line, bodySize: number): string[] {
  const counted = [...text.matchAll(/\d+/g)].map(
    ({ 0: digits, index }) => `${text.slice(0, index)}#${Number(digits) - page}#${text.slice(index + digits.length)}`,
  );
  // Books change the header by chapter: there, only a page number that stands apart recurs.
  const apart = cells
    .filter((cell) => size <= bodySize && /^\d+$/.test(cell.text))
    .map((cell) => `#${Number(cell.text) - page}#`);
  return [text, ...counted, ...apart].map((key) => `${Math.round(y / 4)} ${size} ${key}`);
}

import type { Glyph } from "./glyphs.ts";

// Distances are in ems.
const WORD_GAP = 0.15;
const COPY_OFFSET = 0.15;
/** In points: the height of the rows that glyphs are sorted into. */
const ROW = 4;
/** More than any real line holds. It bounds the work on a page that piles its glyphs up. */
const LONGEST_ROW = 400;
const NONE: readonly Glyph[] = [];

/** Where a glyph starts, from the end of the one before it: along the line, and above it. */
export function stepBetween(before: Glyph, { x, y }: Glyph): { gap: number; rise: number } {
  const { alongX, alongY } = before.ink;
  const dx = x - before.x;
  const dy = y - before.y;
  return { gap: dx * alongX + dy * alongY - before.width, rise: dx * alongY - dy * alongX };
}

/** Glyphs that are drawn one after the other with no space between them. */
export function wordsIn(glyphs: readonly Glyph[]): Glyph[][] {
  const words: Glyph[][] = [];
  let last: Glyph | undefined;
  for (const glyph of glyphs) {
    const { gap, rise } = last ? stepBetween(last, glyph) : { gap: Infinity, rise: 0 };
    if (Math.max(Math.abs(gap), Math.abs(rise)) > WORD_GAP * glyph.size) words.push([]);
    words.at(-1)?.push(glyph);
    last = glyph;
  }
  return words;
}

const liesOn = (a: Glyph, b: Glyph): boolean =>
  Math.abs(a.size - b.size) <= a.size / 10 &&
  Math.abs(a.middleX - b.middleX) < COPY_OFFSET * a.size &&
  Math.hypot(a.middleX - b.middleX, a.middleY - b.middleY) < Math.min(a.width / 2, COPY_OFFSET * a.size);

const lyingUnder = (glyph: Glyph, row: readonly Glyph[]): Glyph[] =>
  row.slice(-LONGEST_ROW).filter((other) => liesOn(glyph, other));

const hasSame = (glyphs: readonly Glyph[], glyph: Glyph): boolean => glyphs.some(({ text }) => text === glyph.text);
const isDigit = ({ text }: Glyph): boolean => /\d/.test(text);

/**
 * Bold and shadows are often made by drawing a letter, a word or a line again, a hair to one side. This finds
 * those copies. `hasClash` says that two different figures are printed in one place; both then stay whole.
 */
export function copiesIn(
  glyphs: readonly Glyph[],
  absent: ReadonlyMap<Glyph, string>,
): { copies: Glyph[]; hasClash: boolean } {
  const rows = new Map<number, { right: number; glyphs: Glyph[] }>();
  const under = (glyph: Glyph): readonly Glyph[] => {
    const row = rows.get(Math.round(glyph.middleY / ROW));
    return !row || row.right < glyph.middleX ? NONE : lyingUnder(glyph, row.glyphs);
  };
  const add = (glyph: Glyph): void => {
    const reach = COPY_OFFSET * Math.min(glyph.size, LONGEST_ROW);
    for (let at = Math.round((glyph.middleY - reach) / ROW); at <= Math.round((glyph.middleY + reach) / ROW); at++) {
      const row = rows.get(at) ?? { right: -Infinity, glyphs: [] };
      if (row.glyphs.length === 0) rows.set(at, row);
      row.right = Math.max(row.right, glyph.middleX + reach);
      row.glyphs.push(glyph);
    }
  };
  const copies = new Set<Glyph>();
  const clashes = new Set<Glyph>();
  for (const glyph of glyphs) {
    if (absent.has(glyph)) continue;
    const earlier = under(glyph);
    if (earlier.length > 0 && hasSame(earlier, glyph)) {
      copies.add(glyph);
      continue;
    }
    if (earlier.some(isDigit) && isDigit(glyph)) clashes.add(glyph);
    add(glyph);
  }
  if (clashes.size > 0) {
    const clashing = wordsIn(glyphs).filter((word) => word.some((glyph) => clashes.has(glyph)));
    for (const glyph of clashing.flat()) copies.delete(glyph);
  }
  // White letters with a dark shadow or outline hide nothing.
  for (const [glyph, absence] of absent) {
    if (absence === "unseen" && hasSame(under(glyph), glyph)) copies.add(glyph);
  }
  return { copies: [...copies], hasClash: clashes.size > 0 };
}

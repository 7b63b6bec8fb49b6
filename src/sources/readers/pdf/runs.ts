import type { Glyph } from "./glyphs.ts";
import type { Run } from "./lines.ts";

// Asking PDF.js for a page's text makes it parse the page again. Plain text is joined here instead, from the glyphs that
// are at hand. It is cut where PDF.js would cut it, so that all pages are laid out alike. Distances are in ems.
const BACKWARDS = -0.2;
const NO_GAP = 0.03;
const WORD_GAP = 0.102;
const WIDEST_SPACE = 0.6;
const SHIFT = 0.25;

/** Marks that combine, and scripts that run from right to left. */
const NEEDS_SHAPING = /[\p{Mn}\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

const isLevel = ({ ink }: Glyph): boolean => ink.alongX > 0 && ink.alongY === 0;

/** How a glyph follows the one before it. */
function stepTo(glyph: Glyph, last: Glyph, em: number): { isSpaced: boolean; isApart: boolean } {
  const gap = (glyph.x - last.x - last.width) / em;
  const rise = Math.abs(glyph.y - last.y) / em;
  if (gap < BACKWARDS || rise > 1) return { isSpaced: false, isApart: true };
  const isSpaced = gap > (glyph.followsSpace ? NO_GAP : WORD_GAP);
  const isOddSpace = isSpaced && (gap <= WORD_GAP || gap > WIDEST_SPACE);
  return { isSpaced, isApart: isOddSpace || glyph.ink.section !== last.ink.section };
}

/** The text layer of a page of this size. Gives nothing unless all of it is level and runs from left to right. */
export function runsOf(glyphs: readonly Glyph[], page: { width: number; height: number }): Run[] | undefined {
  if (!glyphs.every(isLevel)) return undefined;
  const runs: Run[] = [];
  let last: Glyph | undefined;
  for (const glyph of glyphs) {
    const { text, x, y, width, size, ink } = glyph;
    if (x + width < 0 || x > page.width || y < 0 || y > page.height) continue;
    const open = runs.at(-1);
    const step = open && last && stepTo(glyph, last, open.size);
    if (open && step?.isSpaced) {
      const end = open.x + open.width;
      if (step.isApart) runs.push({ ...open, text: " ", x: end, width: x - end });
      else open.text += " ";
    }
    if (open && last && !step?.isApart && Math.abs(y - last.y) <= SHIFT * open.size) {
      open.text += text;
      open.width = x + width - open.x;
    } else {
      runs.push({ text, x, y, width, size, font: ink.font, angle: 0 });
    }
    last = glyph;
  }
  return runs.some(({ text }) => NEEDS_SHAPING.test(text)) ? undefined : runs;
}

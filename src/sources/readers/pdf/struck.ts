import type { Shown } from "./glyphs.ts";
import { type Run, roomOf } from "./lines.ts";
import type { Box } from "./shapes.ts";

/** In ems above the baseline. An underline is lower, and a table's rule or a fraction's bar stands clear of the letters. */
const THROUGH = { lowest: 0.15, highest: 0.5 };
/** In ems. A chart's grid line runs on past the label that it crosses. */
const OVERHANG = 0.7;
const USUAL_WIDTH = 500;

const crosses = ({ left, right, top, bottom }: Box, { x, y, width, size, angle }: Run): boolean => {
  const height = (y - (top + bottom) / 2) / size;
  return angle === 0 && height > THROUGH.lowest && height < THROUGH.highest && left < x + width && right > x;
};

/** A run's text without what the strokes cover. Positions are estimates, so a word goes or stays whole unless the case is clear. */
function uncovered({ text, x, width }: Run, strokes: readonly Box[], widths: ReadonlyMap<string, number>): string {
  const widthOf = (char: string): number => widths.get(char) ?? (char === " " ? USUAL_WIDTH / 2 : USUAL_WIDTH);
  const scale = width / [...text].reduce((sum, char) => sum + widthOf(char), 0);
  let end = x;
  return text.replace(/\s|\S+/gu, (word) => {
    const chars = [...word];
    const kept = chars.filter((char) => {
      const middle = end + (widthOf(char) * scale) / 2;
      end += widthOf(char) * scale;
      return !strokes.some(({ left, right }) => middle > left && middle < right);
    });
    // A tracked change sets the new word right against the old one.
    if (kept.length > 1 && kept.length < chars.length - 1) return kept.join("");
    return kept.length * 2 > chars.length ? word : /^\p{P}$/u.test(kept.join("")) ? kept.join("") : "";
  });
}

/** Each character's width, in thousandths of an em. */
function characterWidths(strings: readonly Shown[][]): Map<string, number> {
  const widths = new Map<string, number>();
  for (const entry of strings.flat()) {
    if (typeof entry !== "number" && entry.width) widths.set(entry.unicode, entry.width);
  }
  return widths;
}

/** A PDF has no struck-out style: it draws a line through the words. Those words are taken out. */
export function withoutStruck(runs: Run[], strokes: readonly Box[], strings: readonly Shown[][]): Run[] {
  const through = new Map<Run, Box[]>();
  for (const stroke of strokes) {
    const crossed = runs.filter((run) => crosses(stroke, run) && run.text.trim() !== "");
    const endsInText = (end: number): boolean =>
      crossed.some(({ x, width, size }) => end > x - OVERHANG * size && end < x + width + OVERHANG * size);
    if (!endsInText(stroke.left) || !endsInText(stroke.right)) continue;
    for (const run of crossed) through.set(run, [...(through.get(run) ?? []), stroke]);
  }
  if (through.size === 0) return runs;
  const widths = characterWidths(strings);
  return runs.map((run) => {
    const own = through.get(run);
    if (!own) return run;
    const text = uncovered(run, own, widths);
    return text.trim() === "" ? roomOf(run) : { ...run, text };
  });
}

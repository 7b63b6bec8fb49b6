import { inSuperscript, subscript, superscript } from "../../../text/raised.ts";
import type { Run } from "./lines.ts";
import type { Box } from "./shapes.ts";

// Distances are in ems.
const RAISED = 0.15;
const LOWERED = 0.08;
const TOUCHING = 0.15;
const BESIDE = 0.55;
const SMALLER = 0.9;
export const LONGEST_MARK = 12;

const ORDINAL = /^(?:st|nd|rd|th|er|re|e|ère|ème|nde?|o|º|ª)$/i;
const ENDS_IN_FIGURE = /\d[)%]*$/;
const ENDS_IN_YEAR = /(?<![\d.,])(?:19|20)\d\d$/;
/** Ten or one digit, which have powers, or a unit or a variable: m, km, x. */
const HAS_POWERS = /(?:^|[^\d.,\p{Sc}])(?:10|\d)$|(?<!\p{L})(?:\p{L}|[kcdmµμn]m|ft|in|yd|mi|sec)$/u;

type Level = "level" | "raised" | "lowered";
type Stretch = { run: Run; level: Level };

const gapBetween = (before: Run, run: Run): number => run.x - before.x - before.width;

/** Rewrites a row's raised and lowered runs, so that none of them joins a figure. `size` and `baseline` are the row's. */
export function withRaised(row: readonly Run[], size: number, baseline: number): Run[] {
  if (row.every(({ y }) => Math.abs(y - baseline) < LOWERED * size)) return [...row];
  const stretches = stretchesOf(row, size, baseline);
  const runs: Run[] = [];
  let before = "";
  let last: Run | undefined;
  for (const [at, { run, level }] of stretches.entries()) {
    const own = run.text.trim();
    const isBeside = last !== undefined && gapBetween(last, run) < BESIDE * Math.max(size, last.size);
    let { text } = run;
    if (level === "raised" && isNumerator(stretches, at)) text = ` ${own}`;
    else if (level === "raised") text = isBeside ? markAfter(before, run.text) : loneMark(before, run.text);
    else if (level === "lowered" && isBeside && !isDenominator(before, own)) text = subscript(run.text);
    runs.push({ ...run, text });
    if (own === "") continue;
    before = (last && gapBetween(last, run) < TOUCHING * size ? before : `${before} `).slice(-LONGEST_MARK) + own;
    last = run;
  }
  return runs;
}

/** A mark that is drawn in several runs becomes one. */
function stretchesOf(row: readonly Run[], size: number, baseline: number): Stretch[] {
  const stretches: Stretch[] = [];
  let last: Stretch | undefined;
  let base: Run | undefined;
  for (const run of row) {
    if (run.text.trim() === "") {
      stretches.push({ run, level: "level" });
      continue;
    }
    const gap = last ? gapBetween(last.run, run) : Infinity;
    const isBeside = base !== undefined && Math.abs(gap) < BESIDE * base.size;
    const level = base && isBeside ? levelBeside(base, run, gap) : levelInRow(run, size, baseline);
    if (last && last === stretches.at(-1) && level !== "level" && last.level === level && gap < TOUCHING * size) {
      last.run = { ...last.run, text: last.run.text + run.text, width: run.x + run.width - last.run.x };
      continue;
    }
    last = { run, level };
    stretches.push(last);
    if (level === "level") base = run;
    else if (!isBeside) base = undefined;
  }
  return stretches;
}

function levelBeside(base: Run, run: Run, gap: number): Level {
  const rise = (base.y - run.y) / base.size;
  if (run.text.trim().length > LONGEST_MARK) return "level";
  if (run.size < base.size * SMALLER) {
    if (rise > RAISED) return "raised";
    return rise < -LOWERED ? "lowered" : "level";
  }
  // A typewriter raises a mark without making it smaller.
  const touchesWord = gap < TOUCHING * base.size && /[\p{L}\d%]$/u.test(base.text);
  return touchesWord && rise > RAISED && run.size <= base.size ? "raised" : "level";
}

const levelInRow = (run: Run, size: number, baseline: number): Level =>
  run.size < size * SMALLER && run.y < baseline - size * RAISED ? "raised" : "level";

/** The 1 of ½, set as a raised digit, a slash and a small digit. */
function isNumerator(stretches: readonly Stretch[], at: number): boolean {
  const [own, ...rest] = stretches.slice(at, at + 4).filter(({ run }) => run.text.trim() !== "");
  const isSmall = ({ run }: Stretch): boolean => /\d/.test(run.text) && run.size * SMALLER < (own?.run.size ?? 0);
  const text = [own, ...rest].map((stretch) => stretch?.run.text.trim()).join("");
  return /^\d+[/⁄]\d/.test(text) && rest.some(isSmall);
}

const isDenominator = (before: string, text: string): boolean => /[/⁄]$/.test(before) || /^[/⁄]/.test(text);

/** A power stays on its base. A note's mark is set apart from the figure or the word that it follows. */
function markAfter(before: string, text: string): string {
  const mark = text.trim();
  const isAfterFigure = ENDS_IN_FIGURE.test(before);
  if (/^[-−–+]\d+(?:\.\d+)?$|^\d?[-−+]$/.test(mark)) return superscript(text);
  if (/^(?:\d+(?:\.\d+)?|[nxkt])$/.test(mark) && HAS_POWERS.test(before)) return superscript(text);
  if (!/[\p{L}\d]/u.test(mark)) return text;
  if (isAfterFigure && ORDINAL.test(mark.replaceAll(" ", ""))) return text.replace(/ (?=\S)/g, "");
  if (isAfterFigure && /^\d+[/⁄]\d+$/.test(mark)) return ` ${text}`;
  if (/^[([]/.test(mark)) return ` ${bracketedMark(before, text)}`;
  if (!isAfterFigure && /\p{L}{2}/u.test(mark)) return text;
  const space = isAfterFigure || /\p{L}$/u.test(before) ? " " : "";
  return space + superscript(text);
}

/** Brackets keep a mark apart by themselves, except that accounts would read (1) after an amount as another. */
function bracketedMark(before: string, text: string): string {
  // "2018 (1)" is known as a column's name.
  if (ENDS_IN_YEAR.test(before) && /^\(\d\)$/.test(text.trim())) return text;
  return ENDS_IN_FIGURE.test(before) && /^\s*\(\d/.test(text) ? (inSuperscript(text) ?? text) : text;
}

/** With nothing beside it, a raised run may be a cell in smaller type, so only a plain mark is rewritten. */
function loneMark(before: string, text: string): string {
  const mark = text.trim();
  if (/^\(\d\)$/.test(mark)) return bracketedMark(before, text);
  return /^[-−]?\d+$/.test(mark) ? superscript(text) : text;
}

/** A numerator over a bar over a denominator becomes "1/3", in the line that the bar stands in. */
export function withFractions(runs: Run[], strokes: readonly Box[]): Run[] {
  if (strokes.length === 0) return runs;
  const written = runs.filter(({ text }) => text.trim() !== "");
  const replaced = new Map<Run, Run[]>();
  for (const [at, above] of written.entries()) {
    const below = written[at + 1];
    if (!below || replaced.has(above) || !isStacked(above, below)) continue;
    const left = Math.min(above.x, below.x);
    const width = Math.max(above.width, below.width);
    const isBar = (bar: Box): boolean =>
      bar.top > above.y &&
      bar.bottom < below.y &&
      Math.abs(bar.left - left) + Math.abs(bar.right - left - width) < below.size;
    const isHost = (run: Run | undefined): boolean =>
      run !== undefined &&
      run.size > below.size * SMALLER &&
      run.y > above.y + RAISED * run.size &&
      run.y < below.y - LOWERED * run.size &&
      Math.max(left - run.x - run.width, run.x - left - width) < 2 * run.size;
    const host = [written[at - 1], written[at + 2]].find(isHost);
    if (!host || !strokes.some(isBar)) continue;
    replaced.set(above, [{ ...host, text: ` ${term(above)}/${term(below)}`, x: left, width }]);
    replaced.set(below, []);
  }
  return replaced.size > 0 ? runs.flatMap((run) => replaced.get(run) ?? [run]) : runs;
}

const isStacked = (above: Run, below: Run): boolean =>
  below.y - above.y > 0.6 * below.size &&
  below.y - above.y < 2 * below.size &&
  Math.abs(above.x + above.width / 2 - below.x - below.width / 2) < 0.3 * below.size;

const term = ({ text }: Run): string => (/[\s+−-]/.test(text.trim()) ? `(${text.trim()})` : text.trim());

import { LONGEST_MARK, withRaised } from "./raised.ts";

/** Text drawn in one go. Points from the page's top left corner; `y` is the baseline, and `angle` is in degrees. */
export type Run = {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  font: string;
  angle: number;
  /** It is a blank where words were taken out. */
  isRoom?: true;
};
/** What is left of a run that is taken out, so that its place in a sentence isn't read as a gap between cells. */
export const roomOf = (run: Run): Run => ({ ...run, text: " ", isRoom: true });
/** Text on one baseline with no wide gap in it: a line of a column, or a cell of a table. */
export type Cell = Span & {
  size: number;
  fonts: string[];
  /** Its stretches between narrower gaps, which in a crowded table are cells too. */
  pieces: Span[];
};
export type Span = { text: string; left: number; right: number };
/** `bottom` is the last baseline. It is below `y` in a table's row whose cells have several lines. */
export type Line = Omit<Cell, "pieces"> & {
  cells: Cell[];
  y: number;
  bottom: number;
  page: number;
  pageHeight: number;
};

// Distances are in ems.
const WORD_GAP = 0.15;
const PIECE_GAP = 0.55;
const CELL_GAP = 1.1;
const SAME_BASELINE = 0.55;

/** Keeps the order of drawing, which nearly always is the order of reading. */
export function linesOf(runs: Run[], page: number, pageHeight: number): Line[] {
  const rows: Run[][] = [];
  let anchor: Run | undefined;
  for (const run of upright(runs)) {
    const isBlank = run.text.trim() === "";
    const host = anchor && run.y < anchor.y - run.size ? hostOf(run, rows) : undefined;
    if (host) {
      host.splice(host.findLastIndex(({ x }) => x <= run.x) + 1, 0, run);
    } else if (anchor && Math.abs(run.y - anchor.y) <= SAME_BASELINE * Math.max(run.size, anchor.size)) {
      rows.at(-1)?.push(run);
      if (!isBlank && run.size > anchor.size && anchor.text.length < 4) anchor = run;
    } else if (!isBlank) {
      rows.push([run]);
      anchor = run;
    }
  }
  return rows.map((row) => {
    const y = commonest(row, (run) => run.y) ?? 0;
    return lineOf(cellsOf(row, y), { y, page, pageHeight });
  });
}

/** Browsers draw raised text, such as a footnote's mark, after all else. This finds the line that it was raised from. */
function hostOf(mark: Run, rows: readonly Run[][]): Run[] | undefined {
  if (mark.text.length > LONGEST_MARK || mark.text.trim() === "") return undefined;
  // Blanks are skipped, since the text layer gives them false widths.
  const isLevel = ({ text, y, size }: Run): boolean =>
    mark.size < size * 0.9 && Math.abs(y - mark.y) < SAME_BASELINE * size && text.trim() !== "";
  const startsBefore = (run: Run): boolean => isLevel(run) && mark.x > run.x - 3 * run.size;
  const endsAfter = (run: Run): boolean => isLevel(run) && mark.x < run.x + run.width + run.size;
  const beside = rows.find((row) => row.some((run) => startsBefore(run) && endsAfter(run)));
  // Or it stands alone in a cell, between two others.
  return beside ?? rows.find((row) => row.some(startsBefore) && row.some(endsAfter));
}

export function lineOf(cells: Cell[], { y, page, pageHeight }: Pick<Line, "y" | "page" | "pageHeight">): Line {
  return {
    text: cells.map((cell) => cell.text).join(" "),
    left: Math.min(...cells.map((cell) => cell.left)),
    right: Math.max(...cells.map((cell) => cell.right)),
    size: commonest(cells, (cell) => cell.size) ?? 0,
    fonts: cells.flatMap((cell) => cell.fonts),
    cells,
    y,
    bottom: y,
    page,
    pageHeight,
  };
}

export const overlaps = (a: Omit<Span, "text">, b: Omit<Span, "text">): boolean => a.left < b.right && a.right > b.left;

export const isBelow = (upper: Line, lower: Line): boolean => upper.page === lower.page && lower.y > upper.y;

/** The value that the most characters have. */
export function commonest<T extends { text: string }, V>(items: readonly T[], value: (item: T) => V): V | undefined {
  const [first] = items;
  if (!first) return undefined;
  if (items.every((item) => value(item) === value(first))) return value(first);
  const counts = new Map<V, number>();
  for (const item of items) counts.set(value(item), (counts.get(value(item)) ?? 0) + item.text.trim().length);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Turns a sideways page upright, and drops what lies across its text: watermarks and stamps in the margin. */
function upright(runs: Run[]): Run[] {
  const angle = commonest(runs, (run) => run.angle) ?? 0;
  const sin = Math.sin((angle * Math.PI) / 180);
  const cos = Math.cos((angle * Math.PI) / 180);
  const along = runs.filter((run) => run.text !== "" && Math.abs(run.angle - angle) <= 10);
  if (angle === 0) return along;
  return along.map((run) => ({ ...run, x: run.x * cos + run.y * sin, y: run.y * cos - run.x * sin }));
}

function cellsOf(row: Run[], baseline: number): Cell[] {
  const size = commonest(row, (run) => run.size) ?? 0;
  const groups: Run[][][] = [];
  let last: Run | undefined;
  let spaced = false;
  /** Where the text ends, with any words that were taken out right after it. */
  let end = -Infinity;
  for (const run of withRaised(row, size, baseline)) {
    if (run.isRoom) {
      if (run.x - end <= PIECE_GAP * size) end = Math.max(end, run.x + run.width);
      continue;
    }
    if (run.text.trim() === "") {
      spaced = true;
      continue;
    }
    const gap = last ? Math.max(run.x - last.x - last.width, last.x - run.x - run.width) : Infinity;
    const { text } = run;
    const followsOn = Math.abs(run.x - end) <= PIECE_GAP * size;
    if (!followsOn && gap > CELL_GAP * size) groups.push([]);
    if (!followsOn && gap > PIECE_GAP * size) groups.at(-1)?.push([]);
    groups
      .at(-1)
      ?.at(-1)
      ?.push({ ...run, text: spaced || gap > WORD_GAP * size ? ` ${text}` : text });
    last = run;
    end = run.x + run.width;
    spaced = false;
  }
  return groups.map((pieces) => {
    const group = pieces.flat();
    const { text, left, right } = spanOf(group);
    return {
      text,
      left,
      right,
      size: Math.round((commonest(group, (run) => run.size) ?? size) * 2) / 2,
      fonts: [...new Set(group.map((run) => run.font))],
      pieces: pieces.length === 1 ? [{ text, left, right }] : pieces.map(spanOf),
    };
  });
}

const spanOf = (runs: Run[]): Span => ({
  text: normalised(runs.map((run) => run.text).join("")),
  left: Math.min(...runs.map((run) => run.x)),
  right: Math.max(...runs.map((run) => run.x + run.width)),
});

/** Ligatures, Arabic glyph forms and radicals become letters, and an accent that TeX drew apart joins its letter. */
function normalised(text: string): string {
  return text
    .replace(/[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]+/g, (glyphs) => glyphs.normalize("NFKC"))
    .replace(/([¨ˆˇ˜˘˚]|´(?=[aeiouı]))(\p{L})/giu, (_, accent: string, letter: string) => {
      const mark = { ˆ: "\u0302", ˇ: "\u030c" }[accent] ?? accent.normalize("NFKD").trim();
      return letter.replace("ı", "i") + mark;
    })
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

export interface Point {
  /** Null where the cell failed, holds no number, or has another unit. It is then a gap, and never zero. */
  value: number | null;
  /** The cell's own words, or a dash. */
  text: string;
}

export interface Series {
  name: string;
  /** One for each category. */
  points: Point[];
}

/** A chart as every format draws it. All its series have one unit, and a share chart has one series, with no gap. */
export interface Chart {
  type: "bar" | "line" | "share";
  title: string;
  /** "£", "%" or "days", or nothing. */
  unit: string;
  /** What is measured, with its unit: "Revenue (£)". */
  measure: string;
  /** The heading of the column that names the rows. */
  categoryName: string;
  categories: string[];
  series: Series[];
  /** The text alternative. */
  description: string;
  /** The language whose notation its axis follows. */
  language: string | undefined;
  /** In pixels, where it is drawn for less than a page. */
  width?: number;
}

/** In pixels, of which an inch has 96: the width of the text on an A4 page. */
export const CHART_WIDTH = 600;

export const drawnWidth = ({ width = CHART_WIDTH }: Chart): number => width;

export const INK = "#1F1D1A";
export const MUTED = "#5F5A52";
export const GRID = "#DDD8CE";

/** No two are equally light, so that they stay apart in grey. */
const FILLS = ["#1F4E79", "#E8B04B", "#4E8F8B", "#D5E1EC", "#8C3B2E", "#A39E94"];
const STROKES = ["#1F4E79", "#B8741A", "#2F7470", "#8C3B2E", "#5F5A52", "#6B4C9A"];

export const MOST_SERIES = FILLS.length;

export const fillFor = (at: number): string => FILLS[at % FILLS.length] ?? INK;
export const strokeFor = (at: number): string => STROKES[at % STROKES.length] ?? INK;

export const valuesIn = (series: readonly Series[]): number[] =>
  series.flatMap(({ points }) => points.flatMap(({ value }) => value ?? []));

/** A guess that errs on the wide side, since the font is the reader's. */
export function textWidth(text: string, size: number): number {
  const wide = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}MW%@]/gu)?.length ?? 0;
  const narrow = text.match(/[ .,:;'()ijlt]/g)?.length ?? 0;
  return size * (0.62 * [...text].length + 0.4 * wide - 0.28 * narrow);
}

export const widest = (texts: readonly string[], size: number): number =>
  Math.max(0, ...texts.map((text) => textWidth(text, size)));

export const LABEL_SIZE = 12;

/** The room that the figures of an upright axis are expected to take. */
const AXIS_ROOM = 70;

/** Whether each point's figure has room above it, with so many side by side in a category. */
export function figuresFit(chart: Chart, abreast: number): boolean {
  const texts = chart.series.flatMap(({ points }) => points.map(({ text }) => text));
  const room = (drawnWidth(chart) - AXIS_ROOM) / chart.categories.length;
  return widest(texts, LABEL_SIZE) * abreast <= room * (abreast > 1 ? 0.8 : 0.95);
}

/** Bars stand upright where their names and figures fit side by side. Otherwise they lie, with a line for each. */
export function isUpright(chart: Chart): boolean {
  const room = (drawnWidth(chart) - AXIS_ROOM) / chart.categories.length;
  return widest(chart.categories, LABEL_SIZE) <= room - 4 && figuresFit(chart, chart.series.length);
}

/** The figures of several lines would run into each other. */
export const labelsItsLine = (chart: Chart): boolean => chart.series.length === 1 && figuresFit(chart, 1);

/** As a share of all values' range: a neighbour that is higher by more has its line run through a figure above the point. */
const STEEP = 0.06;

/** The side of a point on which its figure is clear of the line. */
export function figureSide(series: Series, at: number): "above" | "below" | "left" | "right" {
  const values = [0, ...valuesIn([series])];
  const range = Math.max(...values) - Math.min(...values) || 1;
  const own = series.points[at]?.value ?? 0;
  const riseTo = (place: number): number => ((series.points[place]?.value ?? own) - own) / range;
  const before = riseTo(at - 1);
  const after = riseTo(at + 1);
  if (before > STEEP && after < 0) return "right";
  if (after > STEEP && before < 0) return "left";
  const hasRoomBelow = Math.abs(own) / range > 2 * STEEP;
  return before + after > STEEP && hasRoomBelow ? "below" : "above";
}

/** A line with only "£" on it adds nothing to bars whose figures each have that. */
export const repeatsItsUnit = ({ type, measure, series }: Chart): boolean =>
  type === "bar" &&
  series.every(({ points }) => points.every((each) => each.value === null || each.text.includes(measure)));

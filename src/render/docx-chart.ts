import { type IParagraphOptions, LineRuleType, Paragraph, type ParagraphChild } from "docx";
import {
  type ChartBaseOptions,
  type ChartDataLabels,
  type ChartFont,
  type ChartLineDash,
  type ChartMarkerShape,
  ChartRun,
  type ChartRunOptions,
} from "docx/charts";
import type { Chart, Point, Series } from "./chart/chart.ts";
import {
  CHART_WIDTH,
  figureSide,
  fillFor,
  INK,
  isUpright,
  labelsItsLine,
  MUTED,
  repeatsItsUnit,
  strokeFor,
  valuesIn,
} from "./chart/chart.ts";
import { legible, type Piece, type Section } from "./layout.ts";

const TWIPS_PER_PIXEL = 15;
const HEIGHT = { usual: 320, most: 800 };
const DASHES: ChartLineDash[] = ["solid", "dash", "shortDot", "dashDot", "longDash", "longDashDotDot"];
const MARKERS: ChartMarkerShape[] = ["circle", "square", "triangle", "diamond", "plus", "star"];

const hex = (colour: string): string => colour.slice(1);
const LABEL_FONT: ChartFont = { size: 9, color: hex(INK) };
const AXIS_FONT: ChartFont = { size: 9, color: hex(MUTED), bold: false };

/** A fraction keeps the closing zeros that its cell has, as in £9.50. */
function decimalsIn({ value, text }: Point): number {
  const needed = value?.toLocaleString("en", { maximumFractionDigits: 10 }).split(".")[1]?.length ?? 0;
  const written = /[.,](\d+)\D*$/.exec(text)?.[1]?.length ?? 0;
  return needed > 0 ? Math.max(needed, written) : 0;
}

/** With enough decimals that no figure is rounded. A pie has no axis to name its unit on, so its labels name any unit. */
function plainFormat(chart: Chart, series: readonly Series[]): string {
  const decimals = Math.max(...series.flatMap(({ points }) => points.map(decimalsIn)));
  const digits = decimals > 0 ? `#,##0.${"0".repeat(decimals)}` : "#,##0";
  const unit = legible(chart.unit).replace(/["\\]/g, "");
  if (/^\p{Lu}*\p{Sc}$/u.test(unit)) return `"${unit}"${digits}`;
  if (unit === "%") return `${digits}"%"`;
  return unit && chart.type === "share" ? `${digits}" ${unit}"` : digits;
}

/** A label can break after a hyphen, and a loss would then read as a gain. */
function numberFormat(chart: Chart, series: readonly Series[]): string {
  const format = plainFormat(chart, series);
  return hasNegatives(chart) ? `${format};"−\u2060"${format}` : format;
}

const hasNegatives = ({ series }: Chart): boolean => valuesIn(series).some((value) => value < 0);

const hasLyingBars = (chart: Chart): boolean => chart.type === "bar" && (!isUpright(chart) || hasNegatives(chart));

function heightOf(chart: Chart): number {
  if (!hasLyingBars(chart)) return HEIGHT.usual;
  return Math.min(HEIGHT.most, 120 + chart.categories.length * (chart.series.length * 18 + 14));
}

const figurePlaces = ({ series }: Chart, figures: ChartDataLabels): ChartDataLabels[] =>
  series.flatMap((line) => line.points.map((_, at) => ({ ...figures, position: figureSide(line, at) })));

function chartOptions(chart: Chart, width: number): ChartRunOptions {
  const { type } = chart;
  const title = legible(chart.title);
  const measure = legible(chart.measure);
  const description = legible(chart.description);
  const categories = chart.categories.map(legible);
  const series = chart.series.map(({ name, points }) => ({
    name: legible(name),
    values: points.map(({ value }) => value),
  }));
  const figures = { value: true, numberFormat: numberFormat(chart, chart.series), font: LABEL_FONT };
  const titled = (text: string) => (text ? { text, font: { size: 11, bold: true, color: hex(INK) } } : undefined);
  const common: ChartBaseOptions & { categories: string[] } = {
    categories,
    title: titled(title),
    altText: { name: title || measure, title, description },
    transformation: { width, height: heightOf(chart) },
    chartArea: { border: "none" },
    legend: series.length > 1 && { position: "bottom", font: LABEL_FONT },
  };

  if (type === "share") {
    const colors = categories.map((_, at) => hex(fillFor(at)));
    return {
      ...common,
      type: "pie",
      series: series.map((each) => ({ ...each, colors })),
      dataLabels: { ...figures, category: true, position: "outsideEnd" },
    };
  }
  const values = valuesIn(chart.series);
  const labelsNameTheUnit = repeatsItsUnit(chart) && figures.numberFormat.includes(`"${measure}"`);
  const valueAxis = {
    title: measure && !labelsNameTheUnit ? { text: measure, font: AXIS_FONT } : undefined,
    font: AXIS_FONT,
    numberFormat: values.some((value) => Math.abs(value) >= 1000) ? "#,##0" : "General",
    minimum: hasNegatives(chart) ? undefined : 0,
  };
  if (type === "line")
    return {
      ...common,
      type,
      valueAxis,
      categoryAxis: { font: LABEL_FONT, crossesAt: "minimum" },
      emptyValues: "gap",
      dataLabels: labelsItsLine(chart) ? { ...figures, position: "above" } : undefined,
      series: series.map((each, at) => ({
        ...each,
        color: hex(strokeFor(at)),
        line: { width: 1.75, dash: DASHES[at] },
        pointLabels: labelsItsLine(chart) ? figurePlaces(chart, figures) : undefined,
        markers: { shape: MARKERS[at], size: 6 },
      })),
    };
  const lies = hasLyingBars(chart);
  // `docx` always sets the names at the zero line, where a negative bar would cover them. They then join the figures.
  const namesInLabels = hasNegatives(chart);
  return {
    ...common,
    type: lies ? "bar" : "column",
    // Lying bars have their figures at their ends, so their axis shows only its title.
    valueAxis: lies ? { ...valueAxis, gridlines: false, numberFormat: ";;;" } : valueAxis,
    categoryAxis: { font: LABEL_FONT, reverseOrder: lies, visible: !namesInLabels },
    emptyValues: "gap",
    gapWidth: 60,
    overlap: 0,
    series: series.map((each, at) => ({
      ...each,
      color: hex(fillFor(at)),
      dataLabels: {
        ...figures,
        numberFormat: numberFormat(chart, chart.series.slice(at, at + 1)),
        category: namesInLabels,
        position: "outsideEnd",
      },
    })),
  };
}

/** A native chart, with its data in a workbook of its own. `annotated` adds the title's footnote or comment, if it has one. */
export function chartParagraph(
  { chart, pieces: [title] }: Extract<Section, { kind: "chart" }>,
  twips: number,
  annotated: (piece: Piece, words: ChartRun[]) => ParagraphChild[],
  options: IParagraphOptions = {},
): Paragraph {
  // A footnote's mark needs room beside it.
  const width = Math.min(CHART_WIDTH, Math.floor(twips / TWIPS_PER_PIXEL)) - 20;
  const drawing = [new ChartRun(chartOptions(chart, width))];
  return new Paragraph({
    // A style with a fixed line height would cut the chart off.
    spacing: { line: 240, lineRule: LineRuleType.AUTO },
    ...options,
    children: title ? annotated(title, drawing) : drawing,
  });
}

import { type Content, html } from "../page/html.ts";
import { drawBars } from "./bars.ts";
import { type Chart, drawnWidth, fillFor, LABEL_SIZE, MUTED, repeatsItsUnit, textWidth } from "./chart.ts";
import { drawLines, lineSample } from "./lines.ts";
import { box, type Drawing, moved, type TextStyle, text, wrapped } from "./shapes.ts";
import { drawShares } from "./shares.ts";

// This file loads d3, so import it only where there is a chart.

const DRAW = { bar: drawBars, line: drawLines, share: drawShares };
const TITLE_SIZE = 15;
const LEGEND_ROW = 20;

export interface SvgOptions {
  /** False where the title is set above the picture, as text of the page. */
  withTitle?: boolean;
  fontFamily?: string;
}

function heading(chart: Chart, words: string, style: TextStyle): Drawing {
  const { size = LABEL_SIZE, bold } = style;
  const lines = wrapped(words, drawnWidth(chart) * (bold ? 0.95 : 1), size);
  const leading = size * 1.4;
  return {
    content: lines.map((line, at) => text(line, 0, leading * (at + 0.5), style)),
    height: lines.length * leading,
  };
}

function legend(chart: Chart): Drawing {
  const { type, series } = chart;
  if (series.length < 2) return { content: false, height: 0 };
  const sampleWidth = type === "line" ? 34 : 12;
  const content: Content[] = [];
  let x = 1;
  let row = 0;
  for (const [nth, { name }] of series.entries()) {
    const width = sampleWidth + 6 + textWidth(name, LABEL_SIZE);
    if (nth > 0 && x + width > drawnWidth(chart)) [x, row] = [1, row + 1];
    const sample = type === "line" ? lineSample(nth, sampleWidth) : box(0, -6, sampleWidth, 6, fillFor(nth));
    content.push(moved(x, LEGEND_ROW * (row + 0.6), [sample, text(name, sampleWidth + 6, 0)]));
    x += width + 16;
  }
  return { content, height: LEGEND_ROW * (row + 1) + 2 };
}

/** A standalone SVG for a white page. It has no CSS, script or link, and its words are escaped text. */
export function chartSvg(chart: Chart, options: SvgOptions = {}): string {
  const { withTitle = true, fontFamily = "Helvetica, Arial, sans-serif" } = options;
  const parts = [
    heading(chart, withTitle ? chart.title : "", { size: TITLE_SIZE, bold: true }),
    heading(chart, repeatsItsUnit(chart) ? "" : chart.measure, { fill: MUTED }),
    legend(chart),
    DRAW[chart.type](chart),
  ];
  const topOf = (at: number): number => parts.slice(0, at).reduce((sum, { height }) => sum + height, 0);
  const height = Math.ceil(topOf(parts.length)) + 4;
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${drawnWidth(chart)}" height="${height}" viewBox="0 0 ${drawnWidth(chart)} ${height}" role="img" aria-label="${chart.description}" font-family="${fontFamily}">
    <desc>${chart.description}</desc>
    ${parts.map(({ content }, at) => moved(0, topOf(at), content))}
  </svg>`.markup;
}

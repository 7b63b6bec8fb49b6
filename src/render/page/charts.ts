import type { Article } from "../article.ts";
import type { Chart } from "../chart/chart.ts";

const PHONE_WIDTH = 300;

/** Gives a chart as SVG, once wide and once for a phone. It has no title, which a page sets as a sentence that can be chosen. */
export type DrawChart = (chart: Chart) => string;

/** Loads the drawing code only for an article that has a chart. */
export async function chartDrawerFor(article: Article): Promise<DrawChart> {
  if (!article.some(({ chart }) => chart)) return () => "";
  const { chartSvg } = await import("../chart/svg.ts");
  const draw = (chart: Chart): string => chartSvg(chart, { withTitle: false });
  // The desk parses this as XML. The style sheet shows the one that fits.
  return (chart) =>
    `<div xmlns="http://www.w3.org/1999/xhtml">${draw(chart)}${draw({ ...chart, width: PHONE_WIDTH })}</div>`;
}

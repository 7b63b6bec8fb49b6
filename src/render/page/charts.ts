import type { Article } from "../article.ts";
import type { Chart } from "../chart/chart.ts";

/** Gives a chart's SVG without its title, which a page sets as a sentence that can be chosen. */
export type DrawChart = (chart: Chart) => string;

/** Loads the drawing code only for an article that has a chart. */
export async function chartDrawerFor(article: Article): Promise<DrawChart> {
  if (!article.some(({ chart }) => chart)) return () => "";
  const { chartSvg } = await import("../chart/svg.ts");
  return (chart) => chartSvg(chart, { withTitle: false });
}

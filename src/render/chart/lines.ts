import { line, symbol, symbolCircle, symbolDiamond, symbolSquare, symbolsFill, symbolTriangle } from "d3-shape";
import { type Html, html } from "../page/html.ts";
import { uprightFrame } from "./axes.ts";
import { type Chart, figureSide, labelsItsLine, type Point, strokeFor } from "./chart.ts";
import { type Drawing, moved, text } from "./shapes.ts";

// Each line has its own dashes and markers, so that colour isn't needed to tell them apart.
const DASHES = ["none", "7 4", "2 3", "9 3 2 3", "13 4", "9 3 2 3 2 3"];
const MARKERS = [...new Set([symbolCircle, symbolSquare, symbolTriangle, symbolDiamond, ...symbolsFill])];

const marker = (nth: number, x: number, y: number): Html =>
  moved(x, y, html`<path d="${symbol(MARKERS[nth], 40)()}" fill="${strokeFor(nth)}"/>`);

const stroke = (nth: number, path: string | null): Html =>
  html`<path d="${path}" fill="none" stroke="${strokeFor(nth)}" stroke-width="2" stroke-dasharray="${DASHES[nth]}"/>`;

/** A piece of a series' line, for the legend. */
export const lineSample = (nth: number, width: number): Html[] => [
  stroke(nth, `M0,0H${width}`),
  marker(nth, width / 2, 0),
];

const SIDES = {
  above: { right: 0, down: -14, anchor: "middle" },
  below: { right: 0, down: 15, anchor: "middle" },
  left: { right: -3, down: -11, anchor: "end" },
  right: { right: 3, down: -11, anchor: "start" },
} as const;

export function drawLines(chart: Chart): Drawing {
  const { axes, height, x, y } = uprightFrame(chart);
  const path = line<Point>()
    .defined(({ value }) => value !== null)
    .x((_, at) => x(at))
    .y(({ value }) => y(value ?? 0));
  const hasFigures = labelsItsLine(chart);
  const lines = chart.series.map((series, nth) => [
    stroke(nth, path(series.points)),
    series.points.map(({ value, text: figure }, at) => {
      if (value === null) return false;
      const { right, down, anchor } = SIDES[figureSide(series, at)];
      return [marker(nth, x(at), y(value)), hasFigures && text(figure, x(at) + right, y(value) + down, { anchor })];
    }),
  ]);
  return { content: [axes, lines], height };
}

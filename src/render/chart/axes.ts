import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { Content } from "../page/html.ts";
import { type Chart, drawnWidth, GRID, LABEL_SIZE, MUTED, valuesIn, widest } from "./chart.ts";
import { LINE_HEIGHT, rule, text, wrapped } from "./shapes.ts";

const TICKS = 5;
const PLOT = { top: 20, height: 210 };
const LONGEST_NAME = 110;

/** It always holds zero, so that no difference looks larger than it is. */
export function valueScale({ series }: Chart): ScaleLinear<number, number> {
  const values = valuesIn(series);
  const least = Math.min(0, ...values);
  const most = Math.max(0, ...values);
  return scaleLinear().domain([least, least === most ? 1 : most]);
}

/** What upright bars and lines are drawn on. */
export interface Frame {
  axes: Content;
  height: number;
  /** The width of one category. */
  step: number;
  /** The middle of a category. */
  x(category: number): number;
  y(value: number): number;
}

export function uprightFrame(chart: Chart): Frame {
  const y = valueScale(chart)
    .nice(TICKS)
    .range([PLOT.top + PLOT.height, PLOT.top]);
  const isWhole = valuesIn(chart.series).every(Number.isInteger);
  const ticks = y.ticks(TICKS).filter((tick) => !isWhole || Number.isInteger(tick));
  const figures = ticks.map((tick) => tick.toLocaleString(chart.language || "en", { maximumSignificantDigits: 15 }));
  const left = widest(figures, LABEL_SIZE) + 10;
  const step = (drawnWidth(chart) - left) / chart.categories.length;
  const x = (category: number): number => left + step * (category + 0.5);

  // Where the names have no room, only every second or third is written.
  const words = chart.categories.flatMap((name) => name.split(" "));
  const every = Math.max(1, Math.ceil((Math.min(widest(words, LABEL_SIZE), LONGEST_NAME) + 4) / step));
  const names = chart.categories.map((name, at) => {
    const isNamed = at % every === 0 && x(at) + (step * every) / 2 <= drawnWidth(chart) + 1;
    return isNamed ? wrapped(name, step * every - 3) : [];
  });
  const namesTop = PLOT.top + PLOT.height + (ticks.some((tick) => tick < 0) ? 28 : 14);
  const axes = [
    ticks.map((tick, at) => [
      rule(left, y(tick), drawnWidth(chart), y(tick), tick === 0 ? MUTED : GRID),
      text(figures[at] ?? "", left - 8, y(tick), { anchor: "end", fill: MUTED }),
    ]),
    names.map((lines, at) =>
      lines.map((line, nth) => text(line, x(at), namesTop + nth * LINE_HEIGHT, { anchor: "middle" })),
    ),
  ];
  const height = namesTop + Math.max(...names.map(({ length }) => length)) * LINE_HEIGHT;
  return { axes, height, step, x, y };
}

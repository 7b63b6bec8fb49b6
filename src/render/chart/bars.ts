import { uprightFrame, valueScale } from "./axes.ts";
import { type Chart, drawnWidth, fillFor, isUpright, LABEL_SIZE, MUTED, widest } from "./chart.ts";
import { box, type Drawing, LINE_HEIGHT, rule, text, textLines, wrapped } from "./shapes.ts";

const WIDEST_BAR = 72;
const LYING_BAR = 18;
/** As a share of the width. */
const WIDEST_NAME = 1 / 3;

function uprightBars(chart: Chart): Drawing {
  const { axes, height, step, x, y } = uprightFrame(chart);
  const count = chart.series.length;
  const width = Math.min(WIDEST_BAR, (step * (count > 1 ? 0.8 : 0.62)) / count);
  const bars = chart.series.map(({ points }, nth) =>
    points.map(({ value, text: figure }, at) => {
      const left = x(at) + width * (nth - count / 2);
      const end = y(value ?? 0);
      return [
        value !== null && box(left, y(0), left + width, end, fillFor(nth)),
        text(figure, left + width / 2, end + ((value ?? 0) < 0 ? 10 : -9), { anchor: "middle" }),
      ];
    }),
  );
  return { content: [axes, bars], height };
}

/** Each has its figure at its end, so they need no axis. */
function lyingBars(chart: Chart): Drawing {
  const names = chart.categories.map((name) => wrapped(name, drawnWidth(chart) * WIDEST_NAME));
  const left = widest(names.flat(), LABEL_SIZE) + 10;
  const figures = chart.series.flatMap(({ points }) => points.map((point) => point.text));
  const x = valueScale(chart).range([left, drawnWidth(chart) - widest(figures, LABEL_SIZE) - 12]);
  const thickness = chart.series.length * LYING_BAR;
  const step = Math.max(thickness, ...names.map(({ length }) => length * LINE_HEIGHT)) + 9;
  const rows = names.map((lines, at) => {
    const middle = 6 + step * (at + 0.5);
    const bars = chart.series.map(({ points }, nth) => {
      const { value = null, text: figure = "" } = points[at] ?? {};
      const top = middle - thickness / 2 + nth * LYING_BAR;
      return [
        value !== null && box(x(0), top, x(value), top + LYING_BAR, fillFor(nth)),
        text(figure, x(Math.max(0, value ?? 0)) + 6, top + LYING_BAR / 2),
      ];
    });
    return [textLines(lines, left - 8, middle, { anchor: "end" }), bars];
  });
  const height = 6 + step * names.length;
  return { content: [rows, rule(x(0), 6, x(0), height, MUTED)], height };
}

export const drawBars = (chart: Chart): Drawing => (isUpright(chart) ? uprightBars(chart) : lyingBars(chart));

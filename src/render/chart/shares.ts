import { arc, pie } from "d3-shape";
import { html } from "../page/html.ts";
import { type Chart, drawnWidth, fillFor, MUTED, valuesIn } from "./chart.ts";
import { type Drawing, LINE_HEIGHT, moved, rounded, textLines, wrapped } from "./shapes.ts";

/** From the circle to its labels. */
const GAP = 28;

interface Label {
  lines: string[];
  angle: number;
  /** -1 on the left of the circle, and 1 on its right. */
  side: number;
  y: number;
}

const halfHeight = ({ lines }: Label): number => (lines.length * LINE_HEIGHT) / 2 + 3;

/** Moves each label down until it is clear of the one above. */
function spaced(labels: readonly Label[]): Label[] {
  let free = Number.NEGATIVE_INFINITY;
  return labels
    .toSorted((a, b) => a.y - b.y)
    .map((label) => {
      const y = Math.max(label.y, free + halfHeight(label));
      free = y + halfHeight(label);
      return { ...label, y };
    });
}

/** Each slice is named beside it, with its cell's figure. No percentage is worked out, since none was checked. */
export function drawShares(chart: Chart): Drawing {
  const radius = drawnWidth(chart) / 6;
  const labelsAt = radius + GAP;
  const slices = pie<number>().sortValues(null)(valuesIn(chart.series));
  const wanted = slices.map(({ startAngle, endAngle }, at): Label => {
    const angle = (startAngle + endAngle) / 2;
    const name = wrapped(chart.categories[at] ?? "", drawnWidth(chart) / 2 - labelsAt - 6);
    const lines = [...name, chart.series[0]?.points[at]?.text ?? ""];
    return { lines, angle, side: angle > Math.PI ? -1 : 1, y: -Math.cos(angle) * (radius + 12) };
  });
  const labels = [-1, 1].flatMap((side) => spaced(wanted.filter((label) => label.side === side)));
  const top = Math.min(-radius, ...labels.map((label) => label.y - halfHeight(label))) - 6;
  const bottom = Math.max(radius, ...labels.map((label) => label.y + halfHeight(label)));

  const shapes = slices.map(({ startAngle, endAngle }, at) => {
    const path = arc()({ startAngle, endAngle, innerRadius: 0, outerRadius: radius });
    return html`<path d="${path}" fill="${fillFor(at)}" stroke="#FFFFFF" stroke-width="1.5"/>`;
  });
  const names = labels.map(({ lines, angle, side, y }) => {
    const out = (distance: number): number[] => [Math.sin(angle) * distance, -Math.cos(angle) * distance];
    const points = [...out(radius), ...out(radius + 12), side * (labelsAt - 4), y].map(rounded).join(" ");
    return [
      html`<polyline points="${points}" fill="none" stroke="${MUTED}" stroke-width="0.75"/>`,
      textLines(lines, side * labelsAt, y, { anchor: side > 0 ? "start" : "end" }),
    ];
  });
  return { content: moved(drawnWidth(chart) / 2, -top, [shapes, names]), height: bottom - top };
}

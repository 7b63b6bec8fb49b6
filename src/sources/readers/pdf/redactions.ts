import { LEFT_OUT } from "../plain.ts";
import { neighboursOf, withWordsFor } from "./beside.ts";
import type { Paint } from "./drawing.ts";
import type { Run } from "./lines.ts";
import { type Box, heightOf, isInBox, widthOf } from "./shapes.ts";
import { isDark } from "./visibility.ts";

/** In ems. */
const HEIGHT = { least: 0.7, most: 1.8 };
/** Several words, or the name of a field. The bar of a chart has only a name and a figure beside it. */
const WORDS = /\p{L} \p{L}|\p{L}:\s*$/u;

/** The dark bars that could stand for a word. A narrower one is a bullet or a chart's key. */
export const darkBarsIn = (paints: readonly Paint[]): Box[] =>
  paints
    .filter(({ colour, box }) => colour !== undefined && isDark(colour) && widthOf(box) > 1.2 * heightOf(box))
    .map(({ box }) => box);

/** A redaction that was applied leaves a bar with no text under it. That gets the same sign as one that hides text. */
export function withRedactions(printed: Run[], bars: readonly Box[]): Run[] {
  // Light text on a dark ground heads a table, and the bar beside it is an empty cell.
  const isOnBar = ({ x, y, width, size }: Run): boolean =>
    bars.some((bar) => isInBox(bar, x + width / 2, y - size / 3));
  let runs = printed;
  for (const bar of bars) {
    const neighbours = neighboursOf(bar, runs);
    const isInSentence = [neighbours.before, neighbours.after].some((run) => {
      if (!run || !WORDS.test(run.text) || isOnBar(run)) return false;
      return heightOf(bar) > HEIGHT.least * run.size && heightOf(bar) < HEIGHT.most * run.size;
    });
    if (isInSentence && neighbours.inside.length === 0) runs = withWordsFor(bar, LEFT_OUT, neighbours, runs);
  }
  return runs;
}

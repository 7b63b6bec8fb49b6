import { MIDDLE } from "./glyphs.ts";
import type { Run } from "./lines.ts";
import type { Box } from "./shapes.ts";

/** The text on a shape's line: the runs just before and just after it, and those that reach into it. */
export type Neighbours = { before: Run | undefined; after: Run | undefined; inside: Run[] };

// Distances are in ems.
const NEAR = 1.5;
const OVERLAP = 0.25;

export function neighboursOf({ left, right, top, bottom }: Box, runs: readonly Run[]): Neighbours {
  const level = runs
    .filter(({ y, size, angle, text }) => {
      const middle = y - MIDDLE * size;
      return middle > top && middle < bottom && angle === 0 && text.trim() !== "";
    })
    .sort((a, b) => a.x - b.x);
  const isNear = (gap: number, { size }: Run): boolean => gap > -OVERLAP * size && gap < NEAR * size;
  return {
    before: level.findLast((run) => isNear(left - run.x - run.width, run)),
    after: level.find((run) => isNear(run.x - right, run)),
    inside: level.filter(({ x, width, size }) => Math.min(right, x + width) - Math.max(left, x) > OVERLAP * size),
  };
}

/** Sets the words that a shape stands for into its line. */
export function withWordsFor(box: Box, text: string, { before, after }: Neighbours, runs: readonly Run[]): Run[] {
  const neighbour = after ?? before;
  if (!neighbour) return [...runs];
  const own = { ...neighbour, text, x: box.left, width: box.right - box.left };
  return runs.toSpliced(runs.indexOf(neighbour) + (after ? 0 : 1), 0, own);
}

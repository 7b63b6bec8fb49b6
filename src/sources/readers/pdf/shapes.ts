/** Points from the page's top left corner. */
export type Box = { left: number; right: number; top: number; bottom: number };
export type Point = [x: number, y: number];
/** The closed figures of a path. With `isEvenOdd`, a figure inside another is a hole, whichever way it runs. */
export type Outline = { rings: Point[][]; isEvenOdd: boolean };

/** PDF.js's codes for the steps of a path, which it doesn't export. */
const STEP = { move: 0, line: 1, curve: 2, quadraticCurve: 3 };

export function pointAfter(matrix: ArrayLike<number>, x = 0, y = 0): Point {
  return [
    (matrix[0] ?? 1) * x + (matrix[2] ?? 0) * y + (matrix[4] ?? 0),
    (matrix[1] ?? 0) * x + (matrix[3] ?? 1) * y + (matrix[5] ?? 0),
  ];
}

/** The box round a rectangle, given by two opposite corners, after a transform. */
export function boxAfter(matrix: ArrayLike<number>, corners: ArrayLike<number>): Box {
  const [ax, ay] = pointAfter(matrix, corners[0], corners[1]);
  const [bx, by] = pointAfter(matrix, corners[2], corners[1]);
  const [cx, cy] = pointAfter(matrix, corners[2], corners[3]);
  const [dx, dy] = pointAfter(matrix, corners[0], corners[3]);
  return {
    left: Math.min(ax, bx, cx, dx),
    right: Math.max(ax, bx, cx, dx),
    top: Math.min(ay, by, cy, dy),
    bottom: Math.max(ay, by, cy, dy),
  };
}

export const intersection = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  right: Math.min(a.right, b.right),
  top: Math.max(a.top, b.top),
  bottom: Math.min(a.bottom, b.bottom),
});

export const areaOf = ({ left, right, top, bottom }: Box): number =>
  Math.max(0, right - left) * Math.max(0, bottom - top);

export const widthOf = ({ left, right }: Box): number => right - left;
export const heightOf = ({ top, bottom }: Box): number => bottom - top;

export function areaOfRing(ring: readonly Point[]): number {
  let twice = 0;
  let from = ring.at(-1) ?? [0, 0];
  for (const to of ring) {
    twice += from[0] * to[1] - to[0] * from[1];
    from = to;
  }
  return Math.abs(twice) / 2;
}

export const isInBox = ({ left, right, top, bottom }: Box, x: number, y: number): boolean =>
  x >= left && x <= right && y >= top && y <= bottom;

/** A curve is followed along its control points, which is close enough for a rounded corner. */
export function ringsOf(path: ArrayLike<number>, matrix: ArrayLike<number>): Point[][] {
  const rings: Point[][] = [];
  for (let at = 0; at < path.length; ) {
    const step = path[at++];
    if (step === STEP.move) rings.push([]);
    for (let points = pointsIn(step); points > 0; points--)
      rings.at(-1)?.push(pointAfter(matrix, path[at++], path[at++]));
  }
  return rings;
}

function pointsIn(step: number | undefined): number {
  if (step === STEP.move || step === STEP.line) return 1;
  if (step === STEP.quadraticCurve) return 2;
  return step === STEP.curve ? 3 : 0;
}

export function isInOutline({ rings, isEvenOdd }: Outline, x: number, y: number): boolean {
  let winding = 0;
  for (const ring of rings) {
    let from = ring.at(-1) ?? [0, 0];
    for (const to of ring) {
      const isCrossing = from[1] <= y !== to[1] <= y;
      if (isCrossing && from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1]) > x)
        winding += to[1] > from[1] ? 1 : -1;
      from = to;
    }
  }
  return isEvenOdd ? winding % 2 !== 0 : winding !== 0;
}

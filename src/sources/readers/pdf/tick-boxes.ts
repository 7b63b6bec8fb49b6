import { boxOf } from "../../../text/boxes.ts";
import { neighboursOf, withWordsFor } from "./beside.ts";
import type { SmallShape } from "./drawing.ts";
import type { Run } from "./lines.ts";
import { areaOf, areaOfRing, type Box, heightOf, intersection, isInBox, widthOf } from "./shapes.ts";
import { PAPER } from "./visibility.ts";

/** A `solid` one is a bullet or a chart's key, unless there are empty ones like it. */
type State = "ticked" | "empty" | "solid" | "unclear";
/** A small square or circle, which may be a check box or a radio button. */
export type Frame = { box: Box; state: State };

/** In points. */
const SMALLEST = 5;
const MARGIN = 0.5;
/** In ems. A bullet is smaller. */
const SIDE = { least: 0.55, most: 2 };
/** Two lengths within this ratio are the same. */
const ALIKE = 0.85;
/** The share of its box that a circle fills, or a little less. A triangle or a tick fills half at most. */
const ROUND = 0.72;
/** More on a page are a map, or letters that were turned into outlines. */
const MOST_SHAPES = 2000;
const TYPED_TICK = /^\s*[xX×✓✔✗✘✕]\s*$/;

const isAlike = (a: number, b: number): boolean => Math.min(a, b) >= ALIKE * Math.max(a, b);

const holdsMiddleOf = (box: Box, other: Box): boolean =>
  isInBox(box, (other.left + other.right) / 2, (other.top + other.bottom) / 2);

const isWellInside = (box: Box, frame: Box): boolean =>
  Math.min(box.left - frame.left, frame.right - box.right, box.top - frame.top, frame.bottom - box.bottom) > MARGIN;

const isSquareOrRound = ({ box, rings }: SmallShape): boolean =>
  isAlike(widthOf(box), heightOf(box)) && rings.some((ring) => areaOfRing(ring) > ROUND * areaOf(box));

const isVisible = (colour: number | undefined): boolean => colour !== undefined && colour !== PAPER;

/** An outline may also be drawn as a filled figure with a hole nearly as large. */
const isHollow = ({ box, rings }: SmallShape): boolean =>
  rings.filter((ring) => areaOfRing(ring) > areaOf(box) / 2).length > 1;

/** A tick, a cross or a dot. A dash says "partly", and more than that is an icon. */
function isTick(marks: readonly SmallShape[], frame: Box): boolean {
  const isLarge = ({ box }: SmallShape): boolean => Math.min(widthOf(box), heightOf(box)) > widthOf(frame) / 5;
  const isStrokeOrDot = (mark: SmallShape): boolean => mark.fill === undefined || mark.rings.length === 1;
  return marks.length <= 2 && marks.every((mark) => isLarge(mark) && isStrokeOrDot(mark));
}

/** `shapes` are all that is drawn at the frame, in order. */
function stateOf(frame: Box, shapes: readonly SmallShape[]): State | undefined {
  const layers = shapes.filter((shape) => isSquareOrRound(shape) && isAlike(widthOf(shape.box), widthOf(frame)));
  const ground = layers.findLast((layer) => layer.fill !== undefined && !isHollow(layer))?.fill ?? PAPER;
  const hasOutline = layers.some((layer) => isVisible(layer.stroke) || (isHollow(layer) && isVisible(layer.fill)));
  if (!hasOutline && ground === PAPER) return undefined;
  const others = shapes.filter((shape) => !layers.includes(shape) && (shape.stroke ?? shape.fill) !== ground);
  // The shading of a table's cell meets other shapes at its edges. A tick may run over an outline.
  const marks = hasOutline ? others : others.filter(({ box }) => isWellInside(box, frame));
  if (marks.length === 0) return ground === PAPER ? "empty" : "solid";
  // A blank middle on a filled ground is either a thick outline or a radio button's dot.
  const isBlankMiddle = marks.some((mark) => isSquareOrRound(mark) && mark.fill === PAPER);
  return isTick(marks, frame) && !isBlankMiddle ? "ticked" : "unclear";
}

export function framesIn(shapes: readonly SmallShape[]): Frame[] {
  if (shapes.length > MOST_SHAPES) return [];
  const candidates = shapes.filter((shape) => widthOf(shape.box) >= SMALLEST && isSquareOrRound(shape));
  const frames: Frame[] = [];
  for (const { box } of candidates.sort((a, b) => areaOf(b.box) - areaOf(a.box))) {
    if (frames.some((frame) => holdsMiddleOf(frame.box, box))) continue;
    const own = shapes.filter((shape) => holdsMiddleOf(box, shape.box));
    const state = stateOf(box, own);
    if (state) frames.push({ box, state });
  }
  return frames;
}

/** Writes out the boxes that are drawn beside labels. Where one of the form's `fields` lies, its value tells instead. */
export function withTickBoxes(
  printed: Run[],
  frames: readonly Frame[],
  fields: readonly Box[],
): { runs: Run[]; hasUnclearBox: boolean } {
  const drawn = frames.filter(({ box }) => !fields.some((field) => areaOf(intersection(field, box)) > 0));
  let runs = printed;
  let hasUnclearBox = false;
  for (const { box, state } of drawn) {
    const neighbours = neighboursOf(box, printed);
    const { before, after, inside } = neighbours;
    const label = after ?? before;
    if (state === "solid" || !inside.every(({ text }) => TYPED_TICK.test(text))) continue;
    if (!label) {
      // It may stand alone in a table's cell.
      hasUnclearBox ||= state === "ticked";
      continue;
    }
    if (widthOf(box) < SIDE.least * label.size || widthOf(box) > SIDE.most * label.size) continue;
    const hasSolidTwin = drawn.some((other) => other.state === "solid" && isAlike(widthOf(other.box), widthOf(box)));
    if (state === "unclear" || (state === "empty" && hasSolidTwin)) {
      hasUnclearBox = true;
      continue;
    }
    const others = runs.filter((run) => !inside.includes(run));
    runs = withWordsFor(box, boxOf(state === "ticked" || inside.length > 0), neighbours, others);
  }
  return { runs, hasUnclearBox };
}

import type { Block } from "../assemble.ts";
import { plainText } from "../plain.ts";

/** In points, from the top left corner of a slide. */
export type Box = { x: number; y: number; width: number; height: number };
export interface Shape {
  blocks: Block[];
  box?: Box | undefined;
  /** Shapes with the same look have type of the same size and weight. */
  look?: string;
  /** It is turned about its box's corner, and so covers another area. */
  isTurned?: boolean;
}

type Placed = { blocks: Block[]; box: Box; look: string; text: string };
type Axis = "x" | "y";
/** Shapes that a clear strip divides from the others, and the width of the strip before them. */
type Band = { shapes: Placed[]; gap: number };

/** Text doesn't fill its box, so boxes may overlap by this share of their size, up to some points. */
const MARGIN_SHARE = 0.25;
const WIDEST_MARGIN = 18;
/** A slide with more is a map or a diagram, and is read line by line. */
const MOST_SHAPES = 300;
const LONGEST_LABEL = 40;
const MOST_LETTERS_IN_A_VALUE = 8;

/** The blocks of a slide as a person reads them: row by row or column by column, whichever keeps a label by its value. */
export function inReadingOrder(shapes: readonly Shape[]): Block[] {
  const placed: Placed[] = [];
  const [unplaced, last]: [Block[][], Block[][]] = [[], []];
  for (const { blocks, box, look = "" } of shapes) {
    const text = plainText(
      blocks.flatMap(({ kind, aside, text }) => (aside || kind === "heading" ? [] : text)).join(" "),
    );
    if (!text) last.push(blocks);
    else if (box) placed.push({ blocks, box, look, text });
    else unplaced.push(blocks);
  }
  const facing = isRightToLeft(placed) ? placed.map(mirrored) : placed;
  const ordered = facing.length > MOST_SHAPES ? facing.toSorted(byCorner) : arranged(facing);
  return [...unplaced, ...ordered.map(({ blocks }) => blocks), ...last].flat();
}

function isRightToLeft(shapes: readonly Placed[]): boolean {
  const letters = shapes.map(({ text }) => text.replace(/\P{L}/gu, "")).join("");
  return letters.replace(/[\p{Script=Arabic}\p{Script=Hebrew}]/gu, "").length < letters.length / 2;
}

const mirrored = (shape: Placed): Placed => ({ ...shape, box: { ...shape.box, x: -shape.box.x - shape.box.width } });

const byCorner = (a: Placed, b: Placed): number => a.box.y - b.box.y || a.box.x - b.box.x;

function arranged(shapes: Placed[]): Placed[] {
  if (shapes.length < 2) return shapes;
  const rows = bandsAlong("y", shapes);
  const columns = bandsAlong("x", shapes);
  if (rows.length > 1 && columns.length > 1)
    return (isReadByRows(rows, columns) ? rows : columns).flatMap((band) => arranged(band.shapes));
  if (rows.length > 1) return withGridsWhole(rows, "x").flatMap(arranged);
  if (columns.length > 1) return withGridsWhole(columns, "y").flatMap(arranged);
  // Nothing divides them, so the largest lies under or around the others.
  const area = ({ box }: Placed): number => box.width * box.height;
  const largest = shapes.reduce((a, b) => (area(b) > area(a) ? b : a));
  const others = arranged(shapes.filter((shape) => shape !== largest));
  const isFirst = others.some((other) => byCorner(largest, other) <= 0);
  return isFirst ? [largest, ...others] : [...others, largest];
}

function bandsAlong(axis: Axis, shapes: readonly Placed[]): Band[] {
  const spans = shapes.map((shape) => {
    const size = axis === "x" ? shape.box.width : shape.box.height;
    const margin = Math.min(size * MARGIN_SHARE, WIDEST_MARGIN);
    return { shape, from: shape.box[axis] + margin, to: shape.box[axis] + size - margin };
  });
  const bands: Band[] = [];
  let end = -Infinity;
  for (const { shape, from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    if (from >= end) bands.push({ shapes: [], gap: bands.length > 0 ? from - end : 0 });
    bands.at(-1)?.shapes.push(shape);
    end = Math.max(end, to);
  }
  return bands;
}

/** Joins neighbouring bands that are divided alike, such as a row of labels and the row of values under it. */
function withGridsWhole(bands: readonly Band[], across: Axis): Placed[][] {
  const divisions = (shapes: readonly Placed[]): number => bandsAlong(across, shapes).length;
  const groups: Placed[][] = [];
  for (const { shapes } of bands) {
    const previous = groups.at(-1) ?? [];
    const counts = [divisions(previous), divisions(shapes)];
    const isAlike = Math.min(...counts) > 1 && divisions([...previous, ...shapes]) === Math.max(...counts);
    if (isAlike) previous.push(...shapes);
    else groups.push([...shapes]);
  }
  return groups;
}

const isValue = ({ text }: Placed): boolean =>
  text.length <= LONGEST_LABEL &&
  /^[^\p{L}\d]*(?:\p{Lu}{3} ?|\p{Lu}{1,2}\p{Sc})?\d|^\P{L}+$/u.test(text) &&
  text.replace(/\P{L}/gu, "").length <= MOST_LETTERS_IN_A_VALUE;

const isShort = ({ text }: Placed): boolean => text.length <= LONGEST_LABEL;

/** What tells a label from its value, the surest sign first. */
const SIGNS: ((shape: Placed) => string | boolean)[] = [
  ({ text }) => text.endsWith(":"),
  isValue,
  ({ look }) => look,
  ({ text }) => /\d/.test(text),
  isShort,
];

/** A grid is read in the direction in which labels and values take turns. Failing that, near shapes go together. */
function isReadByRows(rows: readonly Band[], columns: readonly Band[]): boolean {
  for (const sign of SIGNS) {
    const lead = turnsTaken(rows, "x", sign) - turnsTaken(columns, "y", sign);
    if (lead !== 0) return lead > 0;
  }
  const isListOfPairs =
    columns.length === 2 && rows.length > 2 && rows.every(({ shapes }) => shapes.length === 2 && shapes.every(isShort));
  const widestGap = (bands: readonly Band[]): number => Math.max(...bands.map(({ gap }) => gap));
  return isListOfPairs || widestGap(rows) >= widestGap(columns);
}

/** The share of neighbours in the bands that differ in a sign. */
function turnsTaken(bands: readonly Band[], along: Axis, sign: (shape: Placed) => string | boolean): number {
  const turns = bands.flatMap(({ shapes }) => {
    const signs = shapes.toSorted((a, b) => a.box[along] - b.box[along]).map(sign);
    return signs.slice(1).map((each, at) => each !== signs[at]);
  });
  return turns.filter(Boolean).length / Math.max(turns.length, 1);
}

import { childOf, find, findAll, type Tag } from "../xml.ts";
import type { Box } from "./reading-order.ts";

const UNITS_PER_POINT = 12_700;
/** Rotation is given in 60,000ths of a degree. */
const QUARTER_TURN = 90 * 60_000;

const transformOf = (shape: Tag | undefined): Tag | undefined =>
  childOf(childOf(shape, "spPr") ?? childOf(shape, "grpSpPr") ?? shape, "xfrm");

function boxIn(transform: Tag | undefined, corner: string, size: string): Box | undefined {
  const { x, y } = childOf(transform, corner)?.attributes ?? {};
  const { cx, cy } = childOf(transform, size)?.attributes ?? {};
  const inPoints = (units: string | undefined): number => Number(units) / UNITS_PER_POINT;
  const box = { x: inPoints(x), y: inPoints(y), width: inPoints(cx), height: inPoints(cy) };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

function ownBox(shape: Tag | undefined): Box | undefined {
  const transform = transformOf(shape);
  const box = boxIn(transform, "off", "ext");
  const isOnItsSide = Math.round(Number(transform?.attributes.rot ?? 0) / QUARTER_TURN) % 2 !== 0;
  if (!box || !isOnItsSide) return box;
  const overhang = (box.width - box.height) / 2;
  return { x: box.x + overhang, y: box.y - overhang, width: box.height, height: box.width };
}

/** Where a PowerPoint shape stands. A placeholder that was never moved stands where its layout, or else its master, has it. */
export function boxOnSlide(shape: Tag, [layout, master]: readonly Tag[]): Box | undefined {
  const placeholder = find(shape, "ph")?.attributes;
  const own = ownBox(shape);
  if (own || !placeholder) return own;
  const inLayout = findAll(layout, "sp").find((each) => find(each, "ph")?.attributes.idx === (placeholder.idx ?? "0"));
  const inMaster = findAll(master, "sp").find((each) => find(each, "ph")?.attributes.type === "body");
  return ownBox(inLayout) ?? ownBox(inMaster);
}

export function slideSize(presentation: Tag): Pick<Box, "width" | "height"> {
  const { cx, cy } = childOf(presentation, "sldSz")?.attributes ?? {};
  return { width: Number(cx) / UNITS_PER_POINT, height: Number(cy) / UNITS_PER_POINT };
}

/** The members of a group are placed on a scale of the group's own. */
export function outsideGroup(box: Box | undefined, group: Tag): Box | undefined {
  const outer = boxIn(transformOf(group), "off", "ext");
  const inner = boxIn(transformOf(group), "chOff", "chExt");
  if (!box || !outer || !inner?.width || !inner.height) return box;
  const across = outer.width / inner.width;
  const down = outer.height / inner.height;
  return {
    x: outer.x + (box.x - inner.x) * across,
    y: outer.y + (box.y - inner.y) * down,
    width: box.width * across,
    height: box.height * down,
  };
}

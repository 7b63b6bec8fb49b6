import type { Block } from "../assemble.ts";
import { type Colour, topColour, WHITE } from "../office/hidden-text.ts";
import { type Box, inReadingOrder, type Shape } from "../office/reading-order.ts";
import { mayOverlap, type ParkedShapes } from "../office/slide-area.ts";
import { textOf } from "../tables/index.ts";
import { childOf, find, findAll, prefixed, type Tag } from "../xml.ts";
import { coloursWithin, fillOfStyle } from "./colours.ts";
import { blocksOf, type Context, propertyOf } from "./text.ts";

const POINTS = new Map(Object.entries({ in: 72, cm: 72 / 2.54, mm: 72 / 25.4, pc: 12, px: 0.75 }));

const NO_SHAPE = /^(?:notes|forms|par|annotation|theme|layer-set)$/;

/** What is seen of a slide. `shared` is the file of styles, which has its master and its size. */
export function slideBlocks(page: Tag, number: number, shared: Tag, parked: ParkedShapes, context: Context): Block[] {
  const style = childOf(context.styles.get(prefixed(page, "style-name")), "drawing-page-properties");
  if (prefixed(style, "visibility") === "hidden") return [];
  const named = (kind: string, name: string): Tag | undefined =>
    findAll(shared, kind).find((each) => prefixed(each, "name") === name);
  const master = named("master-page", prefixed(page, "master-page-name"));
  const layout = find(named("page-layout", prefixed(master, "page-layout-name")), "page-layout-properties");
  const size = { width: inPoints(prefixed(layout, "page-width")), height: inPoints(prefixed(layout, "page-height")) };
  const shapes = shapesIn(page, backgroundsOfShapes(page, master, context), context);
  // An animation along a path may bring a shape in from outside.
  const shown = find(page, "animateMotion") ? shapes : parked.onSlide(shapes, size, number);
  return [...inReadingOrder(shown), ...(context.objects.get(prefixed(page, "use-footer-name")) ?? [])];
}

/** A shape that names no fill gets the program's own. */
const shapeFill = (shape: Tag, { styles }: Context): Colour =>
  fillOfStyle("graphic", prefixed(shape, "style-name"), styles) ?? "unknown";

const isTurned = (shape: Tag): boolean => prefixed(shape, "transform") !== "";

const areaOfShape = (shape: Tag): Box | undefined => (isTurned(shape) ? undefined : boxOfShape(shape));

const holdsOnlyText = (shape: Tag): boolean => shape.name === "custom-shape" || !!childOf(shape, "text-box");

/** For each shape of text that is in no group: its fill, or the slide's colour if nothing that is painted is near. */
function backgroundsOfShapes(page: Tag, master: Tag | undefined, context: Context): Map<Tag, Colour> {
  const fills = [page, master].map((each) => fillOfStyle("drawing-page", prefixed(each, "style-name"), context.styles));
  const colour = master ? topColour(...fills, WHITE) : "unknown";
  const painted = [...page.children, ...(master?.children ?? [])].filter(
    (shape) => !NO_SHAPE.test(shape.name) && (!holdsOnlyText(shape) || shapeFill(shape, context) !== "none"),
  );
  return new Map(
    page.children.filter(holdsOnlyText).map((shape) => {
      const isOverOther = painted.some(
        (other) => other !== shape && mayOverlap(areaOfShape(shape), areaOfShape(other)),
      );
      return [shape, topColour(shapeFill(shape, context), isOverOther ? "unknown" : colour)];
    }),
  );
}

function shapesIn(parent: Tag, backgrounds: ReadonlyMap<Tag, Colour>, context: Context): Shape[] {
  return parent.children.flatMap((shape): Shape[] => {
    if (shape.name === "g" || shape.name === "a") return shapesIn(shape, backgrounds, context);
    const { ink } = coloursWithin(shape, { ink: "unknown", background: "unknown" }, context.styles);
    const blocks = blocksOf(shape, { ...context, ink, background: backgrounds.get(shape) ?? "unknown" });
    const place = { box: boxOfShape(shape), isTurned: isTurned(shape) };
    if (prefixed(shape, "class") === "title")
      return [{ blocks: [{ kind: "heading", level: 2, text: textOf(blocks) }], ...place }];
    if (shape.name === "notes")
      return [{ blocks: blocks.map(({ text }) => ({ kind: "paragraph", text, aside: "note" })) }];
    const style = prefixed(find(shape, "span") ?? find(shape, "p"), "style-name");
    const look = ["font-size", "font-weight"].map((name) => propertyOf(name, style, context)).join();
    return [{ blocks, ...place, look }];
  });
}

/** A shape that is turned has its corner in a transformation. */
function boxOfShape(shape: Tag): Box | undefined {
  const [, movedX = "", movedY = ""] =
    /translate\s*\(([^\s,)]+)[\s,]+([^\s)]+)/.exec(prefixed(shape, "transform")) ?? [];
  const box = {
    x: inPoints(prefixed(shape, "x") || movedX),
    y: inPoints(prefixed(shape, "y") || movedY),
    width: inPoints(prefixed(shape, "width")),
    height: inPoints(prefixed(shape, "height")),
  };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

const inPoints = (length: string): number => Number.parseFloat(length) * (POINTS.get(length.slice(-2)) ?? 1);

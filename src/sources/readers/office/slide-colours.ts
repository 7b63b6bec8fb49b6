// The colours of a PowerPoint slide's text, and of what it stands on.
import { childOf, find, findAll, type Tag } from "../xml.ts";
import { BLACK, type Colour, type HiddenText, hexColour, topColour, WHITE } from "./hidden-text.ts";
import { mayOverlap } from "./slide-area.ts";
import { boxOnSlide } from "./slide-boxes.ts";

/** A slide, with its layout, its master and its theme. */
interface Design {
  slide: Tag;
  templates: readonly Tag[];
  theme: Tag | undefined;
  /** Gives "bg1" and "tx1" their names in the theme. */
  colourMap: Record<string, string>;
}

const FILL = /^(?:no|solid|grad|blip|patt|grp)Fill$/;
const SHAPE = /^(?:sp|pic|graphicFrame|grpSp|cxnSp|AlternateContent)$/;
const TITLE = /^(?:title|ctrTitle)$/;
const PRESETS = new Map<string, Colour>([
  ["white", WHITE],
  ["black", BLACK],
]);
/** The number by which a background names the theme's first fill. */
const FIRST_BACKGROUND = "1001";

/** A colour that is tinted or lets light through counts as unknown. */
function colourIn(parent: Tag | undefined, design: Design): Colour {
  const colour = parent?.children[0];
  if (!colour || colour.children.length > 0) return "unknown";
  const { val = "", lastClr = "" } = colour.attributes;
  if (colour.name === "prstClr") return PRESETS.get(val) ?? "unknown";
  if (colour.name !== "schemeClr") return hexColour(colour.name === "sysClr" ? lastClr : val);
  return themeColour(val, design);
}

function themeColour(name: string, design: Design): Colour {
  const entry = childOf(find(design.theme, "clrScheme"), design.colourMap[name] ?? name);
  return colourIn(entry, { ...design, theme: undefined });
}

function fillIn(properties: Tag | undefined, design: Design): Colour | undefined {
  const fill = properties?.children.find(({ name }) => FILL.test(name));
  if (!fill) return undefined;
  if (fill.name === "noFill") return "none";
  return fill.name === "solidFill" ? colourIn(fill, design) : "unknown";
}

/** A shape, and the placeholders of the layout and the master that it takes after. */
function withAncestors(shape: Tag, { templates: [layout, master] }: Design): Tag[] {
  const { idx = "0", type = "body" } = find(shape, "ph")?.attributes ?? {};
  if (!find(shape, "ph")) return [shape];
  const placeholders = (template: Tag | undefined): Tag[] => findAll(template, "sp").filter((each) => find(each, "ph"));
  const inLayout = placeholders(layout).find((each) => (find(each, "ph")?.attributes.idx ?? "0") === idx);
  const kind = TITLE.test(type) ? "title" : "body";
  const inMaster = placeholders(master).find((each) => find(each, "ph")?.attributes.type === kind);
  return [shape, inLayout, inMaster].filter((each) => each !== undefined);
}

function shapeFill(shape: Tag, design: Design): Colour {
  for (const each of withAncestors(shape, design)) {
    const fill = fillIn(childOf(each, "spPr"), design);
    if (fill !== undefined) return fill;
    if (Number(find(childOf(each, "style"), "fillRef")?.attributes.idx)) return "unknown";
  }
  return "none";
}

function slideColour(design: Design): Colour {
  const background = [design.slide, ...design.templates].map((each) => find(each, "bg")).find(Boolean);
  if (!background) return themeColour("bg1", design);
  const reference = childOf(background, "bgRef");
  if (!reference) return fillIn(childOf(background, "bgPr"), design) ?? "unknown";
  const first = find(design.theme, "bgFillStyleLst")?.children[0];
  const isPlain = first?.name === "solidFill" && first.children[0]?.children.length === 0;
  return isPlain && reference.attributes.idx === FIRST_BACKGROUND ? colourIn(reference, design) : "unknown";
}

const topShapes = (page: Tag): Tag[] => find(page, "spTree")?.children.filter(({ name }) => SHAPE.test(name)) ?? [];

/** For each shape that is in no group and near nothing that is painted, the slide's own colour. */
function backgroundsOfShapes(design: Design): Map<Tag, Colour> {
  const own = topShapes(design.slide);
  const decoration = design.templates.flatMap(topShapes).filter((each) => each.name !== "sp" || !find(each, "ph"));
  const painted = [...own, ...decoration]
    .filter((shape) => shape.name !== "sp" || shapeFill(shape, design) !== "none")
    .map((shape) => ({ shape, box: boxOnSlide(shape, design.templates) }));
  const colour = slideColour(design);
  return new Map(
    own.map((shape) => {
      const box = boxOnSlide(shape, design.templates);
      return [shape, painted.some((other) => other.shape !== shape && mayOverlap(box, other.box)) ? "unknown" : colour];
    }),
  );
}

/** The colour of type that names none itself. */
function inheritedInk(shape: Tag, paragraph: Tag, design: Design): Colour {
  const level = `lvl${Number(childOf(paragraph, "pPr")?.attributes.lvl ?? 0) + 1}pPr`;
  const inkIn = (list: Tag | undefined): Colour | undefined => fillIn(find(childOf(list, level), "defRPr"), design);
  for (const each of withAncestors(shape, design)) {
    const ink = inkIn(find(each, "lstStyle"));
    if (ink !== undefined) return ink;
    if (childOf(each, "style")) return colourIn(find(each, "fontRef"), design);
  }
  const placeholder = find(shape, "ph");
  if (!placeholder) return themeColour("tx1", design);
  const style = TITLE.test(placeholder.attributes.type ?? "") ? "titleStyle" : "bodyStyle";
  return inkIn(find(design.templates[1], style)) ?? "unknown";
}

function hideRuns(paragraph: Tag, inherited: Colour, background: Colour, design: Design, hidden: HiddenText): void {
  for (const run of findAll(paragraph, "r")) {
    const properties = childOf(run, "rPr");
    const highlight = childOf(properties, "highlight");
    const text = childOf(run, "t");
    const hasOutline = topColour(fillIn(childOf(properties, "ln"), design)) !== "none";
    const hasEffect = hasOutline || childOf(properties, "effectLst")?.children.length;
    // A link takes its colour from the theme.
    if (!text || hasEffect || childOf(properties, "hlinkClick")) continue;
    text.text = hidden.visiblePart(text.text, {
      ink: topColour(fillIn(properties, design) ?? inherited, "unknown"),
      highlight: highlight && colourIn(highlight, design),
      background,
    });
  }
}

/** Changes the slide's runs to what is seen of them. `templates` are its layout, its master and its theme. */
export function removeHiddenText(slide: Tag, templates: readonly Tag[], hidden: HiddenText): void {
  const maps = [slide, ...templates].map((each) => find(each, "overrideClrMapping") ?? find(each, "clrMap"));
  const design = { slide, templates, theme: templates[2], colourMap: maps.find(Boolean)?.attributes ?? {} };
  const backgrounds = backgroundsOfShapes(design);
  for (const shape of findAll(slide, "sp")) {
    const background = topColour(shapeFill(shape, design), backgrounds.get(shape), "unknown");
    for (const paragraph of findAll(shape, "p"))
      hideRuns(paragraph, inheritedInk(shape, paragraph, design), background, design, hidden);
  }
  for (const cell of findAll(slide, "tc")) {
    const background = topColour(fillIn(childOf(cell, "tcPr"), design), "unknown");
    for (const paragraph of findAll(cell, "p")) hideRuns(paragraph, "unknown", background, design, hidden);
  }
}

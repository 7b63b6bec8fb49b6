import { BLACK, type Colour, hexColour, WHITE } from "../office/hidden-text.ts";
import { childOf, find, findAll, isOn, parseXml, prefixed, type Tag } from "../xml.ts";

/** The colours that a style, a paragraph or a run gives itself. */
export interface ColourFormat {
  ink?: Colour;
  highlight?: Colour;
  runShading?: Colour;
  paragraphShading?: Colour;
  /** An outline or a shadow shows type of any colour. */
  hasEffect?: boolean;
}

const EFFECT = /^(?:outline|shadow|emboss|imprint|glow|textOutline|textFill)$/;
const HIGHLIGHTS = new Map<string, Colour>([
  ["none", "none"],
  ["black", BLACK],
  ["white", WHITE],
  ["red", 0xff0000],
  ["green", 0x00ff00],
  ["blue", 0x0000ff],
  ["yellow", 0xffff00],
  ["cyan", 0x00ffff],
  ["magenta", 0xff00ff],
  ["darkRed", 0x800000],
  ["darkGreen", 0x008000],
  ["darkBlue", 0x000080],
  ["darkYellow", 0x808000],
  ["darkCyan", 0x008080],
  ["darkMagenta", 0x800080],
  ["darkGray", 0x808080],
  ["lightGray", 0xc0c0c0],
]);
const BEHIND_TEXT = /behindDoc="(?:1|true)"|z-index:\s*-|<\w+:background\b(?![^>]*color="FFFFFF"[^>]*\/>)/i;
const FLOATS = /<\w+:anchor\b|position:\s*absolute|<\w+:framePr\b/;

/** Word saves a theme's colour with its value. Other programs save black or "auto" in its place. */
function colourIn(tag: Tag, attribute: string, themeAttribute: string): Colour {
  const value = prefixed(tag, attribute) || "auto";
  const theme = prefixed(tag, themeAttribute);
  if (value === "auto") return theme ? "unknown" : "none";
  return value === "000000" && !/^(?:text1|dark1|)$/.test(theme) ? "unknown" : hexColour(value);
}

/** Of a run's, a paragraph's, a cell's or a table's properties. */
export function shadingIn(properties: Tag | undefined): Colour | undefined {
  const shading = childOf(properties, "shd");
  if (!shading) return undefined;
  const pattern = prefixed(shading, "val") || "clear";
  if (pattern === "nil") return "none";
  if (pattern === "clear") return colourIn(shading, "fill", "themeFill");
  if (pattern !== "solid") return "unknown";
  const colour = colourIn(shading, "color", "themeColor");
  return colour === "none" ? BLACK : colour;
}

export function colourFormat(paragraph: Tag | undefined, run: Tag | undefined): ColourFormat {
  const ink = childOf(run, "color");
  const highlight = prefixed(childOf(run, "highlight"), "val");
  const runShading = shadingIn(run);
  // A frame may float over anything.
  const paragraphShading = childOf(paragraph, "framePr") ? "unknown" : shadingIn(paragraph);
  const isEffect = (tag: Tag): boolean => EFFECT.test(tag.name) && !/^(?:0|false|off)$/.test(prefixed(tag, "val"));
  return {
    ...(ink && { ink: colourIn(ink, "val", "themeColor") }),
    ...(highlight && { highlight: HIGHLIGHTS.get(highlight) ?? "unknown" }),
    ...(runShading !== undefined && { runShading }),
    ...(paragraphShading !== undefined && { paragraphShading }),
    ...(run?.children.some(isEffect) && { hasEffect: true }),
  };
}

export const hasShading = (style: Tag | undefined): boolean =>
  findAll(style, "shd").some((shading) => {
    const colour = shadingIn({ ...shading, children: [shading] });
    return colour !== "none" && colour !== WHITE;
  });

/** Pages aren't laid out, so one picture behind the text, or one that floats in a header, may be behind any of it. */
export function pageColour(body: string, margins: readonly string[], stylesXml: string): Colour {
  if (BEHIND_TEXT.test(body) || margins.some((xml) => FLOATS.test(xml))) return "unknown";
  const styles = parseXml(stylesXml);
  const defaults = findAll(styles, "style").filter((style) => isOn(prefixed(style, "default")));
  return [find(styles, "docDefaults"), ...defaults].some(hasShading) ? "unknown" : WHITE;
}

import { type Colour, type Colours, hexColour, topColour, WHITE } from "../office/hidden-text.ts";
import { childOf, find, findAll, prefixed, type Tag } from "../xml.ts";

type Styles = ReadonlyMap<string, Tag>;

const MOST_ANCESTORS = 20;
/** The properties of areas whose text is read before it is known to stand in them. */
const WIDE_AREA = /^(?:page-layout|section|table|table-row|drawing-page)-properties$/;

/** One group of properties of a style, and of those that it is based on, the nearest first. */
export function propertyGroups(group: string, style: string, styles: Styles): Tag[] {
  const groups: Tag[] = [];
  let tag = styles.get(style);
  for (let depth = 0; tag && depth < MOST_ANCESTORS; depth++) {
    const own = childOf(tag, `${group}-properties`);
    if (own) groups.push(own);
    tag = styles.get(prefixed(tag, "parent-style-name"));
  }
  return groups;
}

function fillIn(groups: readonly Tag[]): Colour | undefined {
  const stated = (name: string): string => groups.map((each) => prefixed(each, name)).find(Boolean) ?? "";
  if (groups.some((each) => childOf(each, "background-image")?.attributes["xlink:href"])) return "unknown";
  const fill = stated("fill");
  const isOpaque = ["", "100%"].includes(stated("opacity")) && !stated("opacity-name");
  if (fill === "solid" && isOpaque) return hexColour(stated("fill-color"));
  if (fill && fill !== "none") return "unknown";
  const colour = stated("background-color");
  if (colour) return colour === "transparent" ? "none" : hexColour(colour);
  return fill ? "none" : undefined;
}

/** `group` is "paragraph", "table-cell", "graphic" or the like. */
export const fillOfStyle = (group: string, style: string, styles: Styles): Colour | undefined =>
  fillIn(propertyGroups(group, style, styles));

/** The colours of a paragraph or a span, inside those of what holds it. */
export function coloursWithin(tag: Tag, outer: Colours, styles: Styles): Colours {
  const style = prefixed(tag, "style-name");
  if (!style) return outer;
  const groups = propertyGroups("text", style, styles);
  const area = topColour(fillOfStyle("paragraph", style, styles), fillOfStyle("graphic", style, styles));
  return {
    ink: inkIn(groups) ?? outer.ink,
    highlight: fillIn(groups) ?? outer.highlight,
    background: topColour(area, outer.background),
  };
}

function inkIn(groups: readonly Tag[]): Colour | undefined {
  const hasEffect = (each: Tag): boolean =>
    ["text-outline", "text-shadow", "font-relief"].some((name) => !/^(?:none|false|)$/.test(prefixed(each, name)));
  if (groups.some(hasEffect)) return "unknown";
  for (const each of groups) {
    if (prefixed(each, "use-window-font-color") === "true") return "none";
    if (prefixed(each, "color")) return hexColour(prefixed(each, "color"));
  }
  return undefined;
}

/** Pages aren't laid out, so one picture behind the text, or one coloured page or section, may be behind any of it. */
export function pageColour(shared: Tag, styles: Styles): Colour {
  const groups = [...styles.values(), ...findAll(shared, "page-layout")].flatMap(({ children }) => children);
  const isBackdrop = (group: Tag): boolean =>
    WIDE_AREA.test(group.name)
      ? topColour(fillIn([group]), WHITE) !== WHITE
      : prefixed(group, "run-through") === "background" && prefixed(group, "wrap") === "run-through";
  const floats = (tag: Tag): boolean =>
    !["", "as-char"].includes(prefixed(tag, "anchor-type")) || tag.children.some(floats);
  return groups.some(isBackdrop) || find(shared, "master-styles")?.children.some(floats) ? "unknown" : WHITE;
}

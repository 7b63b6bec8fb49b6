// What a page's styles do to its text: hide it, strike it out, raise it, or set it in a font of symbols.
import { DomUtils, ElementType } from "htmlparser2";
import { symbolText } from "../office/symbols.ts";
import { type Cascade, isForScreen, type Style } from "./cascade.ts";
import type { Element, Node } from "./nodes.ts";

/** What an element passes on to those in it, which may each undo it. */
type Inherited = { isVisible: boolean; hasSize: boolean; hasInk: boolean; font: string };

const INLINE = /^(?:span|a|small|font|i|b|em|strong)$/;
const WHITE = /^(?:white|#fff|#ffffff|rgb\(255,\s*255,\s*255\))$/;
/** Anything that white text could stand out against, or a stylesheet that could bring such a thing. */
const BACKDROP =
  /(?:background[\w-]*\s*[:=]|bgcolor\s*=)(?!\s*["']?(?:white|#fff|#ffffff|none)\b)|<(?:img|video|link|svg)\b|@import|color-scheme/i;
/** In pixels or ems, either of which is off any screen. */
const FAR_OFF = -999;
const LONGEST_MARK = 12;

const hidden = new WeakSet<Node>();

/** Whether the styles of its page hide an element or a text. */
export const isHiddenByStyle = (node: Node): boolean => hidden.has(node);

/** The `style` and `link` elements that apply on a screen, in their order. */
export function stylesheetsIn(nodes: Node[]): Element[] {
  return DomUtils.findAll(({ name, attribs, parent }) => {
    const isSheet = name === "style" || (name === "link" && attribs.rel?.trim().toLowerCase() === "stylesheet");
    const isInert = parent !== null && "name" in parent && /^(?:noscript|template)$/.test(parent.name);
    return isSheet && !isInert && isForScreen(attribs.media ?? "");
  }, nodes);
}

/** Empties what is struck out, makes raised text a `sup`, writes out symbols, and notes what is hidden. */
export function applyStyles(nodes: Node[], cascade: Cascade, source: string): void {
  const isOnWhite = !BACKDROP.test(source);
  const hasUnseenRules = /<link\b|@import/i.test(source);
  const changes: (() => void)[] = [];

  function visit(node: Node, outer: Inherited): void {
    if (node.type === ElementType.Text) {
      node.data = symbolText(outer.font, node.data);
      if (node.data.trim() && !(outer.isVisible && outer.hasSize && outer.hasInk)) hidden.add(node);
    }
    if (!("attribs" in node) || /^(?:script|style)$/.test(node.name)) return;
    const style = cascade.styleOf(node);
    const own = inherited(node, style, hasUnseenRules ? { ...outer, hasSize: true } : outer, isOnWhite);
    if (hidesAll(style)) hidden.add(node);
    const shift = shiftingTag(node, style);
    // Selectors must still see the page as it was written.
    if (isStruck(node, style)) changes.push(() => Object.assign(node, { children: [] }));
    else if (shift) changes.push(() => Object.assign(node, { name: shift }));
    for (const child of node.children) visit(child, own);
  }

  for (const node of nodes) visit(node, { isVisible: true, hasSize: true, hasInk: true, font: "" });
  for (const change of changes) change();
}

function inherited({ name, attribs }: Element, style: Style, outer: Inherited, isOnWhite: boolean): Inherited {
  // Some pages hide all of themselves until a script has run.
  const visibility = name === "html" || name === "body" ? undefined : style.get("visibility");
  const size = style.get("font-size") ?? style.get("font") ?? attribs.size;
  const color = style.get("color") ?? attribs.color?.toLowerCase();
  const family = style.get("font-family") ?? attribs.face;
  return {
    isVisible: visibility ? !/^(?:hidden|collapse)$/.test(visibility) : outer.isVisible,
    hasSize: size ? !/^0[a-z%]*(?:[/\s]|$)/.test(size) : outer.hasSize,
    hasInk: color ? !(isOnWhite && (WHITE.test(color) || color === "transparent")) : outer.hasInk,
    font: family?.split(",")[0]?.replace(/["']/g, "") ?? outer.font,
  };
}

const lengthIn = (style: Style, property: string): number => Number.parseFloat(style.get(property) ?? "");

function hidesAll(style: Style): boolean {
  if (style.get("display") === "none" || lengthIn(style, "text-indent") <= FAR_OFF) return true;
  // What is about to fade or slide in starts out unseen.
  const willAppear = ["transition", "animation", "transform"].some((property) => style.has(property));
  const isFlat = lengthIn(style, "height") === 0 || lengthIn(style, "max-height") === 0;
  if (!willAppear && (lengthIn(style, "opacity") === 0 || (isFlat && style.get("overflow") === "hidden"))) return true;
  if (!/^(?:absolute|fixed)$/.test(style.get("position") ?? "")) return false;
  const isClipped = /^rect\([01px,\s]+\)$/.test(style.get("clip") ?? "") || style.get("clip-path") === "inset(50%)";
  return isClipped || lengthIn(style, "left") <= FAR_OFF || lengthIn(style, "top") <= FAR_OFF;
}

/** A class of that name strikes text out in stylesheets that the page only links to. */
const isStruck = ({ attribs }: Element, style: Style): boolean =>
  /line-through/.test(style.get("text-decoration") ?? "") || /line-through(?:\s|$)/.test(attribs.class ?? "");

function shiftingTag(element: Element, style: Style): "sup" | "sub" | undefined {
  if (!INLINE.test(element.name)) return undefined;
  const alignment = style.get("font-variant-position") ?? style.get("vertical-align");
  if (alignment === "super") return "sup";
  if (alignment === "sub") return "sub";
  const rise = riseOf(style);
  const isLinkInPage = element.name === "a" && element.attribs.href?.includes("#");
  if (rise === 0 && !isLinkInPage) return undefined;
  // Icons and badges are nudged in the same ways. A mark is short, and touches the text before it.
  const text = DomUtils.textContent(element);
  const before = element.prev ? DomUtils.textContent(element.prev).slice(-1) : "";
  if (text.length > LONGEST_MARK || !before.trim()) return undefined;
  // A numbered link right after a figure is a note's mark, which a linked stylesheet raises.
  if (rise === 0) return /\d/.test(before) && /^\d{1,3}$/.test(text) ? "sup" : undefined;
  return rise > 0 ? "sup" : "sub";
}

/** Above zero for text that is moved up, and below it for text that is moved down. */
function riseOf(style: Style): number {
  const isSmaller = style.has("font-size");
  if (isSmaller && /top$/.test(style.get("vertical-align") ?? "")) return 1;
  const moves = style.get("position") === "relative" ? [-lengthIn(style, "top"), lengthIn(style, "bottom")] : [];
  const rise = [lengthIn(style, "vertical-align"), ...moves].find(Boolean) ?? 0;
  const isByAHair = [...style.values()].some((value) => /^-?[12]px$/.test(value));
  return isByAHair && !isSmaller ? 0 : rise;
}

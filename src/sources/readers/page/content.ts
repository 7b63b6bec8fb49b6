import { DomUtils } from "htmlparser2";
import { type Element, holdsBlock, isElement, isFormula, type Node, textIn } from "../html.ts";
import { isHiddenByStyle } from "./looks.ts";

const CONTROL = /^(?:button|datalist|video|audio|canvas|object|noframes|rt|rp|annotation)$/;
const HIDING_CLASS = /(?:^|\s)(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text|off-?screen)(?:\s|$)/;
/** As in "hidden md:block": hidden on a phone alone. */
const WIDE_SCREEN_CLASS = /\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)/;
const NAVIGATION_ROLE = /^(?:navigation|search|menu|menubar|toolbar|tablist|dialog|alertdialog)$/;
const MARGIN_ROLE = /^(?:banner|contentinfo|complementary)$/;
const NAVIGATION_NAME =
  /(?:^|[^a-z])(?:nav(?:bar|box|igation)?|menu|sidebar|breadcrumbs?|footer|toc|share|social|related|pagination|skip|jump|tags|editsection|catlinks|promo)(?![a-z])/i;
const CONSENT_NAME = /cookies?[-_]?(?:banner|bar|consent|notice|prompt)|consent[-_]?banner/i;
const MIN_LINK_SHARE = 0.5;
const MIN_MAIN_SHARE = 0.25;
const MAX_MARGIN_SHARE = 0.8;

export function withoutHidden(nodes: Node[]): Node[] {
  return prune(withoutStyledAway(nodes), (element) => isHidden(element) || isMark(element));
}

/** Leaves out what a style or the `hidden` attribute hides, and keeps one form of each formula. */
export function withoutStyledAway(nodes: Node[]): Node[] {
  const openable = openablePanels(nodes);
  const page = wholePage(nodes);
  return prune(nodes, (element) => {
    if (isFormulaBesideItsDrawing(element)) return false;
    const { hidden = "until-found" } = element.attribs;
    const isUnseen = hidden !== "until-found" || (isHiddenByStyle(element) && !openable.has(element));
    return (isUnseen && !page.has(element)) || isDrawingOfFormula(element);
  });
}

/** The tabs and folded sections that a click opens, where only a style closes them. They count as `details` does. */
function openablePanels(nodes: Node[]): Set<Element> {
  const controls = DomUtils.findAll(({ attribs }) => "aria-controls" in attribs, nodes);
  const ids = new Set<string | undefined>(
    controls.flatMap(({ attribs }) => attribs["aria-controls"]?.split(/\s+/) ?? []),
  );
  return new Set(DomUtils.findAll(({ attribs }) => attribs.role === "tabpanel" || ids.has(attribs.id), nodes));
}

/** Some pages hide all of themselves until a script has run. */
function wholePage(nodes: Node[]): Set<Element> {
  const bodies = named("body", nodes).slice(0, 1);
  const holdsTitle = (element: Element): boolean =>
    DomUtils.existsOne((inner) => isMain(inner) || inner.name === "h1", [element]);
  const wrappers = bodies.flatMap(({ children }) =>
    children.filter(isElement).filter(isHiddenByStyle).filter(holdsTitle),
  );
  const least = wrappers.length > 0 ? MAX_MARGIN_SHARE * lengthOf(bodies) : 0;
  return new Set([...named("html", nodes), ...bodies, ...wrappers.filter((wrapper) => lengthOf([wrapper]) > least)]);
}

/** KaTeX, MathJax and Wikipedia draw a formula for the eye, and keep its MathML beside that, out of sight. */
const isDrawingOfFormula = (element: Element): boolean =>
  element.attribs["aria-hidden"] === "true" && neighbours(element).some(wrapsFormula);

const isFormulaBesideItsDrawing = (element: Element): boolean =>
  wrapsFormula(element) && neighbours(element).some(isDrawingOfFormula);

function wrapsFormula({ children }: Element): boolean {
  const [only, ...others] = children.filter((child) => isElement(child) || DomUtils.textContent(child).trim());
  return only !== undefined && others.length === 0 && isElement(only) && isFormula(only);
}

const neighbours = (element: Element): Element[] =>
  [DomUtils.prevElementSibling(element), DomUtils.nextElementSibling(element)].filter((each) => each !== null);

/**
 * Drops only what the page itself marks as something else. Scoring paragraphs, as reader modes do, would also drop
 * tables, short pages and reference lists, and a fact lost without a word is worse than a stray menu.
 */
export function mainContent(nodes: Node[]): Node[] {
  const visible = prune(withoutHidden(nodes), isNavigation);
  for (const table of named("table", visible)) if (isLayout(table)) unwrap(table);
  const mains = DomUtils.findAll((element) => isMain(element) && !isWithin(element, isMain), visible);
  const [heading] = named("h1", visible);
  const body = lengthOf(mains) > MIN_MAIN_SHARE * lengthOf(visible) ? mains : visible;
  const whole = lengthOf(body);
  // A margin that holds most of the page is the page, wrongly marked or left unclosed.
  const content = prune(body, (element) => isMargin(element) && lengthOf([element]) < MAX_MARGIN_SHARE * whole);
  return heading && named("h1", content).length === 0 ? [heading, ...content] : content;
}

export const named = (name: string, nodes: Node[]): Element[] => DomUtils.getElementsByTagName(name, nodes);

function prune(nodes: Node[], isDropped: (element: Element) => boolean): Node[] {
  const kept = nodes.filter((node) => {
    if (!isElement(node)) return !isHiddenByStyle(node);
    if (!isDropped(node)) return true;
    // A cell stays, empty, so that those after it keep their columns.
    const isCell = /^t[dh]$/.test(node.name);
    if (isCell) node.children = [];
    return isCell;
  });
  for (const node of kept) if (isElement(node)) node.children = prune(node.children, isDropped);
  return kept.length < nodes.length ? kept : nodes;
}

function isHidden(element: Element): boolean {
  const { name, attribs } = element;
  const { class: classes = "" } = attribs;
  if (name === "html" || name === "body") return false;
  // The heading of a section that folds is often a button.
  if (CONTROL.test(name)) return name !== "button" || !isWithin(element, (parent) => /^(?:h\d|th)$/.test(parent.name));
  if (name === "dialog") return attribs.open === undefined;
  return HIDING_CLASS.test(classes) && !WIDE_SCREEN_CLASS.test(classes);
}

/** A footnote's mark, a printed page's number, or the "¶" beside a heading. Each would read as part of a sentence. */
function isMark(element: Element): boolean {
  const { name, attribs, children } = element;
  if (/pagebreak|noteref|\bpagenum\b/.test(`${attribs["epub:type"]} ${attribs.role} ${attribs.class}`)) {
    return textIn(children).length < 20;
  }
  if (name === "sup") return named("a", children).some((link) => link.attribs.href?.startsWith("#"));
  return name === "a" && !!attribs.href?.includes("#") && /^\s*[¶#§🔗↩^]\s*$/u.test(textIn(children));
}

function isNavigation(element: Element): boolean {
  const { name, attribs } = element;
  if (/^(?:html|body|t[dhr]|h\d)$/.test(name) || isMain(element)) return false;
  const names = `${attribs.id ?? ""} ${attribs.class ?? ""}`;
  const isMarked = name === "nav" || NAVIGATION_ROLE.test(attribs.role ?? "") || CONSENT_NAME.test(names);
  if (!isMarked && !NAVIGATION_NAME.test(names)) return false;
  if (DomUtils.existsOne((inner) => isMain(inner) || inner.name === "h1", element.children)) return false;
  return isMarked || lengthOf(named("a", [element])) > MIN_LINK_SHARE * lengthOf([element]);
}

/** Inside an article, a header holds its title, and an aside or a footer holds its notes. */
function isMargin(element: Element): boolean {
  if (MARGIN_ROLE.test(element.attribs.role ?? "")) return true;
  const isSection = (parent: Element): boolean =>
    isMain(parent) || /^(?:article|section|blockquote|figure)$/.test(parent.name);
  if (!/^(?:header|footer|aside)$/.test(element.name) || isWithin(element, isSection)) return false;
  return element.name !== "header" || named("h1", [element]).length === 0;
}

function isLayout(table: Element): boolean {
  if (/^(?:presentation|none)$/.test(table.attribs.role ?? "")) return true;
  const names = new Set(ownParts(table).map(({ name }) => name));
  return !names.has("th") && DomUtils.existsOne(({ name }) => /^(?:table|h[1-3])$/.test(name), table.children);
}

function unwrap(table: Element): void {
  for (const element of [table, ...ownParts(table)]) element.name = "div";
}

function ownParts(parent: Element): Element[] {
  const parts = parent.children.filter(isElement).filter(({ name }) => /^t(?:head|body|foot|[rdh])$/.test(name));
  return parts.flatMap((part) => [part, ...ownParts(part)]);
}

function isWithin({ parent }: Element, test: (ancestor: Element) => boolean): boolean {
  return parent !== null && "attribs" in parent && (test(parent) || isWithin(parent, test));
}

const isMain = ({ name, attribs }: Element): boolean => name === "main" || attribs.role === "main";

/** The characters that show. Node by node, since a copy of a large page's text without its spaces takes much memory. */
const lengthOf = (nodes: Node[]): number =>
  nodes.reduce(
    (sum, node) =>
      sum + (isElement(node) && holdsBlock(node) ? lengthOf(node.children) : textIn([node]).replace(/\s+/g, "").length),
    0,
  );

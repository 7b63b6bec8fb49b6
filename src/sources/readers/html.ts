import { DomHandler, DomUtils, ElementType, Parser, type ParserOptions } from "htmlparser2";
import { boxOf } from "../../text/boxes.ts";
import { subscript, superscript } from "../../text/raised.ts";
import type { Part } from "../document.ts";
import type { Block as Unplaced } from "./assemble.ts";
import { mathmlText } from "./formulas/mathml.ts";
import { CellCount, checkElements, checkNesting } from "./limits.ts";
import { numeral } from "./numerals.ts";
import { withHeaderDoubt } from "./office/headers.ts";
import { Cascade } from "./page/cascade.ts";
import { applyStyles, stylesheetsIn } from "./page/looks.ts";
import type { Element, Node } from "./page/nodes.ts";
import { PICTURE } from "./plain.ts";
import { tableBlocks } from "./tables/index.ts";
import type { Tag } from "./xml.ts";

export type { Element, Node };

/** `offset` is where it starts in the HTML. */
export type Block = Unplaced & { offset: number };

const HIDDEN = /^(?:script|style|template|noscript|title|svg|iframe|del|s|strike)$/;
const BLOCK =
  /^(?:p|div|h[1-6]|[uod]l|li|d[dt]|pre|table|t[rdh]|caption|blockquote|section|article|aside|header|footer|main|body|html|details|summary|figure|figcaption|center|hr|address|form|fieldset|legend|nav)$/;
const MAY_BE_STYLED = /style|class|<font|href|\bid\b/i;
/** In pixels. A smaller picture is an icon or a spacer. */
const SMALLEST_PICTURE = 50;

/** The text blocks of an HTML fragment, such as raw HTML in Markdown. Nothing is fetched. */
export function htmlBlocks(html: string): Block[] {
  return blocksIn(parseHtml(html));
}

export const blocksIn = (nodes: Node[]): Block[] => blocksOf(nodes, "paragraph", 0, new CellCount());
export const textIn = (nodes: Node[]): string => textOf(nodes, 0);

/** Refuses deep nesting as it goes, since the parser's time grows with the square of the depth. */
class ShallowHandler extends DomHandler {
  #elements = 0;

  override onopentag(name: string, attribs: Record<string, string>): void {
    checkNesting(this.tagStack.length);
    checkElements(++this.#elements);
    super.onopentag(name, attribs);
  }

  /** A list that grew by `push` has room for sixteen more, which in a large table is most of the memory. */
  override onclosetag(): void {
    const closed = this.tagStack.at(-1);
    if (closed) closed.children = closed.children.slice();
    super.onclosetag();
  }
}

/** The page's nodes as they were written. */
export function parseMarkup(html: string, options: ParserOptions = {}): Node[] {
  const handler = new ShallowHandler(undefined, { withStartIndices: true });
  new Parser(handler, options).end(html);
  return handler.root.children;
}

/** The page's nodes with its `style` elements and attributes applied. `cascade` is given the rules that they hold. */
export function parseHtml(html: string, options: ParserOptions = {}, cascade = new Cascade()): Node[] {
  const nodes = parseMarkup(html, options);
  if (!MAY_BE_STYLED.test(html)) return nodes;
  for (const sheet of stylesheetsIn(nodes)) cascade.add(DomUtils.textContent(sheet));
  applyStyles(nodes, cascade, html);
  return nodes;
}

export function htmlText(html: string): string {
  return textIn(parseHtml(html));
}

function blocksOf(nodes: Node[], kind: Part["kind"], depth: number, count: CellCount): Block[] {
  checkNesting(depth);
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const node of nodes) {
    if (isElement(node) && holdsBlock(node)) {
      open = undefined;
      for (const block of elementBlocks(node, kind, depth + 1, count)) blocks.push(block);
    } else if (open) {
      open.text += textOf([node], depth);
    } else {
      open = { kind, text: textOf([node], depth), offset: node.startIndex ?? 0 };
      blocks.push(open);
    }
  }
  return blocks.filter(({ text }) => text.trim() !== "" && text.trim() !== boxOf(false).trim());
}

/** A link, a span or a custom element may be wrapped around whole paragraphs and tables. */
export function holdsBlock(node: Node): boolean {
  return isElement(node) && !HIDDEN.test(node.name) && (BLOCK.test(node.name) || node.children.some(holdsBlock));
}

function elementBlocks(element: Element, kind: Part["kind"], depth: number, count: CellCount): Block[] {
  const { name, children } = element;
  const offset = element.startIndex ?? 0;
  if (/^h\d$/.test(name)) return [{ kind: "heading", level: Number(name[1]), text: textOf(children, depth), offset }];
  if (name === "pre") return [{ kind: "code", text: textOf(children, depth), offset }];
  if (name === "table") return tableOf(element, depth, count);
  if (name === "ol") return numberedItems(element, depth, count);
  return blocksOf(children, name === "li" ? "item" : kind, depth, count);
}

function numberedItems({ attribs, children }: Element, depth: number, count: CellCount): Block[] {
  const step = "reversed" in attribs ? -1 : 1;
  const items = children.filter((child) => isElement(child) && child.name === "li");
  let number = (Number(attribs.start) || (step > 0 ? 1 : items.length)) - step;
  return children.flatMap((child) => {
    const blocks = blocksOf([child], "item", depth, count);
    if (!isElement(child) || child.name !== "li") return blocks;
    number = Number(child.attribs.value) || number + step;
    if (blocks[0]?.kind === "item") blocks[0].label ??= `${numeral(number, attribs.type)}.`;
    return blocks;
  });
}

function tableOf(table: Element, depth: number, count: CellCount): Block[] {
  const rows = rowsOf(table);
  const first = rows.findIndex((row) => cellsOf(row).length > 1);
  // One column is a box drawn around prose.
  if (first < 0) return blocksOf(table.children, "paragraph", depth, count);
  const marked = rows.map((row, index) => ({
    cells: cellsOf(row).map(({ children, attribs }) => ({
      text: textOf(children, depth),
      across: Number(attribs.colspan) || 1,
      down: Number(attribs.rowspan) || 1,
    })),
    isHeader: isMarkedHeader(row, index === first),
    origin: { offset: row.startIndex ?? 0 },
  }));
  const isSetApart = marked.some(({ isHeader }) => isHeader) || childrenNamed(table, /^thead$/).length > 0;
  const caption = blocksOf(childrenNamed(table, /^caption$/), "paragraph", depth, count);
  return caption.concat(withHeaderDoubt(tableBlocks(marked, count), isSetApart));
}

/** Old pages wrap rows in a form, and some leave the `tr` out of their `thead`. */
function rowsOf(parent: Element): Element[] {
  return childrenNamed(parent, /^(?!table$|caption$|t[dh]$)/).flatMap((child) =>
    child.name === "tr" || cellsOf(child).length > 0 ? [child] : rowsOf(child),
  );
}

function isMarkedHeader(row: Element, boldCounts: boolean): boolean {
  const filled = cellsOf(row).filter((cell) => cell.children.length > 0);
  return filled.length > 0 && filled.every((cell) => cell.name === "th" || (boldCounts && isBold(cell)));
}

function isBold(node: Node): boolean {
  if (!isElement(node)) return node.type !== ElementType.Text || node.data.trim() === "";
  return node.name === "strong" || node.name === "b" || node.children.every(isBold);
}

function textOf(nodes: Node[], depth: number): string {
  checkNesting(depth);
  const pieces = nodes.map((node) => {
    if (node.type === ElementType.Text) return node.data;
    if (!isElement(node) || HIDDEN.test(node.name)) return "";
    if (node.name === "img") return Number.parseFloat(node.attribs.width ?? "") < SMALLEST_PICTURE ? "" : PICTURE;
    if (node.name === "input" || node.name === "select") return fieldValue(node);
    if (isFormula(node)) return mathmlText(asTag(node));
    const text = textOf(node.children, depth + 1);
    if (node.name === "sup") return superscript(text);
    if (node.name === "sub") return subscript(text);
    return node.name === "br" || BLOCK.test(node.name) ? `\n${text}\n` : text;
  });
  return pieces.join("");
}

export const isFormula = ({ name }: Element): boolean => /^(?:\w+:)?math$/.test(name);

const asTag = ({ name, attribs, children }: Element): Tag => ({
  name: name.slice(name.indexOf(":") + 1),
  attributes: attribs,
  children: children.filter(isElement).map(asTag),
  text: DomUtils.textContent(children.filter((child) => !isElement(child))),
  at: 0,
});

/** What a form's field was filled with. */
function fieldValue({ name, attribs, children }: Element): string {
  const { type = "text", value = "" } = attribs;
  if (name === "select")
    return ` ${DomUtils.textContent(DomUtils.findAll((each) => "selected" in each.attribs, children))} `;
  if (/^(?:checkbox|radio)$/i.test(type)) return boxOf("checked" in attribs);
  return /^(?:text|number|date|time|email|tel|url)$/i.test(type) ? ` ${value} ` : "";
}

export const isElement = (node: Node): node is Element => "attribs" in node;
const cellsOf = (row: Element): Element[] => childrenNamed(row, /^t[dh]$/);
const childrenNamed = (parent: Element, name: RegExp): Element[] =>
  parent.children.filter(isElement).filter((child) => name.test(child.name));

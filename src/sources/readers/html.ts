import { DomHandler, ElementType, Parser, type ParserOptions } from "htmlparser2";
import type { Part } from "../document.ts";
import { CellCount, checkNesting } from "./limits.ts";
import { superscript } from "./plain.ts";
import { opensWithColumnNames, rowText } from "./table.ts";

export type Node = DomHandler["dom"][number];
export type Element = Extract<Node, { attribs: unknown }>;

/** A part before it has a place. `offset` is where it starts in the HTML. */
export type Block = Omit<Part, "place"> & { offset: number };

const HIDDEN = /^(?:script|style|template|noscript|title|svg|iframe|del|s|strike)$/;
const BLOCK =
  /^(?:p|div|h[1-6]|[uod]l|li|d[dt]|pre|table|t[rdh]|caption|blockquote|section|article|aside|header|footer|main|body|html|details|summary|figure|figcaption|center|hr|address|form|fieldset|legend|nav)$/;
const MAX_COLUMN_SPAN = 64;

/** The text blocks of an HTML fragment, such as a converted DOCX file or raw HTML in Markdown. Nothing is fetched. */
export function htmlBlocks(html: string): Block[] {
  return blocksIn(parseHtml(html));
}

export const blocksIn = (nodes: Node[]): Block[] => blocksOf(nodes, "paragraph", 0, new CellCount());
export const textIn = (nodes: Node[]): string => textOf(nodes, 0);

/** Refuses deep nesting as it goes, since the parser's time grows with the square of the depth. */
class ShallowHandler extends DomHandler {
  override onopentag(name: string, attribs: Record<string, string>): void {
    checkNesting(this.tagStack.length);
    super.onopentag(name, attribs);
  }
}

export function parseHtml(html: string, options: ParserOptions = {}): Node[] {
  const handler = new ShallowHandler(undefined, { withStartIndices: true });
  new Parser(handler, options).end(html);
  return handler.root.children;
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
  return blocks.filter((block) => block.text.trim() !== "");
}

/** A link, a span or a custom element may be wrapped around whole paragraphs and tables. */
function holdsBlock(node: Node): boolean {
  return isElement(node) && !HIDDEN.test(node.name) && (BLOCK.test(node.name) || node.children.some(holdsBlock));
}

function elementBlocks(element: Element, kind: Part["kind"], depth: number, count: CellCount): Block[] {
  const { name, children } = element;
  const offset = element.startIndex ?? 0;
  if (/^h\d$/.test(name)) return [{ kind: "heading", level: Number(name[1]), text: textOf(children, depth), offset }];
  if (name === "pre") return [{ kind: "code", text: textOf(children, depth), offset }];
  if (name === "table") return tableBlocks(element, depth, count);
  return blocksOf(children, name === "li" ? "item" : kind, depth, count);
}

function tableBlocks(table: Element, depth: number, count: CellCount): Block[] {
  const rows = rowsOf(table);
  // One column is a box drawn around prose.
  if (rows.every((row) => cellsOf(row).length < 2)) {
    return blocksOf(table.children, "paragraph", depth, count);
  }
  const grid = gridOf(rows, depth, count);
  const first = rows.findIndex((row) => cellsOf(row).length > 1);
  let body = rows.findIndex((row, index) => index >= first && !isMarkedHeader(row, index === first));
  if (body < 0) body = first + 1 < rows.length ? first + 1 : first;
  else if (body === first && opensWithColumnNames(grid.slice(first))) body += 1;
  const header = grid.slice(first, body);
  const columns = (header[0] ?? []).map((_, column) => [...new Set(header.map((row) => row[column]))].join(" "));
  const captions = childrenNamed(table, /^caption$/).flatMap((caption) =>
    blocksOf([caption], "paragraph", depth, count),
  );
  return captions.concat(
    rows.flatMap((row, index): Block[] => {
      if (index >= first && index < body) return [];
      const cells = grid[index] ?? [];
      count.addText(cells.concat(columns.slice(0, cells.length)));
      const isBanner = cellsOf(row).length === 1 && new Set(cells).size === 1;
      return [
        { kind: "row", text: isBanner ? (cells[0] ?? "") : rowText(cells, columns), offset: row.startIndex ?? 0 },
      ];
    }),
  );
}

/** Old pages wrap rows in a form, and some leave the `tr` out of their `thead`. */
function rowsOf(parent: Element): Element[] {
  return childrenNamed(parent, /^(?!table$|caption$|t[dh]$)/).flatMap((child) =>
    child.name === "tr" || cellsOf(child).length > 0 ? [child] : rowsOf(child),
  );
}

/** A merged cell is repeated in each place that it covers, so that later cells stay under their own column. */
function gridOf(rows: Element[], depth: number, count: CellCount): string[][] {
  const grid = rows.map((): string[] => []);
  for (const [index, row] of rows.entries()) {
    let column = 0;
    for (const cell of cellsOf(row)) {
      while (grid[index]?.[column] !== undefined) column += 1;
      const text = textOf(cell.children, depth);
      const width = Math.min(Number(cell.attribs.colspan) || 1, MAX_COLUMN_SPAN);
      for (const covered of grid.slice(index, index + (Number(cell.attribs.rowspan) || 1))) {
        count.add(Math.max(1, width, column + width - covered.length));
        for (let step = 0; step < width; step++) covered[column + step] = text;
      }
    }
  }
  return grid.map((row) => Array.from(row, (cell) => cell ?? ""));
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
    const text = textOf(node.children, depth + 1);
    if (node.name === "sup") return superscript(text);
    return node.name === "br" || BLOCK.test(node.name) ? `\n${text}\n` : text;
  });
  return pieces.join("");
}

export const isElement = (node: Node): node is Element => "attribs" in node;
const cellsOf = (row: Element): Element[] => childrenNamed(row, /^t[dh]$/);
const childrenNamed = (parent: Element, name: RegExp): Element[] =>
  parent.children.filter(isElement).filter((child) => name.test(child.name));

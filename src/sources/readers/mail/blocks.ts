import { DomUtils, ElementType } from "htmlparser2";
import type { Block } from "../assemble.ts";
import { blocksIn, type Element, isElement, type Node, parseHtml } from "../html.ts";
import { checkNesting } from "../limits.ts";
import { mainContent, named } from "../page/content.ts";
import { withoutTerminalCodes } from "../terminal.ts";
import { textDrafts } from "../text.ts";
import { markColours, withoutColours } from "./colours.ts";
import type { Message } from "./messages.ts";

/** `depth` counts the quotation marks before a block, or the quotations around it. Its text may have colours marked. */
export type NestedBlock = { block: Block; depth: number };

const MARKS = /^ {0,3}(?:> {0,2})*> ?/;
/** A lone line such as ">5 kg" states a bound. */
const BOUND = /^\s*>(?:=|\p{Sc}?\d)/u;

export const nestedBlocks = ({ html, text, answers }: Message): NestedBlock[] =>
  html ? htmlBlocks(html, answers !== undefined) : textBlocks(withoutTerminalCodes(text), 0);

function textBlocks(text: string, outerDepth: number): NestedBlock[] {
  const lines = text.split(/\r\n?|\n/);
  const runs: { lines: string[]; depth: number }[] = [];
  for (const [at, line] of lines.entries()) {
    const isAmongMarks = [lines[at - 1], lines[at + 1]].some((near = "") => MARKS.test(near) && !BOUND.test(near));
    const marks = BOUND.test(line) && !isAmongMarks ? "" : (MARKS.exec(line)?.[0] ?? "");
    const depth = outerDepth + marks.split(">").length - 1;
    checkNesting(depth);
    if (runs.at(-1)?.depth !== depth) runs.push({ lines: [], depth });
    runs.at(-1)?.lines.push(line.slice(marks.length));
  }
  return runs.flatMap(({ lines, depth }) =>
    textDrafts(lines.join("\n")).map(({ kind, text, label }) => ({
      // A greeting or a signature looks like a heading, and is none.
      block: { kind: kind === "item" ? kind : "paragraph", text, ...(label && { label }) },
      depth,
    })),
  );
}

function htmlBlocks(html: string, isReply: boolean): NestedBlock[] {
  const nodes = mainContent(parseHtml(html));
  const quotations = named("blockquote", nodes).filter((element) => isQuotation(element, isReply));
  const starts = quotations.map(({ startIndex }) => startIndex ?? 0);
  const ends = quotations.map(lastOffsetIn).sort((a, b) => a - b);
  joinSourceLines(nodes);
  markColours(nodes);
  let opened = 0;
  let closed = 0;
  return blocksIn(nodes).flatMap(({ offset, ...block }) => {
    while ((starts[opened] ?? Infinity) <= offset) opened++;
    while ((ends[closed] ?? Infinity) < offset) closed++;
    const depth = opened - closed;
    // Some programs quote in HTML as in plain text. A `br` gives two line breaks.
    const typed = withoutColours(block.text).replaceAll("\n\n", "\n");
    return block.kind === "paragraph" && /^ ?> /m.test(typed) ? textBlocks(typed, depth) : [{ block, depth }];
  });
}

/** Editors also use a `blockquote` to indent the sender's own words, and then style it without a bar. */
function isQuotation({ attribs }: Element, isReply: boolean): boolean {
  const { type, style, class: classes = "" } = attribs;
  return type === "cite" || /quote/.test(classes) || /border-left/.test(style ?? "") || (isReply && !style);
}

function lastOffsetIn(node: Node): number {
  const last = DomUtils.getChildren(node).at(-1);
  return last ? lastOffsetIn(last) : (node.startIndex ?? 0);
}

/** Leaves only the line breaks that a reader sees, since an old mail's header is known by its lines. */
function joinSourceLines(nodes: Node[]): void {
  for (const node of nodes) {
    if (node.type === ElementType.Text) node.data = node.data.replace(/[\r\n]+/g, " ");
    if (isElement(node) && node.name !== "pre" && !/white-space:\s*pre/.test(node.attribs.style ?? ""))
      joinSourceLines(node.children);
  }
}

import type { JSONContent } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import type { TypedBlock } from "../../../../src/change.ts";
import { isItalic, type Run, runsOf, withCodeApart } from "../../../../src/document/emphasis.ts";
import { type TreeNode, treeOf } from "../../../../src/document/tree.ts";
import type { DeskBlock } from "../../api.ts";
import { schema } from "./extensions.ts";
import { hasWords, linesIn } from "./lines.ts";

export const plainOf = ({ kind, sentences }: DeskBlock): string =>
  sentences.map(({ text }) => text).join(kind === "row" ? " | " : " ");

function asTyped({ kind, level, depth, number, opens, chart, sentences }: DeskBlock): TypedBlock {
  const runs = sentences.map(runsOf);
  const inOneLine = runs.flatMap((own, at) => (at > 0 ? [{ text: " " }, ...own] : own));
  return { kind, level, depth, number, opens, chart, texts: kind === "row" ? runs : [inOneLine] };
}

const textNodes = (runs: readonly Run[] = []): JSONContent[] =>
  withCodeApart(runs).map((run) => {
    const marks: { type: string }[] = [];
    if (run.strong) marks.push({ type: "bold" });
    if (isItalic(run)) marks.push({ type: "italic" });
    if (run.kind === "code") marks.push({ type: "code" });
    return { type: "text", text: run.text, marks };
  });

const paragraph = (runs: readonly Run[] | undefined): JSONContent => ({ type: "paragraph", content: textNodes(runs) });

function textblock({ kind, chart, texts: [runs = []] }: TypedBlock): JSONContent {
  if (kind === "code")
    return { type: "codeBlock", content: [{ type: "text", text: runs.map(({ text }) => text).join("") || " " }] };
  if (kind === "chart") return { type: "chart", attrs: { chart }, content: textNodes(runs) };
  return kind === "quotation" ? { type: "quotation", content: textNodes(runs) } : paragraph(runs);
}

function nodesOf(node: TreeNode<TypedBlock>): JSONContent[] {
  switch (node.kind) {
    case "section": {
      const heading = { type: "heading", attrs: { level: node.level }, content: textNodes(node.heading.texts[0]) };
      return [heading, ...node.children.flatMap(nodesOf)];
    }
    case "list": {
      const content = node.items.map(({ block, children }) => ({
        type: "listItem",
        content: [paragraph(block.texts[0]), ...children.flatMap(nodesOf)],
      }));
      return [
        node.ordered ? { type: "orderedList", attrs: { start: node.start }, content } : { type: "bulletList", content },
      ];
    }
    case "table": {
      const content = node.rows.map(({ texts }, row) => ({
        type: "tableRow",
        content: texts.map((runs) => ({ type: row === 0 ? "tableHeader" : "tableCell", content: [paragraph(runs)] })),
      }));
      return [{ type: "table", content }];
    }
    case "block":
      return [textblock(node.block)];
  }
}

export const docFromTyped = (typed: readonly TypedBlock[]): Node =>
  schema.nodeFromJSON({ type: "doc", content: treeOf(typed).flatMap(nodesOf) });

export const docOf = (blocks: readonly DeskBlock[]): Node => docFromTyped(blocks.map(asTyped));

function runOf({ textContent, marks }: Node): Run {
  const has = (name: string): boolean => marks.some(({ type }) => type.name === name);
  const text = has("code") ? textContent.replace(/\S(?:.*\S)?/s, "`$&`") : textContent;
  if (has("bold")) return { text, strong: true, ...(has("italic") && { italic: true }) };
  return has("italic") ? { text, strong: false } : { text };
}

/** The text as the server takes it. An empty line is no part of it. */
export const typedIn = (doc: Node): TypedBlock[] =>
  linesIn(doc)
    .filter((line) => hasWords(line) || line.opens)
    .map(({ cells, ...place }) => ({ ...place, texts: cells.map((cell) => cell.node.children.map(runOf)) }));

/** The same for two texts that differ only in spaces at the end of a line, which are worth no version. */
export const signatureOf = (typed: readonly TypedBlock[]): string => JSON.stringify(typed).replace(/ +("}]])/g, "$1");

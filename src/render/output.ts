import type { TreeNode } from "../document/tree.ts";
import { treeOf } from "../document/tree.ts";
import type { CheckedSentence, DocumentNode, Result } from "../result.ts";
import type { Article, PublishedSentence, Setting } from "./article.ts";
import { shownBlocks } from "./article.ts";
import type { Markdown } from "./markdown.ts";
import { renderMarkdown } from "./markdown.ts";

type Published = Article[number];

function sentenceOf(sentence: PublishedSentence, offsets: Markdown["offsets"]): CheckedSentence {
  const { id, text, verdict, reason, evidence, calculation, edited } = sentence;
  const cells = sentence.cells?.map((cell) => sentenceOf(cell, offsets));
  const place = cells ? { start: cells[0]?.start, end: cells.at(-1)?.end } : offsets.get(sentence);
  return {
    id,
    text,
    ...place,
    verdict,
    reason,
    evidence,
    ...(calculation && { calculation }),
    ...(edited && { edited }),
    ...(cells && { cells }),
  };
}

const idsIn = (...blocks: Published[]): string[] =>
  blocks.flatMap(({ sentences }) => sentences.flatMap(({ id }) => id ?? []));

function nodeOf(node: TreeNode<Published>): DocumentNode {
  switch (node.kind) {
    case "section":
      return {
        kind: "section",
        level: node.level,
        sentences: idsIn(node.heading),
        children: node.children.map(nodeOf),
      };
    case "table":
      return { kind: "table", sentences: idsIn(...node.rows) };
    case "list": {
      const children = node.items.map(
        ({ block, children }): DocumentNode => ({
          kind: "item",
          sentences: idsIn(block),
          children: children.map(nodeOf),
        }),
      );
      return { kind: "list", ...(node.ordered && { start: node.start }), sentences: [], children };
    }
    case "block": {
      const { kind, language } = node.block;
      const own = kind === "code" || kind === "quotation" || kind === "chart" ? kind : "paragraph";
      return { kind: own, ...(language && { language }), sentences: idsIn(node.block) };
    }
  }
}

/** A draft's sentences have ids. Those that code adds, or that an older run stored, get theirs here. */
function withIds(article: Article): Article {
  let count = 0;
  return article.map((block) => ({
    ...block,
    sentences: block.sentences.map((sentence) => (sentence.id ? sentence : { ...sentence, id: `c${++count}` })),
  }));
}

/** The parts of a result that follow from its article. */
export function outputOf(
  given: Article,
  setting: Setting = {},
): Pick<Result, "final_output" | "sentences" | "document"> {
  const article = shownBlocks(withIds(given), setting);
  const { text, offsets } = renderMarkdown(article, setting);
  return {
    final_output: text,
    sentences: article.flatMap(({ sentences }) => sentences.map((sentence) => sentenceOf(sentence, offsets))),
    document: treeOf(article).map(nodeOf),
  };
}

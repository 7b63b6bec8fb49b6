import type { Node } from "prosemirror-model";
import { Decoration, DecorationSet } from "prosemirror-view";
import type { Placed } from "../../../../src/document/draft.ts";
import { type TreeNode, treeOf } from "../../../../src/document/tree.ts";
import { VERDICTS } from "../../../../src/render/words.ts";
import type { DeskBlock } from "../../api.ts";
import { chartPictures } from "./charts.ts";
import type { Located } from "./locate.ts";

const NOT_YET = { sign: "?", name: "Not checked yet" };

/** It is drawn by the style sheet, so it is never part of what is typed, selected or copied. */
function mark(at: number, side: number, className: string, text: string): Decoration {
  function draw(): HTMLElement {
    const element = Object.assign(document.createElement("span"), { className });
    element.dataset.text = text;
    return element;
  }
  return Decoration.widget(at, draw, { side, key: `${className} ${text}`, marks: [] });
}

function marksOf({ from, to, sentence, isLast }: Located, chosen: string | undefined, showsAll: boolean): Decoration[] {
  if (!sentence)
    return [
      Decoration.inline(from, to, { class: "sentence unchecked" }),
      mark(to, 1, "flag unchecked", `${NOT_YET.sign} ${NOT_YET.name}`),
    ];
  const { id, verdict, failed, citation, before, after } = sentence;
  const { sign, name } = VERDICTS[verdict];
  const isFlagged = failed || (showsAll && verdict !== "unchecked");
  return [
    Decoration.inline(from, to, {
      class: `sentence ${verdict}${failed ? " failed" : ""}${id === chosen ? " chosen" : ""}`,
      "data-sentence": id,
    }),
    before && mark(from, -1, "aside-mark", before),
    after && mark(to, 1, "aside-mark", after),
    citation !== null && mark(to, 2, "citation", `${citation}`),
    isFlagged && isLast && mark(to, 3, `flag ${verdict}`, failed ? `${sign} ${name}` : sign),
  ].filter((each) => each instanceof Decoration);
}

type Line = Placed & { from: number; to: number };

const numbersIn = (nodes: readonly TreeNode<Line>[]): Decoration[] =>
  nodes.flatMap((node) => {
    if (node.kind === "section") return numbersIn(node.children);
    if (node.kind !== "list") return [];
    return node.items.flatMap(({ block, children }, at) => [
      ...(node.ordered ? [Decoration.node(block.from, block.to, { "data-number": `${node.start + at}.` })] : []),
      ...numbersIn(children),
    ]);
  });

/** Each sentence's verdict and marks, each step's number and each chart. `showsAll` marks those that pass too. */
export function decorationsOf(
  doc: Node,
  located: readonly Located[],
  chosen: string | undefined,
  showsAll: boolean,
  blocks: readonly DeskBlock[],
): DecorationSet {
  const lines: Line[] = [];
  doc.forEach(({ attrs: { kind = "paragraph", level, depth, number }, nodeSize }, from) => {
    lines.push({ kind, level: level ?? undefined, depth, number: number ?? undefined, from, to: from + nodeSize });
  });
  return DecorationSet.create(doc, [
    ...located.flatMap((each) => marksOf(each, chosen, showsAll)),
    ...numbersIn(treeOf(lines)),
    ...chartPictures(doc, blocks),
  ]);
}

import type { Node } from "@tiptap/pm/model";
import { Decoration, DecorationSet } from "@tiptap/pm/view";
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

function figureCell(doc: Node, inside: number): Decoration {
  const place = doc.resolve(inside);
  return Decoration.node(place.before(-1), place.after(-1), { class: "figure" });
}

/** Each sentence's verdict and marks, and each chart. `showsAll` marks those that pass too. */
export function decorationsOf(
  doc: Node,
  located: readonly Located[],
  chosen: string | undefined,
  showsAll: boolean,
  blocks: readonly DeskBlock[],
): DecorationSet {
  return DecorationSet.create(doc, [
    ...located.flatMap((each) => marksOf(each, chosen, showsAll)),
    ...located.flatMap(({ from, isFigure }) => (isFigure ? figureCell(doc, from) : [])),
    ...chartPictures(doc, blocks),
  ]);
}

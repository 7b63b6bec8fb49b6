import OfficePaste from "@intevation/tiptap-extension-office-paste";
import { Extension, type Extensions } from "@tiptap/core";
import { Fragment, type Node, Slice } from "@tiptap/pm/model";
import { Plugin } from "@tiptap/pm/state";
import { cellAround } from "@tiptap/pm/tables";
import type { EditorView } from "@tiptap/pm/view";
import { simplifyHtml } from "./foreign-html.ts";

/** ProseMirror marks what it has copied itself. */
const isOwnCopy = (html: string): boolean => html.includes("data-pm-slice");

const isParagraph = (node: Node | null): boolean => node?.type.name === "paragraph";

/** Only a paragraph at either end joins the text around the caret. A heading or a list stays what it is. */
function withBlocksKept(slice: Slice): Slice {
  const blocks = slice.content.content.filter((node) => !isParagraph(node) || node.textContent.trim() !== "");
  const content = Fragment.from(blocks);
  if (blocks.length === 0 || !content.firstChild?.isBlock) return slice;
  return new Slice(content, Number(isParagraph(content.firstChild)), Number(isParagraph(content.lastChild)));
}

/** A cell holds one line, so paragraphs that are put into it must not break up its table. */
function asOneLine({ content }: Slice, { state }: EditorView): Slice {
  const words: Node[] = [];
  content.descendants((node) => {
    if (node.isTextblock && words.length > 0) words.push(state.schema.text(" "));
    if (node.text) words.push(state.schema.text(node.text.replaceAll("\n", " "), node.marks));
  });
  return new Slice(Fragment.fromArray(words), 0, 0);
}

const isCells = ({ content }: Slice): boolean => content.childCount === 1 && content.child(0).type.spec.tableRole;

const ForeignPaste = Extension.create({
  name: "foreignPaste",
  addProseMirrorPlugins() {
    let isForeign = false;
    return [
      new Plugin({
        props: {
          transformPastedHTML(html) {
            isForeign = !isOwnCopy(html);
            return isForeign ? simplifyHtml(html) : html;
          },
          transformPasted(slice, view, isPlainText) {
            if (cellAround(view.state.selection.$head) && !isCells(slice)) return asOneLine(slice, view);
            return isForeign && !isPlainText ? withBlocksKept(slice) : slice;
          },
          handleDrop(view, { clientX, clientY }, slice) {
            const target = view.posAtCoords({ left: clientX, top: clientY });
            const isOnCell = target !== null && cellAround(view.state.doc.resolve(target.pos)) !== null;
            return isOnCell && (slice.content.childCount > 1 || slice.openStart === 0);
          },
        },
      }),
    ];
  },
});

export const PASTING: Extensions = [OfficePaste, ForeignPaste];

import type { Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { Selection } from "@tiptap/pm/state";
import type { Located } from "./locate.ts";
import { reconciled } from "./reconcile.ts";
import { reword } from "./reword.ts";

export interface EditorHandle {
  /** Puts other words, or none, in a sentence's place, as if they were typed. */
  replace(sentence: string, text: string): void;
  /** Takes up another text, in a step that can be undone. */
  adopt(doc: Node): void;
  /** Shows what code has added to a stored version, or taken from it. Gives the text then. That is no change to be saved. */
  reconcile(stored: Node): Node;
  /** The ids of the sentences that the selection touches. */
  selected(): string[];
  /** Scrolls to a sentence, and puts the caret at its end unless it is in it already. */
  reveal(sentence: string): void;
  /** Whether a sentence still stands as it was checked. */
  holds(sentence: string): boolean;
}

export function handleOf(editor: Editor, locate: (doc: Node) => Located[]): EditorHandle {
  const find = (id: string): Located | undefined =>
    locate(editor.state.doc).find(({ sentence }) => sentence?.id === id);
  return {
    replace(id, text) {
      const place = find(id);
      if (!place) return;
      const { doc, tr: change } = editor.state;
      const spaceAfter = Number(!text && doc.textBetween(place.to, place.to + 1) === " ");
      const end = reword(change, { from: place.from, to: place.to + spaceAfter }, text);
      editor.view.dispatch(change.setSelection(Selection.near(change.doc.resolve(end))));
      editor.view.focus();
    },
    adopt: (doc) => editor.commands.setContent(doc.toJSON()),
    reconcile(stored) {
      const change = reconciled(editor.state, stored);
      if (change.docChanged) editor.view.dispatch(change.setMeta("preventUpdate", true));
      return editor.state.doc;
    },
    holds: (id) => find(id) !== undefined,
    selected() {
      const ranges = editor.state.selection.empty ? [] : editor.state.selection.ranges;
      const touched = locate(editor.state.doc).filter(({ from, to }) =>
        ranges.some(({ $from, $to }) => from < $to.pos && to > $from.pos),
      );
      return [...new Set(touched.flatMap(({ sentence }) => sentence?.id ?? []))];
    },
    reveal(id) {
      const place = find(id);
      const { head } = editor.state.selection;
      if (place && (head < place.from || head > place.to)) {
        // The browser would otherwise put its own old caret back when the text next gets the focus.
        if (!editor.isFocused) getSelection()?.removeAllRanges();
        editor.commands.setTextSelection(place.to);
      }
      editor.view.dom.querySelector(`[data-sentence="${CSS.escape(id)}"]`)?.scrollIntoView({ block: "nearest" });
    },
  };
}

import { diffWordsWithSpace } from "diff";
import { type EditorState, Selection, type Transaction } from "prosemirror-state";

/** Changes only the words that differ, so that the others keep their bold and italics. An empty text takes the sentence out. */
export function reworded(
  { doc, tr: change }: EditorState,
  { from, to }: { from: number; to: number },
  text: string,
): Transaction {
  if (!text) return change.delete(from, to + Number(doc.textBetween(to, to + 1) === " "));
  let at = from;
  for (const { value, added, removed } of diffWordsWithSpace(
    doc.textBetween(from, to),
    text.replace(/`([^`]+)`/g, "$1"),
  )) {
    if (removed) change.delete(at, at + value.length);
    else if (added) change.insertText(value, at);
    if (!removed) at += value.length;
  }
  return change.setSelection(Selection.near(change.doc.resolve(at)));
}

import type { Transaction } from "@tiptap/pm/state";
import { diffWordsWithSpace } from "diff";

/** Changes only the words that differ, so that the others keep their bold and italics. Gives the place where they end. */
export function reword(change: Transaction, { from, to }: { from: number; to: number }, text: string): number {
  let at = from;
  const parts = diffWordsWithSpace(change.doc.textBetween(from, to), text.replace(/`([^`]+)`/g, "$1"));
  for (const { value, added, removed } of parts) {
    if (removed) change.delete(at, at + value.length);
    else if (added) change.insertText(value, at);
    if (!removed) at += value.length;
  }
  return at;
}

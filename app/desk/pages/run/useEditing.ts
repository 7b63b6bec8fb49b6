import type { Node } from "@tiptap/pm/model";
import { type RefObject, useEffect, useState } from "react";
import type { DeskBlock, RunView } from "../../api.ts";
import { docFromTyped, docOf, signatureOf, typedIn } from "../editor/convert.ts";
import type { EditorHandle } from "../editor/handle.ts";
import { type Saver, type Saving, saverOf } from "./saver.ts";
import { isThisTabs, passesThrough, type Unsent, unsentOf } from "./unsent.ts";

/** The blocks that the editor holds. What code adds after them is shown apart, since each version has its own. */
export const ownBlocks = ({ blocks }: RunView): DeskBlock[] =>
  blocks.slice(0, blocks.findLastIndex(({ fixed }) => !fixed) + 1);

/** Another tab's typing is taken up unasked only where this version is all that it made. */
function isToResume(unsent: Unsent, { id }: RunView): boolean {
  const { sent, typed } = unsent;
  if (isThisTabs(unsent)) return passesThrough(unsent, id);
  return sent?.name === id && signatureOf(sent.typed) === signatureOf(typed);
}

export interface Editing {
  /** The text that the editor opens with. */
  doc: Node;
  saving: Saving;
  saver: Saver;
  /** Typing that a closed tab left, or that was done over another version. */
  strays: Unsent[];
}

/** Keeps the editor, the stored versions and the page's address in step. */
export function useEditing(first: RunView, editor: RefObject<EditorHandle | null>): Editing {
  const [{ doc, saver, strays, isResumed }] = useState(() => {
    const stored = docOf(ownBlocks(first));
    const unsent = unsentOf(first.root);
    const resumed = unsent.find((each) => isToResume(each, first));
    return {
      doc: resumed ? docFromTyped(resumed.typed) : stored,
      saver: saverOf({ first, text: typedIn(stored), resumed }, (next) => setSaving(next)),
      strays: unsent.filter((each) => each !== resumed),
      isResumed: resumed !== undefined,
    };
  });
  const [saving, setSaving] = useState<Saving>({ head: first, phase: isResumed ? "checking" : "saved", error: "" });

  useEffect(() => {
    if (isResumed) saver.flush().catch(() => {});
    return saver.leave;
  }, [saver, isResumed]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each report of the saver may bring a new version.
  useEffect(() => {
    saver.settle((head) => typedIn(editor.current?.reconcile(docOf(ownBlocks(head))) ?? doc));
  }, [saving]);

  return { doc, saving, saver, strays };
}

import type { TypedBlock } from "../change.ts";
import { printable } from "../text/lines.ts";
import { type Emphasis, type Sentence, unnumbered } from "./draft.ts";
import { type Emphasised, sliceOf } from "./emphasis.ts";

/** Typed runs as one line, with single spaces. */
export function typedLine(runs: TypedBlock["texts"][number]): Emphasised {
  let text = "";
  const emphasis: Emphasis[] = [];
  for (const { text: words, strong, italic } of runs) {
    const start = text.length;
    text = `${text}${printable(words)}`.replace(/\s+/g, " ").trimStart();
    const first = start + Number(text[start] === " ");
    const end = text.trimEnd().length;
    if (strong !== undefined && first < end) emphasis.push({ start: first, end, strong, ...(italic && { italic }) });
  }
  return sliceOf({ text, emphasis }, 0, text.trimEnd().length);
}

export const hasSameEmphasis = (one: Emphasised, other: Emphasised): boolean =>
  JSON.stringify(one.emphasis) === JSON.stringify(other.emphasis);

/** Bold and italics need no new check. */
export const withEmphasis = (old: Sentence, words: Emphasised): Sentence =>
  hasSameEmphasis(old, words) ? old : { ...old, emphasis: words.emphasis };

/** A person's words, with the id and the evidence of the sentence that they replace. */
export const asOwnWords = (words: Emphasised, replaced: Sentence = unnumbered("")): Sentence => ({
  id: replaced.id,
  notes: replaced.notes,
  ...words,
  pinned: "edit",
});

/** What code put in for a template's open field, and a person has left standing. */
export const asLeftOpen = (words: Emphasised): Sentence => ({ ...unnumbered(""), ...words, template: "open" });

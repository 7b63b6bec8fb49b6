import { isHeading, leavesIn, type Sentence, unnumbered } from "../../src/document/draft.ts";
import { replaceLeaves, wellFormed } from "../../src/document/shape.ts";
import { InputError } from "../../src/errors.ts";
import { quoteOf } from "../../src/research/notes.ts";
import { shortName } from "../../src/sources/names.ts";
import type { Mend } from "../../src/team/refresh/mending.ts";
import { listed } from "../../src/text/lines.ts";

/** Code alone: a sentence whose source has changed gives way to a quotation of the new words, and one whose source has gone is cut. */
export const mendByQuoting: Mend = ({ blocks, stale, retitled, research_notes, instruction, update }) => {
  if (instruction)
    throw new InputError(
      "Following an instruction needs a capable model. Without one, `refresh` replaces the quotations whose source has changed.",
    );
  const headings = new Set(blocks.filter(isHeading).flatMap(({ sentences }) => sentences));
  const leaves = leavesIn(blocks);
  function requoted(leaf: Sentence): Sentence[] {
    if (leaf.pinned) return [leaf];
    if (headings.has(leaf)) return [{ ...leaf, text: retitled.get(leaf.text) ?? leaf.text }];
    if (!stale.has(leaf.id)) return [leaf];
    const notes = research_notes.filter(({ id, query }) => !query && leaf.notes.includes(id));
    const previous = leaves[leaves.indexOf(leaf) - 1]?.text ?? "";
    return notes.map((note, at) => {
      const hasItsLead = at > 0 || previous.endsWith(quoteOf(note).slice(0, -note.text.length).trim());
      const quotation = unnumbered(hasItsLead ? note.text : quoteOf(note), [note.id]);
      return { ...quotation, id: at === 0 ? leaf.id : "" };
    });
  }
  const message = `Without a capable model, nothing new is taken in from ${listed(update.sources.map((source) => shortName(source)))}. To take it in, write the text again.`;
  return {
    drafts: [{ by: "editor", round: 0, blocks: wellFormed(replaceLeaves(blocks, requoted), blocks) }],
    feedback: [],
    warnings: update.isInFigures || update.sources.length === 0 ? [] : [{ code: "source_changed", message }],
  };
};

import { isHeading, type Sentence, unnumbered } from "../../src/document/draft.ts";
import { replaceLeaves, wellFormed } from "../../src/document/shape.ts";
import { InputError } from "../../src/errors.ts";
import { quoteOf } from "../../src/research/notes.ts";
import type { Mend } from "../../src/team/refresh/mending.ts";

/** Code alone: a sentence whose source has changed gives way to a quotation of the new words, and one whose source has gone is cut. */
export const mendByQuoting: Mend = ({ blocks, stale, research_notes, instruction }) => {
  if (instruction)
    throw new InputError(
      "Following an instruction needs a capable model. Without one, `refresh` replaces the quotations whose source has changed.",
    );
  const headings = new Set(blocks.filter(isHeading).flatMap(({ sentences }) => sentences));
  function requoted(leaf: Sentence): Sentence[] {
    if (!stale.has(leaf.id) || leaf.pinned || headings.has(leaf)) return [leaf];
    const notes = research_notes.filter(({ id, query }) => !query && leaf.notes.includes(id));
    return notes.map((note, at) => ({ ...unnumbered(quoteOf(note), [note.id]), id: at === 0 ? leaf.id : "" }));
  }
  return {
    drafts: [{ by: "editor", round: 0, blocks: wellFormed(replaceLeaves(blocks, requoted), blocks) }],
    feedback: [],
  };
};

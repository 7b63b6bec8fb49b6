import { assignIds, type Block, isHeading, isProse, type Sentence, unnumbered } from "../../document/draft.ts";
import { type Note, quoteOf } from "../../research/notes.ts";
import type { Mended } from "../../verify/cuts.ts";
import { type CheckBasis, checkedSentence, fails, followsItsLead, verdictsOf } from "../../verify/verdicts.ts";
import { titleFor } from "./title.ts";

/** A note as a quotation that a reader can follow after a sentence citing `before`, if it can be one. */
export function quotationOf(note: Note, before: readonly Note[]): Sentence | undefined {
  if (note.kind === "code") return undefined;
  if (followsItsLead(note, before)) return unnumbered(note.text, [note.id]);
  return note.standsAlone ? unnumbered(quoteOf(note), [note.id]) : undefined;
}

/** Cuts each failing sentence, and quotes its notes in its place unless the text has them already. */
export function mend(blocks: readonly Block[], basis: CheckBasis): Mended {
  const verdicts = verdictsOf(blocks, basis);
  const failing = new Set(verdicts.filter(fails).map(({ claim }) => claim.sentence));
  const notesOf = new Map(verdicts.map(({ claim }) => [claim.sentence, claim.notes]));
  const told = new Set(verdicts.flatMap(({ claim }) => (failing.has(claim.sentence) ? [] : claim.sentence.notes)));
  let before: readonly Note[] = [];

  const mended = blocks.map((block) => {
    if (isHeading(block)) before = [];
    const sentences: Sentence[] = [];
    for (const sentence of block.sentences) {
      const notes = notesOf.get(sentence) ?? [];
      if (!failing.has(sentence)) {
        sentences.push(sentence);
        before = notes;
      } else if (block.kind === "title") {
        sentences.push(unnumbered(titleFor(basis.task, basis.notes)));
      } else if (isProse(block)) {
        for (const note of notes) {
          const quotation = told.has(note.id) ? undefined : quotationOf(note, before);
          if (!quotation) continue;
          sentences.push(quotation);
          told.add(note.id);
          before = [note];
        }
      }
    }
    return { ...block, sentences };
  });
  return { blocks: assignIds(mended, blocks), removed: verdicts.filter(fails).map(checkedSentence) };
}

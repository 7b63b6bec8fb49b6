import { type Block, isHeading, isProse, type Sentence, unnumbered } from "../../document/draft.ts";
import { replaceLeaves, wellFormed } from "../../document/shape.ts";
import { type Note, quoteOf } from "../../research/notes.ts";
import type { Mended } from "../../verify/cuts.ts";
import { type CheckBasis, checkedSentence, followsItsLead, mustGo, verdictsOf } from "../../verify/verdicts.ts";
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
  const failing = new Set(verdicts.filter(mustGo).map(({ claim }) => claim.sentence));
  const claims = new Map(verdicts.map(({ claim }) => [claim.sentence, claim]));
  const told = new Set(verdicts.flatMap(({ claim }) => (failing.has(claim.sentence) ? [] : claim.sentence.notes)));
  let before: readonly Note[] = [];

  const mended = replaceLeaves(blocks, (sentence, block) => {
    const notes = claims.get(sentence)?.notes ?? [];
    if (isHeading(block)) before = [];
    if (!failing.has(sentence)) {
      before = notes;
      return [sentence];
    }
    if (block.kind === "title") return [unnumbered(titleFor(basis.task, basis.notes))];
    return (isProse(block) ? notes : []).flatMap((note) => {
      const quotation = told.has(note.id) ? undefined : quotationOf(note, before);
      if (!quotation) return [];
      told.add(note.id);
      before = [note];
      return quotation;
    });
  });
  return { blocks: wellFormed(mended, blocks), removed: verdicts.filter(mustGo).map(checkedSentence) };
}

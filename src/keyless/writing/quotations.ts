import { type Block, type Sentence, single, unnumbered } from "../../document/draft.ts";
import { wellFormed } from "../../document/shape.ts";
import { positionOf, quoteOf, type ResearchNote } from "../../research/notes.ts";
import { type PlacedNote, storyline } from "./storyline.ts";
import { titleFor } from "./title.ts";

/** A block for each passage, under the task's questions or else the sources' own headings. */
export function layOut(
  line: readonly PlacedNote[],
  wordingOf: (step: PlacedNote) => Sentence[],
  kind: "paragraph" | "quotation",
  title: string,
): Block[] {
  const several = new Set(line.map(({ source }) => source)).size > 1;
  const blocks: Block[] = title ? [single("title", title)] : [];
  let heading = "";
  let passage = 0;
  for (const step of line) {
    const fromSource = step.headings.at(-1) ?? (several || heading ? step.title : "");
    const above = step.section || (step.answers ? "" : fromSource);
    if (above !== heading && above !== title) blocks.push(single("heading", above));
    const isListed = step.kind === "item" || step.kind === "row";
    if (isListed) blocks.push({ kind: "item", sentences: [] });
    else if (positionOf(step).passage !== passage || blocks.at(-1)?.kind !== kind) blocks.push({ kind, sentences: [] });
    blocks.at(-1)?.sentences.push(...wordingOf(step));
    [heading, passage] = [above, positionOf(step).passage];
  }
  return wellFormed(blocks);
}

export const quoted = (step: PlacedNote): Sentence[] => [
  unnumbered(step.follows ? step.text : quoteOf(step), [step.id]),
];

/** The writer's plain way: a brief of quotations. */
export const briefOfQuotations = (notes: readonly ResearchNote[], task: string, words: number): Block[] =>
  layOut(storyline(notes, task, words), quoted, "quotation", titleFor(task, notes));

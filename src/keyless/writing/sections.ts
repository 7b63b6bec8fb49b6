import { bestFirst, quoteOf, type ResearchNote } from "../../research/notes.ts";
import type { PlannedSection } from "../../research/outline.ts";
import { shareIn, stemsOf } from "../../text/words.ts";

/**
 * The notes for each section of an outline. A note that several sections found goes to the one that ranks it highest, and in
 * a tie to the one whose question is most like it. A section that would lose all its notes takes back its best.
 */
export function notesForSections(
  sections: readonly PlannedSection[],
  notes: readonly ResearchNote[],
): { notes: ResearchNote[]; words: number }[] {
  const overlap = (note: ResearchNote): number => shareIn(stemsOf(note.question), stemsOf(quoteOf(note)));
  const placed = new Map<string, ResearchNote>();
  for (const note of notes.toSorted((a, b) => a.rank - b.rank || overlap(b) - overlap(a)))
    if (!placed.has(note.id)) placed.set(note.id, note);

  const heldBy = (question: string): ResearchNote[] =>
    notes.filter((note) => note.question === question && placed.get(note.id) === note);
  const canBeSpared = ({ id }: ResearchNote): boolean => heldBy(placed.get(id)?.question ?? "").length > 1;
  for (const { question } of sections) {
    if (heldBy(question).length > 0) continue;
    const best = bestFirst(notes.filter((note) => note.question === question)).find(canBeSpared);
    if (best) placed.set(best.id, best);
  }
  return sections.map(({ question, words }) => ({ notes: heldBy(question), words }));
}

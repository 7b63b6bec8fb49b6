import type { TeamState } from "../../graphs/state.ts";
import type { Block } from "../../src/document/draft.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { caveatOf } from "../../src/keyless/caveats.ts";
import { withLead } from "../../src/keyless/notes.ts";
import { mend } from "../../src/keyless/writing/mend.ts";
import { briefOfQuotations } from "../../src/keyless/writing/quotations.ts";
import { notesForSections } from "../../src/keyless/writing/sections.ts";
import { withAllSides } from "../../src/keyless/writing/sides.ts";
import { headingsFor, titleFor, topicAsTitle } from "../../src/keyless/writing/title.ts";
import { checkedArticle } from "../../src/render/article.ts";
import type { SourceConflict } from "../../src/research/conflicts.ts";
import type { Note, ResearchNote } from "../../src/research/notes.ts";
import { checkBasisOf, conflictsIn, quotableNotes } from "../../src/team/evidence.ts";
import type { Finishing } from "../../src/team/finishing.ts";
import { underOutline } from "../../src/team/outline-by-rule.ts";
import { targetWords } from "../../src/team/plan.ts";
import { labelsFor } from "../../src/text/labels.ts";
import type { CheckBasis } from "../../src/verify/verdicts.ts";

const quotable = (state: TeamState): ResearchNote[] => quotableNotes(state).map(withLead);

const quotableConflicts = (state: TeamState): SourceConflict[] =>
  conflictsIn(state).map((conflict) => ({ ...conflict, sides: conflict.sides.map(withLead) }));

function basisOf(state: TeamState): CheckBasis {
  const { task } = state;
  const notes = quotable(state);
  const { copiedHeadings = [], ...basis } = checkBasisOf(state);
  return {
    ...basis,
    notes,
    copiedHeadings: [...copiedHeadings, titleFor(task, notes), topicAsTitle(task), ...headingsFor(task, notes)],
  };
}

/** What a reader must know before a sentence: that sources disagree, or that its own marks it as a myth or out of date. */
function caveatFor(notes: readonly Note[], { conflicts, language }: TeamState): string | null {
  const labels = labelsFor(language);
  const heading = notes.map(caveatOf).find(Boolean);
  if (heading) return labels.underHeading.replace("{}", () => heading);
  const sides = conflicts.flatMap(({ sides, outdated }) => (outdated.length === 0 ? sides : []));
  return notes.some(({ id }) => sides.includes(id)) ? labels.disagreement : null;
}

function quotationsFor(state: TeamState): Block[] {
  const { task, plan } = state;
  const notes = quotable(state);
  if (!plan?.outlined) return briefOfQuotations(notes, task, targetWords(state));
  const bodies = notesForSections(plan.sections ?? [], notes).map((own) =>
    briefOfQuotations(own.notes, task, own.words),
  );
  return wellFormed(underOutline(plan, titleFor(task, notes), bodies));
}

/** With no capable model to word things, code quotes a failed sentence's notes and a conflict's other side, and labels them. */
export const finishByQuoting: Finishing = {
  basisOf,
  prepare: (blocks, state) => withAllSides(blocks, quotableConflicts(state)),
  mend,
  appendixOf: () => [],
  lastResort: (state) => withAllSides(quotationsFor(state), quotableConflicts(state)),
  toArticle: (blocks, state) => checkedArticle(blocks, basisOf(state), (notes) => caveatFor(notes, state)),
};

import { caveatOf } from "../../src/keyless/caveats.ts";
import { mend } from "../../src/keyless/writing/mend.ts";
import { briefOfQuotations } from "../../src/keyless/writing/quotations.ts";
import { withAllSides } from "../../src/keyless/writing/sides.ts";
import { headingsFor, titleFor } from "../../src/keyless/writing/title.ts";
import { checkedArticle } from "../../src/render/article.ts";
import type { Note } from "../../src/research/notes.ts";
import type { KeylessFinishing } from "../../src/team/finishing.ts";
import type { TeamState } from "../../src/team/state.ts";
import { checkBasisOf, targetWords, usableNotes } from "../../src/team/state.ts";
import { labelsFor } from "../../src/text/labels.ts";
import type { CheckBasis } from "../../src/verify/verdicts.ts";

function basisOf(state: TeamState): CheckBasis {
  const { task, notes, ...rest } = checkBasisOf(state);
  return { task, notes, ...rest, copiedHeadings: [titleFor(task, notes), ...headingsFor(task, notes)] };
}

/** What a reader must know before a sentence: that sources disagree, or that its own marks it as a myth or out of date. */
function caveatFor(notes: readonly Note[], { disputes, language }: TeamState): string | null {
  const labels = labelsFor(language);
  const heading = notes.map(caveatOf).find(Boolean);
  if (heading) return labels.underHeading.replace("{}", () => heading);
  const sides = disputes.flatMap(({ sides, outdated }) => (outdated.length === 0 ? sides : []));
  return notes.some(({ id }) => sides.some((side) => side.id === id)) ? labels.disagreement : null;
}

/** With no capable model to word things, code quotes a failed sentence's notes and a conflict's other side, and labels them. */
export const keylessFinishing: KeylessFinishing = {
  basisOf,
  prepare: (blocks, { disputes }) => withAllSides(blocks, disputes),
  mend,
  toArticle: (blocks, state) => checkedArticle(blocks, basisOf(state), (notes) => caveatFor(notes, state)),
  quoteNotes: (state) =>
    withAllSides(briefOfQuotations(usableNotes(state), state.task, targetWords(state)), state.disputes),
};

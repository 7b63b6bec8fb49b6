import type { TeamState } from "../../graphs/state.ts";
import type { Block } from "../document/draft.ts";
import { hasPersonsFeedback } from "../document/feedback.ts";
import { replaceLeaves, wellFormed } from "../document/shape.ts";
import type { Mended } from "../verify/cuts.ts";
import { type CheckBasis, checkedSentence, unsupported, verdictsOf } from "../verify/verdicts.ts";

export const IS_STRUCK_OUT = "It is about a section that was struck out of the outline.";

/** Once a person has asked for a change, they may have asked for a section back. Only a model can tell that. */
export const mayCutStruckOut = ({ revising, feedback }: TeamState): boolean =>
  revising === null && !hasPersonsFeedback(feedback);

/** Takes out the sentences that the reviewer found to be about a struck-out section, however true they are. */
export function cutStruckOut(blocks: readonly Block[], ids: readonly string[], basis: CheckBasis): Mended {
  const struck = verdictsOf(blocks, basis).filter(({ claim: { sentence } }) => ids.includes(sentence.id));
  const gone = new Set(struck.map(({ claim }) => claim.sentence));
  const cut = replaceLeaves(blocks, (leaf) => (gone.has(leaf) ? [] : [leaf]));
  return {
    blocks: wellFormed(cut, blocks),
    removed: struck.map((each) => checkedSentence({ ...each, ...unsupported(IS_STRUCK_OUT, "model") })),
  };
}

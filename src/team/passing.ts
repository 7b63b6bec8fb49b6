import type { TeamState } from "../../graphs/state.ts";
import { type Block, isHeading } from "../document/draft.ts";
import type { CheckedSentence } from "../result.ts";
import { notesBehind, verdictsOf } from "../verify/verdicts.ts";
import { currentDraft } from "./drafts.ts";
import { type Finishing, mendFully } from "./finishing.ts";

interface Passing {
  blocks: Block[];
  removed: CheckedSentence[];
  /** Nothing was taken out since the reviewer read it. */
  asReviewed: boolean;
}

/** What may be published. Nothing here trusts an earlier node: each sentence must pass under its present key. */
export function passing(state: TeamState, finishing: Finishing): Passing {
  const draft = currentDraft(state);
  if (state.route !== "researched") return { blocks: draft, removed: [], asReviewed: true };
  const basis = finishing.basisOf(state);
  const mended = mendFully(finishing, draft, basis);
  const removed = [...state.removed, ...mended.removed];
  const body = verdictsOf(mended.blocks, basis).filter(({ claim }) => !isHeading(claim));
  if (body.some((verdict) => notesBehind(verdict).length > 0 || state.revising))
    return { blocks: mended.blocks, removed, asReviewed: mended.removed.length === 0 && !state.feedback.at(-1)?.cut };
  return { blocks: mendFully(finishing, finishing.lastResort(state), basis).blocks, removed, asReviewed: false };
}

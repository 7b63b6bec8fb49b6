import type { TeamState } from "../../graphs/state.ts";
import type { Block } from "../document/draft.ts";
import type { Article } from "../render/article.ts";
import { checkedArticle } from "../render/article.ts";
import type { Mended } from "../verify/cuts.ts";
import { cutFailed } from "../verify/cuts.ts";
import type { CheckBasis } from "../verify/verdicts.ts";
import { closingSections, gapsToCheck } from "./closing.ts";
import { checkBasisOf } from "./evidence.ts";

/** How code gets from a checked draft to a text that may be published. */
export interface Finishing {
  basisOf(state: TeamState): CheckBasis;
  /** The draft as it goes to the check and the reviewer. */
  prepare(blocks: readonly Block[], state: TeamState): Block[];
  /** Takes out each sentence that fails. */
  mend(blocks: readonly Block[], basis: CheckBasis): Mended;
  /** What would be printed after the text, and so must be checked with it. */
  appendixOf(state: TeamState): Block[];
  /** A text to publish if nothing of the draft passes. */
  lastResort(state: TeamState): Block[];
  toArticle(blocks: readonly Block[], state: TeamState): Article;
}

export type ChooseFinishing = (state: TeamState) => Finishing;

/** A capable writer's text is only ever cut. What code has to say goes after it. */
export const finishByCutting: Finishing = {
  basisOf: checkBasisOf,
  prepare: (blocks) => [...blocks],
  mend: cutFailed,
  appendixOf: gapsToCheck,
  lastResort: () => [],
  toArticle: (blocks, state) => [
    ...checkedArticle(blocks, checkBasisOf(state)).map((block) => ({
      ...block,
      sentences: block.sentences.map((sentence) => ({
        ...sentence,
        quoted: sentence.quoted && block.kind === "quotation",
      })),
    })),
    ...(blocks.length > 0 ? closingSections(blocks, state) : []),
  ],
};

/** Mends until every sentence passes, with no judge: what follows a cut has lost its verdict, so it goes too. */
export function mendFully({ mend }: Finishing, blocks: readonly Block[], basis: CheckBasis): Mended {
  const result: Mended = { blocks: [...blocks], removed: [] };
  for (let passes = 0; ; passes++) {
    const pass = mend(result.blocks, basis);
    if (pass.removed.length === 0) return result;
    result.removed.push(...pass.removed);
    // Each pass takes out at least one of the writer's sentences. Were that ever not so, publish nothing.
    result.blocks = passes > 2 * blocks.reduce((sum, block) => sum + block.sentences.length, 1) ? [] : pass.blocks;
  }
}

import type { Block } from "../document/draft.ts";
import type { Article } from "../render/article.ts";
import type { Mended } from "../verify/cuts.ts";
import type { CheckBasis } from "../verify/verdicts.ts";
import type { TeamState } from "./state.ts";

/** How code gets from a checked draft to a text that may be published. */
export interface Finishing {
  basisOf(state: TeamState): CheckBasis;
  /** The draft as it goes to the check and the reviewer. */
  prepare(blocks: readonly Block[], state: TeamState): Block[];
  /** Takes out each sentence that fails. */
  mend(blocks: readonly Block[], basis: CheckBasis): Mended;
  toArticle(blocks: readonly Block[], state: TeamState): Article;
}

/** The keyless way can also make a text from the notes alone. */
export interface KeylessFinishing extends Finishing {
  quoteNotes(state: TeamState): Block[];
}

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

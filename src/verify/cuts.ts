import type { Block } from "../document/draft.ts";
import { replaceLeaves, wellFormed } from "../document/shape.ts";
import type { CheckedSentence } from "../result.ts";
import type { CheckBasis } from "./verdicts.ts";
import { checkedSentence, mustGo, verdictsOf } from "./verdicts.ts";

export interface Mended {
  blocks: Block[];
  removed: CheckedSentence[];
}

/** Takes out each failing sentence, and puts nothing in its place. A failing cell is left empty, and its table stays whole. */
export function cutFailed(blocks: readonly Block[], basis: CheckBasis): Mended {
  const failed = verdictsOf(blocks, basis).filter(mustGo);
  const gone = new Set(failed.map(({ claim }) => claim.sentence));
  const cut = replaceLeaves(blocks, (leaf) => (gone.has(leaf) ? [] : [leaf]));
  return { blocks: wellFormed(cut, blocks), removed: failed.map(checkedSentence) };
}

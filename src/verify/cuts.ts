import type { Block } from "../document/draft.ts";
import { assignIds, cellsOf, unnumbered } from "../document/draft.ts";
import type { CheckedSentence } from "../result.ts";
import type { CheckBasis } from "./verdicts.ts";
import { checkedSentence, fails, verdictsOf } from "./verdicts.ts";

export interface Mended {
  blocks: Block[];
  removed: CheckedSentence[];
}

/** Takes out each failing sentence, and puts nothing in its place. A table whose header fails keeps an empty one. */
export function cutFailed(blocks: readonly Block[], basis: CheckBasis): Mended {
  const failed = verdictsOf(blocks, basis).filter(fails);
  const claims = new Map(failed.map(({ claim }) => [claim.sentence, claim]));
  const cut = blocks
    .map((block) => ({
      ...block,
      sentences: block.sentences.flatMap((sentence) => {
        const claim = claims.get(sentence);
        if (!claim) return sentence;
        return claim.isHeader ? unnumbered(`|${" |".repeat(cellsOf(sentence.text).length)}`) : [];
      }),
    }))
    .filter(({ sentences }) => sentences.length > 0);
  const isRow = (at: number): boolean => cut[at]?.kind === "row";
  const whole = cut.filter((_, at) => !isRow(at) || isRow(at - 1) || isRow(at + 1));
  return { blocks: assignIds(whole, blocks), removed: failed.map(checkedSentence) };
}

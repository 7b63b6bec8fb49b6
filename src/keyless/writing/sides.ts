import { assignIds, type Block, sentencesIn } from "../../document/draft.ts";
import type { SourceConflict } from "../../research/conflicts.ts";
import { quotationOf } from "./mend.ts";

/** Where a text gives one side of an open dispute, quotes the other sides after that block. */
export function withAllSides(blocks: readonly Block[], disputes: readonly SourceConflict[]): Block[] {
  const cited = new Set(sentencesIn(blocks).flatMap(({ notes }) => notes));
  const result = blocks.flatMap((block): Block[] => {
    const missing = disputes
      .filter(
        ({ sides, outdated }) =>
          outdated.length === 0 && sides.some(({ id }) => block.sentences.some(({ notes }) => notes.includes(id))),
      )
      .flatMap(({ sides }) => sides.filter(({ id }) => !cited.has(id) && cited.add(id)));
    return [block, { kind: "quotation", sentences: missing.flatMap((note) => quotationOf(note, []) ?? []) }];
  });
  return assignIds(result);
}

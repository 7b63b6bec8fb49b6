import { type Block, sentencesIn } from "../../document/draft.ts";
import { wellFormed } from "../../document/shape.ts";
import { tableAround } from "../../document/tree.ts";
import type { SourceConflict } from "../../research/conflicts.ts";
import { uniqueBy } from "../../unique.ts";
import { quotationOf } from "./mend.ts";

/** Where a text gives one side of an open conflict, quotes the other sides after that block. */
export function withAllSides(blocks: readonly Block[], conflicts: readonly SourceConflict[]): Block[] {
  const cited = new Set(sentencesIn(blocks).flatMap(({ notes }) => notes));
  const result = blocks.flatMap((block, at): Block[] => {
    // Nothing may come between a table's rows.
    if (block.kind === "row" && blocks[at + 1]?.kind === "row") return [block];
    const told = sentencesIn(block.kind === "row" ? tableAround(blocks, at) : [block]);
    const uncited = conflicts
      .filter(
        ({ sides, outdated }) =>
          outdated.length === 0 &&
          sides.some(({ id }) => told.some(({ notes, pinned }) => !pinned && notes.includes(id))),
      )
      .flatMap(({ sides }) => sides.filter(({ id }) => !cited.has(id)));
    const missing = uniqueBy(uncited, ({ id }) => id);
    for (const { id } of missing) cited.add(id);
    const sentences = missing.flatMap((note) => quotationOf(note, []) ?? []);
    return sentences.length > 0 ? [block, { kind: "quotation", sentences }] : [block];
  });
  return wellFormed(result);
}

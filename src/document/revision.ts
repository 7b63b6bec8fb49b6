import { z } from "zod";
import type { Block } from "./draft.ts";
import { blocksFrom, blocksOf, sentencesFrom, WrittenBlock, WrittenSentence } from "./from-model.ts";

export const Revision = z.object({
  changes: z.array(z.object({ id: z.string(), sentences: z.array(WrittenSentence) })),
  additions: z.array(
    z.object({
      after: z.string().describe("The id of a sentence. The new blocks follow its block."),
      blocks: z.array(WrittenBlock),
    }),
  ),
});
export type Revision = z.infer<typeof Revision>;

export interface Scope {
  /** The ids of the sentences that may change. Undefined opens all of them. */
  open: ReadonlySet<string | null> | undefined;
  mayAdd: boolean;
}

/** Code holds a revision to its scope, whatever else the model rewrote. */
export function applyRevision(
  blocks: readonly Block[],
  { changes, additions }: Revision,
  { open, mayAdd }: Scope,
): Block[] {
  return blocks.flatMap((block) => {
    const sentences = block.sentences.flatMap((sentence) => {
      const change = !open || open.has(sentence.id) ? changes.find(({ id }) => id === sentence.id) : undefined;
      return change ? change.sentences.flatMap((written) => sentencesFrom(block.kind, written)) : [sentence];
    });
    const added = mayAdd ? additions.filter(({ after }) => block.sentences.some(({ id }) => id === after)) : [];
    return [
      ...blocksOf(block.kind, sentences, block.language),
      ...added.flatMap((addition) => addition.blocks.flatMap(blocksFrom)),
    ];
  });
}

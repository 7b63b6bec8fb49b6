import { z } from "zod";
import type { Block, Sentence } from "./draft.ts";
import { leavesIn, rowOf } from "./draft.ts";
import { asOne, blocksFrom, contentFrom, WrittenBlock, WrittenSentence } from "./from-model.ts";
import { replaceLeaves } from "./shape.ts";
import { opensTable, tableAround } from "./tree.ts";

export const Revision = z.object({
  changes: z.array(
    z.object({
      id: z.string().describe("Of a sentence, a cell or a row."),
      sentences: z
        .array(WrittenSentence)
        .describe("What replaces it: nothing to delete it, and for a row all its cells."),
    }),
  ),
  additions: z.array(
    z.object({
      after: z.string().describe('The id of a sentence or row, whose block the new ones follow. "" puts them first.'),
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

/** The first of a sentence's replacements takes over its id, and so do a row's cells, column by column. */
export const inPlaceOf = (old: Sentence, made: readonly Sentence[]): Sentence[] =>
  made.map((sentence, at) => {
    if (at > 0) return sentence;
    if (!sentence.cells) return { ...sentence, id: old.id };
    return rowOf(
      sentence.cells.map((cell, column) => ({ ...cell, id: old.cells?.[column]?.id ?? "" })),
      old.id,
    );
  });

/** Changes whole rows. A row that is gone leaves its block empty, so that a table still has its header's place. */
export function replaceRows(blocks: readonly Block[], replace: (row: Sentence) => Sentence[] | undefined): Block[] {
  return blocks.flatMap((block, at) => {
    const [row] = block.kind === "row" ? block.sentences : [];
    const made = row && replace(row);
    if (!made) return block;
    const [first, ...more] = inPlaceOf(row, made);
    const own = { ...block, ...(opensTable(blocks, at) && { opens: true as const }), sentences: first ? [first] : [] };
    return [own, ...more.map((each): Block => ({ kind: "row", sentences: [each] }))];
  });
}

const holds = (block: Block, id: string): boolean =>
  [...block.sentences, ...leavesIn([block])].some((sentence) => sentence.id === id);

/** The block that an addition follows, or -1. Only more rows may go inside a table. */
function anchorOf(blocks: readonly Block[], after: string, added: readonly Block[]): number | undefined {
  if (after === "") return blocks[0]?.kind === "title" ? 0 : -1;
  const at = blocks.findIndex((block) => holds(block, after));
  if (at < 0) return undefined;
  if (blocks[at]?.kind !== "row" || added.every(({ kind, opens }) => kind === "row" && !opens)) return at;
  const table = tableAround(blocks, at);
  return blocks.findLastIndex((block) => table.includes(block));
}

/** Code holds a revision to its scope, whatever else the model rewrote, and keeps it off what is pinned. */
export function applyRevision(
  blocks: readonly Block[],
  { changes, additions }: Revision,
  { open, mayAdd }: Scope,
): Block[] {
  const placed = (mayAdd ? additions : []).map(({ after, blocks: written }) => {
    const added = written.flatMap(blocksFrom);
    return { at: anchorOf(blocks, after, added), added };
  });
  const addedAfter = (anchor: number): Block[] => placed.flatMap(({ at, added }) => (at === anchor ? added : []));
  const longer = [...addedAfter(-1), ...blocks.flatMap((block, at) => [block, ...addedAfter(at)])];

  const isOpen = (id: string): boolean =>
    !open ||
    open.has(id) ||
    // A row that is open opens its cells, and a cell its row.
    blocks.some(
      (block) => block.kind === "row" && holds(block, id) && [...open].some((each) => holds(block, each ?? "")),
    );
  const changeTo = ({ id, cells = [], pinned }: Sentence): WrittenSentence[] | undefined =>
    id && isOpen(id) && !pinned && !cells.some((cell) => cell.pinned)
      ? changes.find((change) => change.id === id)?.sentences
      : undefined;

  const reworded = replaceLeaves(longer, (leaf, { kind, sentences }) => {
    const isCell = !sentences.includes(leaf);
    const written = kind === "row" && !isCell ? undefined : changeTo(leaf);
    return written ? inPlaceOf(leaf, isCell ? asOne(kind, written) : contentFrom(kind, written)) : [leaf];
  });
  const headers = new Set(blocks.flatMap(({ sentences }, at) => (opensTable(blocks, at) ? sentences[0]?.id : [])));
  return replaceRows(reworded, (row) => {
    const written = changeTo(row);
    // A header goes only with its table's last row.
    return written && (written.length > 0 || !headers.has(row.id)) ? contentFrom("row", written) : undefined;
  });
}

import type { Edit } from "../change.ts";
import type { Block, BlockKind, Sentence } from "./draft.ts";
import { isListed, isProse, leavesIn, rowOf } from "./draft.ts";
import { emptyCell } from "./shape.ts";
import { opensTable, tableAround } from "./tree.ts";

/** The one way to change a draft, for a person and for a model. With `after`, the text is added; "" is then the very start. */
export type DraftEdit = Edit & { place?: "instead" | "after" };

/** Turns an edit's text into blocks. `old` is the sentence, cell or row that the edit names, and `kind` says which. */
export type ReadEdit = (edit: DraftEdit, old: Sentence | undefined, kind: BlockKind | "cell") => Block[];

export const holdsSentence = (block: Block, id: string): boolean =>
  [...block.sentences, ...leavesIn([block])].some((sentence) => sentence.id === id);

/** The first of a sentence's replacements takes over its id, and so do a row's cells, column by column. */
function inPlaceOf(old: Sentence, made: readonly Sentence[]): Sentence[] {
  const [first, ...more] = made;
  if (!first || first.id || made.includes(old)) return [...made];
  const cells = first.cells?.map((cell, column) => (cell.id ? cell : { ...cell, id: old.cells?.[column]?.id ?? "" }));
  return [cells ? rowOf(cells, old.id) : { ...first, id: old.id }, ...more];
}

/** Items that are added beside a nested item stand as deep as it does, and a step beside a step counts on from it. */
const besideBlock = (anchor: Block, added: readonly Block[]): Block[] =>
  added.map((block, at) => {
    if (!isListed(block) && block.kind !== "row") return block;
    const placed = { ...block, depth: (block.depth ?? 0) + (anchor.depth ?? 0) };
    return at === 0 && anchor.kind === "step" ? { ...placed, number: undefined } : placed;
  });

/** The place of the last block that stands inside an item, or else its own. */
function endOfItem(blocks: readonly Block[], at: number): number {
  let end = at;
  while ((blocks[end + 1]?.depth ?? 0) > (blocks[at]?.depth ?? 0)) end++;
  return end;
}

type Replace = (old: Sentence, kind: BlockKind | "cell") => Block[] | undefined;

function editRow(block: Block, isHeader: boolean, replace: Replace): Block[] {
  const [row] = block.sentences;
  if (!row) return [block];
  const made = replace(row, "row");
  if (!made) {
    const cells = row.cells?.map((cell) => {
      const sentences = replace(cell, "cell")?.flatMap((each) => each.sentences) ?? [cell];
      return inPlaceOf(cell, sentences)[0] ?? emptyCell(cell, isHeader);
    });
    return [cells ? { ...block, sentences: [rowOf(cells, row.id)] } : block];
  }
  // A row that is gone leaves its block empty, so that a table still has its header's place.
  const own = made[0]?.kind === "row" ? made[0].sentences : [];
  const kept: Block = { ...block, sentences: inPlaceOf(row, own), ...(isHeader && { opens: true }) };
  return [kept, ...besideBlock(block, made.slice(own.length))];
}

/** What replaces a sentence goes on in its block. Where it is several blocks, they part that block in two. */
function editBlock(block: Block, replace: Replace): Block[] {
  let open: Block = { ...block, sentences: [] };
  const edited = [open];
  for (const sentence of block.sentences) {
    const made = replace(sentence, block.kind) ?? [{ ...block, sentences: [sentence] }];
    const [first] = made;
    const goesOn = first !== undefined && (first.kind === block.kind || (first.kind === "paragraph" && isProse(block)));
    if (goesOn) open.sentences.push(...inPlaceOf(sentence, first.sentences));
    if (goesOn && first.chart) open.chart = first.chart;
    const more = made.slice(Number(goesOn));
    if (more.length === 0) continue;
    edited.push(...besideBlock(block, more));
    if (sentence === block.sentences.at(-1)) break;
    open = { ...block, number: undefined, sentences: [] };
    edited.push(open);
  }
  return edited;
}

/** The place of the block that an addition follows, or -1 for the start. Only more rows may go inside a table. */
function anchorFor(blocks: readonly Block[], id: string, added: readonly Block[]): number | undefined {
  if (id === "") return blocks[0]?.kind === "title" ? 0 : -1;
  const at = blocks.findIndex((block) => holdsSentence(block, id));
  if (at < 0) return undefined;
  if (blocks[at]?.kind !== "row") return endOfItem(blocks, at);
  if (added.every(({ kind, opens }) => kind === "row" && !opens)) return at;
  const table = tableAround(blocks, at);
  return blocks.findLastIndex((block) => table.includes(block));
}

/** Makes edits, each of which names a sentence, a cell or a row by its id. An empty text deletes. */
export function applyEdits(blocks: readonly Block[], edits: readonly DraftEdit[], read: ReadEdit): Block[] {
  const replace: Replace = (old, kind) => {
    const edit = edits.find(({ sentence, place }) => sentence === old.id && place !== "after");
    if (!edit) return undefined;
    return edit.text.trim() ? read(edit, old, kind) : [];
  };
  const additions = edits
    .filter(({ place }) => place === "after")
    .map((edit) => {
      const holder = blocks.find((block) => holdsSentence(block, edit.sentence));
      const added = read(edit, undefined, holder?.kind === "row" ? "row" : "paragraph");
      return { added: holder ? besideBlock(holder, added) : added, anchor: anchorFor(blocks, edit.sentence, added) };
    });
  const addedAfter = (at: number): Block[] => additions.flatMap(({ added, anchor }) => (anchor === at ? added : []));

  const edited: Block[] = [];
  // What replaces a row, and is no row of its table, waits for that table's end.
  const waiting: Block[] = [];
  for (const [at, block] of blocks.entries()) {
    const made = block.kind === "row" ? editRow(block, opensTable(blocks, at), replace) : editBlock(block, replace);
    const outside = made.findIndex(({ kind, opens }, place) => place > 0 && (kind !== "row" || opens));
    if (block.kind === "row" && outside > 0) waiting.push(...made.splice(outside));
    edited.push(...made, ...addedAfter(at));
    if (blocks[at + 1]?.kind !== "row" || opensTable(blocks, at + 1)) edited.push(...waiting.splice(0));
  }
  // A text has one title, at its start.
  return [...addedAfter(-1), ...edited].map((block, at) =>
    block.kind === "title" && at > 0 ? { ...block, kind: "heading" } : block,
  );
}

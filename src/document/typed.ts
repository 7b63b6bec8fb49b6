import type { TypedBlock } from "../change.ts";
import { chartedTable } from "./charted-table.ts";
import type { Block, Sentence } from "./draft.ts";
import { isHeading, leavesIn, sentencesIn } from "./draft.ts";
import { replaceLeaves, wellFormed } from "./shape.ts";
import { LEFT_OPEN } from "./template/parts.ts";
import { stepNumbers } from "./tree.ts";
import { typedRows } from "./typed-rows.ts";
import { type Shown, typedSentences } from "./typed-sentences.ts";
import { typedLine } from "./typed-words.ts";

/** What a typed text may hold, besides the draft's own sentences and new ones. */
export interface Remembered {
  /** The writer's sentences and rows that a person has taken out or changed since. */
  retired?: readonly Sentence[] | undefined;
  /** The text as it was published. */
  shown?: readonly { kind: Block["kind"]; sentences: (Shown & { cells?: Shown[] | undefined })[] }[];
}

const isRow = ({ kind }: Pick<Block, "kind">): boolean => kind === "row";

const isRowSentence = ({ cells }: Sentence): boolean => cells !== undefined;

/** A heading or a table's header with nothing under it would be tidied away, but a person has left it standing. */
function withBareHeadingsPinned(blocks: readonly Block[]): Block[] {
  const staying = new Set(leavesIn(wellFormed(blocks)).map(({ id }) => id));
  return replaceLeaves(blocks, (leaf, block) => {
    const isBare = (isHeading(block) || block.opens) && leaf.id !== "" && !staying.has(leaf.id);
    return [isBare && leaf.text ? { pinned: "beside an edit", ...leaf } : leaf];
  });
}

/** A person who deletes a chart's table still sees the chart's title, so that stays, as a paragraph. */
const withStrayTitlesKept = (blocks: readonly Block[]): Block[] =>
  blocks.map((block, at) => {
    const { chart: _, ...place } = block;
    if (block.kind !== "chart") return place;
    return chartedTable(blocks, at) ? block : { ...place, kind: "paragraph" };
  });

/** A step that only counts on has no number of its own, so that it still counts on when another is put before it. */
function withoutImpliedNumbers(blocks: readonly Block[]): Block[] {
  const result = [...blocks];
  for (const [at, { number, ...block }] of blocks.entries()) {
    if (number !== undefined && stepNumbers(result.with(at, block)).get(block) === number) result[at] = block;
  }
  return result;
}

/** A sentence that has come back may find its id taken by the words that replaced it. */
function withUniqueIds(blocks: readonly Block[]): Block[] {
  const taken = new Set<string>();
  function unique(sentence: Sentence): Sentence {
    const isTaken = taken.has(sentence.id);
    if (sentence.id) taken.add(sentence.id);
    const cells = sentence.cells?.map(unique);
    return isTaken || cells ? { ...sentence, ...(isTaken && { id: "" }), ...(cells && { cells }) } : sentence;
  }
  return blocks.map((block) => ({ ...block, sentences: block.sentences.map(unique) }));
}

/** What the editor doesn't know of a block. One that has moved loses its place in a template, or it would move back. */
function withEarlierTraits(blocks: readonly Block[], earlier: readonly Block[]): Block[] {
  let reached = -1;
  return blocks.map((block) => {
    const ids = new Set(block.sentences.map(({ id }) => id));
    const at = earlier.findIndex((old) => old.kind === block.kind && old.sentences.some(({ id }) => ids.has(id)));
    const { language, outlined, place } = earlier[at] ?? {};
    const isInOrder = at > reached;
    reached = Math.max(reached, at);
    return {
      ...block,
      ...(language && { language }),
      ...(outlined && { outlined }),
      ...(isInOrder && place && { place }),
    };
  });
}

/**
 * The draft that a person's whole text makes of an earlier one. A sentence whose words are the same keeps its id, its
 * citations and its formulas, wherever it has moved. Any other is their own edit.
 */
export function applyTyped(
  blocks: readonly Block[],
  typed: readonly TypedBlock[],
  { retired = [], shown = [] }: Remembered = {},
): Block[] {
  const draftedRows = sentencesIn(blocks.filter(isRow));
  const shownCells = shown.flatMap(({ sentences }) => sentences.flatMap(({ cells = [] }) => cells));
  const open = new Set(shownCells.flatMap(({ id, text, reason }) => (!id || reason === LEFT_OPEN ? text : [])));
  const cells = typed.filter(isRow).map(({ texts }) => texts.map(typedLine));
  const rows = typedRows(cells, draftedRows, retired.filter(isRowSentence), open);
  const prose = typedSentences(
    typed,
    sentencesIn(blocks.filter((block) => !isRow(block))),
    retired.filter((each) => !isRowSentence(each)),
    shown.flatMap((block) => (isRow(block) ? [] : block.sentences)),
  );
  const made = typed.map(
    ({ texts: _, ...place }, at): Block => ({
      ...place,
      asTyped: true,
      sentences: isRow(place) ? rows.splice(0, 1) : (prose[at] ?? []),
    }),
  );
  const filled = withEarlierTraits(withUniqueIds(made.filter(({ sentences }) => sentences.length > 0)), blocks);
  const whole = wellFormed(withBareHeadingsPinned(withStrayTitlesKept(filled)), [
    ...blocks,
    { kind: "paragraph", sentences: [...retired] },
  ]);
  return withoutImpliedNumbers(whole);
}

const isWriters = (sentence: Sentence): boolean =>
  sentence.cells ? sentence.cells.some(isWriters) : sentence.pinned !== "edit";

/** The writer's sentences and rows that a person's edit has taken out or changed, with those of earlier edits. */
export function retiredBy(
  { before, after }: Record<"before" | "after", readonly Block[]>,
  earlier: readonly Sentence[] = [],
): Sentence[] {
  const nameOf = ({ id, text }: Sentence): string => `${id} ${text}`;
  const standing = new Set(sentencesIn(after).map(nameOf));
  const gone = [...earlier, ...sentencesIn(before).filter(isWriters)].filter((each) => !standing.has(nameOf(each)));
  return [...new Map(gone.map((each) => [nameOf(each), each])).values()];
}

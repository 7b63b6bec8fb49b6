import { withChartsTied } from "./charted-table.ts";
import type { Block, Sentence } from "./draft.ts";
import { cellTextsOf, EMPTY_CELL, isEmptyCell, leavesIn, rowOf, sentencesIn, unnumbered } from "./draft.ts";
import type { TreeNode } from "./tree.ts";
import { treeOf } from "./tree.ts";

const hasContent = ({ sentences: [row] }: Block): boolean =>
  row !== undefined &&
  (cellTextsOf(row).some((text) => !isEmptyCell({ text })) ||
    (row.cells ?? []).some(({ pinned }) => pinned === "edit"));

const padded = (row: Sentence, width: number, filler: string): Sentence =>
  row.cells && row.cells.length < width
    ? rowOf([...row.cells, ...Array.from({ length: width - row.cells.length }, () => unnumbered(filler))], row.id)
    : row;

/** A table keeps its header, if only an empty one, for as long as it has a row. All rows are equally wide. */
function tableOf([header, ...others]: readonly Block[]): Block[] {
  const rows = others.filter(hasContent);
  if (!header || (rows.length === 0 && !leavesIn([header]).some(({ pinned }) => pinned))) return [];
  const width = Math.max(...sentencesIn([header, ...rows]).map((row) => cellTextsOf(row).length));
  return [
    { ...header, opens: true, sentences: [padded(header.sentences[0] ?? rowOf([]), width, "")] },
    ...rows.map((row) => ({ ...row, sentences: row.sentences.map((each) => padded(each, width, EMPTY_CELL)) })),
  ];
}

/** The tree's blocks in reading order. What stood under a heading or in an item that is gone moves up into its place. */
function flattened(nodes: readonly TreeNode<Block>[], level: number, depth: number): Block[] {
  // Code always says where it stands, or it would be taken into a step that it only happens to follow.
  const placed = ({ depth: _, ...block }: Block): Block =>
    depth > 0 || block.kind === "code" ? { ...block, depth } : block;
  return nodes.flatMap((node): Block[] => {
    if (node.kind === "block") return node.block.sentences.length > 0 ? [placed(node.block)] : [];
    if (node.kind === "table") return tableOf(node.rows).map(placed);
    if (node.kind === "list")
      return node.items.flatMap(({ block, children }) =>
        block.sentences.length > 0
          ? [placed(block), ...flattened(children, level, depth + 1)]
          : flattened(children, level, depth),
      );
    const { level: _, ...heading } = placed(node.heading);
    const [sentence] = heading.sentences;
    if (heading.kind === "title") return [...(sentence ? [heading] : []), ...flattened(node.children, 2, 0)];
    const under = flattened(node.children, sentence ? Math.min(level + 1, 6) : level, 0);
    const stays = sentence && (under.length > 0 || heading.outlined || sentence.pinned);
    return stays ? [level > 2 ? { ...heading, level } : heading, ...under] : under;
  });
}

/**
 * Every change to a draft ends here. Blocks and sections that hold nothing go, no level is skipped, tables are whole, and
 * each new sentence gets an id that no `earlier` one had.
 */
export function wellFormed(blocks: readonly Block[], earlier: readonly Block[] = []): Block[] {
  const known = [...blocks, ...earlier];
  let last = [...sentencesIn(known), ...leavesIn(known)].reduce(
    (most, { id }) => Math.max(most, Number(id.slice(1))),
    0,
  );
  const numbered = (sentence: Sentence): Sentence =>
    sentence.id && !sentence.cells?.some(({ id }) => !id)
      ? sentence
      : {
          ...sentence,
          id: sentence.id || `s${++last}`,
          ...(sentence.cells && { cells: sentence.cells.map(numbered) }),
        };
  const tidied = (all: readonly Block[]): Block[] => flattened(treeOf(all), 2, 0);
  const whole = tidied(blocks).map((block) => ({ ...block, sentences: block.sentences.map(numbered) }));
  // A chart that has lost its table may have been all that its section held.
  return whole.some(({ kind }) => kind === "chart") ? tidied(withChartsTied(whole)) : whole;
}

export const emptyCell = ({ id }: Sentence, inHeader: boolean): Sentence => ({
  ...unnumbered(inHeader ? "" : EMPTY_CELL),
  id,
});

/** Puts other sentences in each one's place. A cell takes only the first of them, and with none it is left empty. */
export function replaceLeaves(
  blocks: readonly Block[],
  replace: (leaf: Sentence, block: Block) => Sentence[],
): Block[] {
  return blocks.map((block) => ({
    ...block,
    sentences: block.sentences.flatMap((sentence) => {
      if (!sentence.cells) return replace(sentence, block);
      return rowOf(
        sentence.cells.map((cell) => replace(cell, block)[0] ?? emptyCell(cell, block.opens === true)),
        sentence.id,
      );
    }),
  }));
}

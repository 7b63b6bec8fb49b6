import type { Placed } from "./draft.ts";
import { isHeading, isListed } from "./draft.ts";

export interface ListItem<B> {
  block: B;
  children: TreeNode<B>[];
}

export type TreeNode<B> =
  | { kind: "section"; level: number; heading: B; children: TreeNode<B>[] }
  | { kind: "list"; ordered: boolean; start: number; items: ListItem<B>[] }
  /** The first row is the header. */
  | { kind: "table"; rows: B[] }
  | { kind: "block"; block: B };

const DEEPEST_LIST = 4;

export const levelOf = ({ kind, level = 2 }: Placed): number => (kind === "title" ? 1 : Math.min(level, 6));

export const opensTable = (blocks: readonly Placed[], at: number): boolean =>
  blocks[at]?.kind === "row" && (blocks[at].opens === true || blocks[at - 1]?.kind !== "row");

/** How many list items each block stands inside: never more than are open. Code that doesn't say stays with the step before it. */
function depthsOf(blocks: readonly Placed[]): number[] {
  let open = 0;
  return blocks.map((block, at) => {
    if (block.kind === "row" && !opensTable(blocks, at)) return open;
    const asked = block.depth ?? (block.kind === "code" && blocks[at - 1]?.kind === "step" ? open : 0);
    const depth = isHeading(block) ? 0 : Math.max(0, Math.min(asked, open, DEEPEST_LIST));
    open = depth + Number(isListed(block));
    return depth;
  });
}

/** Steps count on under one heading, or inside one item, whatever stands between them. */
function addItem<B extends Placed>(siblings: TreeNode<B>[], item: ListItem<B>): void {
  const ordered = item.block.kind === "step";
  const steps = siblings.findLast((node) => node.kind === "list" && node.ordered);
  const next = steps?.kind === "list" ? steps.start + steps.items.length : 1;
  const start = item.block.number ?? next;
  const last = siblings.at(-1);
  if (last?.kind === "list" && last.ordered === ordered && (!ordered || start === next)) last.items.push(item);
  else siblings.push({ kind: "list", ordered, start: ordered ? start : 1, items: [item] });
}

/** A draft and an article are stored as the tree's blocks in reading order. This nests them. */
export function treeOf<B extends Placed>(blocks: readonly B[]): TreeNode<B>[] {
  const root: TreeNode<B>[] = [];
  const depths = depthsOf(blocks);
  let sections: { level: number; children: TreeNode<B>[] }[] = [];
  let items: ListItem<B>[] = [];

  for (const [at, block] of blocks.entries()) {
    items = items.slice(0, depths[at]);
    if (isHeading(block)) sections = sections.filter(({ level }) => level < levelOf(block));
    const siblings = (items.at(-1) ?? sections.at(-1))?.children ?? root;
    const last = siblings.at(-1);
    if (isHeading(block)) {
      const children: TreeNode<B>[] = [];
      siblings.push({ kind: "section", level: levelOf(block), heading: block, children });
      sections.push({ level: levelOf(block), children });
    } else if (isListed(block)) {
      const item: ListItem<B> = { block, children: [] };
      addItem(siblings, item);
      items.push(item);
    } else if (block.kind !== "row") siblings.push({ kind: "block", block });
    else if (last?.kind === "table" && !opensTable(blocks, at)) last.rows.push(block);
    else siblings.push({ kind: "table", rows: [block] });
  }
  return root;
}

/** The whole table that a row belongs to. */
export function tableAround<B extends Placed>(blocks: readonly B[], at: number): B[] {
  let first = at;
  let end = at + 1;
  while (first > 0 && !opensTable(blocks, first)) first--;
  while (blocks[end]?.kind === "row" && !opensTable(blocks, end)) end++;
  return blocks.slice(first, end);
}

/** The number that each step is shown with. */
export function stepNumbers<B extends Placed>(blocks: readonly B[]): Map<B, number> {
  const numbers = new Map<B, number>();
  function visit(nodes: readonly TreeNode<B>[]): void {
    for (const node of nodes) {
      if (node.kind === "section") visit(node.children);
      if (node.kind !== "list") continue;
      for (const [at, { block, children }] of node.items.entries()) {
        if (node.ordered) numbers.set(block, node.start + at);
        visit(children);
      }
    }
  }
  visit(treeOf(blocks));
  return numbers;
}

import type { Block } from "../assemble.ts";

/**
 * Authors give steps and clauses a heading's style, for its numbering. A heading with nothing under it is in no passage,
 * so a run of those that has a whole sentence in it is read as a list. An outline's bare headings stay as they are.
 */
export function withoutFalseHeadings(blocks: readonly Block[]): Block[] {
  const runs: Block[][] = [[]];
  for (const [at, block] of blocks.entries()) {
    const next = blocks[at + 1];
    const headsNothing = !next || (next.kind === "heading" && (next.level ?? 1) <= (block.level ?? 1));
    if (block.kind === "heading" && !block.isTitle && headsNothing) runs.at(-1)?.push(block);
    else runs.push([]);
  }
  const listed = new Set(runs.filter((run) => run.some(({ text }) => text.trim().endsWith("."))).flat());
  return blocks.map((block) => {
    const { level: _, ...rest } = block;
    return listed.has(block) ? { ...rest, kind: "item" } : block;
  });
}

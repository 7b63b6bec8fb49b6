import type { Draft } from "../assemble.ts";
import type { Block } from "../html.ts";
import { PICTURE, plainText } from "../plain.ts";

/**
 * A page or a book has no lines that a reader sees, so paragraphs are counted from the nearest heading.
 * Where that heading's words occur twice, as "Summary" does in every chapter, the place names the one above it too.
 */
export function placeUnderHeadings(blocks: Block[], title: string | null): Draft[] {
  const uses = new Map<string, number>();
  for (const { kind, text } of blocks) if (kind === "heading") uses.set(text, (uses.get(text) ?? 0) + 1);
  let above: Omit<Block, "offset">[] = [];
  let paragraph = 0;
  let within = "";
  return blocks.map(({ offset, ...block }) => {
    if (block.text.replaceAll(PICTURE, "").trim() === "")
      return {
        ...block,
        place: above.length > 0 ? `under ${plainText(above.at(-1)?.text.slice(0, 60) ?? "")}` : "at the top",
      };
    if (block.kind !== "heading") return { ...block, place: `paragraph ${++paragraph}${within}` };
    above = above.filter(({ level = 1 }) => level < (block.level ?? 1));
    const parent = plainText(above.at(-1)?.text.slice(0, 100) ?? "");
    within = parent && parent !== title && uses.get(block.text) !== 1 ? ` (in ${parent})` : "";
    above.push(block);
    paragraph = 0;
    return { ...block, place: `heading${within}` };
  });
}

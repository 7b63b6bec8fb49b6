import type { Block, Draft } from "../assemble.ts";
import { PICTURE } from "../plain.ts";

/** A word processor's pages change with the printer, so paragraphs are counted. Comments and pictures are not. */
export function byParagraph(blocks: readonly Block[]): Draft[] {
  let number = 0;
  return blocks.map((block) => {
    if (block.aside === "comment") return { ...block, place: `comment on paragraph ${Math.max(number, 1)}` };
    if (block.text.replaceAll(PICTURE, "").trim()) return Object.assign(block, { place: `paragraph ${++number}` });
    return { ...block, place: number > 0 ? `after paragraph ${number}` : "at the top" };
  });
}

/** A note, a header or a footer. Its headings head nothing. */
export const setAside = (blocks: readonly Block[], aside: "note" | "margin", place: string): Draft[] =>
  blocks.map(({ kind, level: _, ...block }) => ({ aside, ...block, kind: kind === "row" ? kind : "paragraph", place }));

/** Each slide under its title, with its notes and comments. The footers of all come last. */
export function slideDrafts(slides: readonly Block[][]): Draft[] {
  let isFirst = true;
  const drafts = slides.flatMap((blocks, index): Draft[] => {
    const place = `slide ${index + 1}`;
    const title = blocks.find(({ kind }) => kind === "heading");
    const body = blocks
      .filter((block) => block !== title)
      .map(({ aside, ...block }) =>
        aside === "note"
          ? { ...block, place: `${place}, notes` }
          : { ...block, ...(aside && { aside }), place: aside === "comment" ? `comment on ${place}` : place },
      );
    const hasText = body.some(({ text }) => text !== PICTURE);
    // Without a heading of its own, a slide's text would be cited under the title of the one before.
    const text = title?.text ?? (hasText && !isFirst ? "Untitled slide" : "");
    isFirst &&= !text && !hasText;
    return text ? [{ kind: "heading", level: 2, text, place }, ...body] : body;
  });
  const isMargin = ({ aside }: Draft): boolean => aside === "margin";
  return drafts.filter((draft) => !isMargin(draft)).concat(drafts.filter(isMargin));
}

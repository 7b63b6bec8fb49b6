import { childOf, type Tag } from "../xml.ts";

// A tracked change that deletes or moves a paragraph's mark joins that paragraph to the next.

export function losesItsMark(paragraph: Tag): boolean {
  const mark = childOf(childOf(paragraph, "pPr"), "rPr");
  return childOf(mark, "del") !== undefined || childOf(mark, "moveFrom") !== undefined;
}

/** Two paragraphs as one. The mark that stays holds the format, so that is the second's. */
export function joined(first: Tag | undefined, second: Tag): Tag {
  if (!first) return second;
  return { ...second, children: [...first.children.filter(({ name }) => name !== "pPr"), ...second.children] };
}

/** The children of a cell, a note or a text box, with each such pair as one paragraph. */
export function withParagraphsJoined(children: readonly Tag[]): Tag[] {
  const all: Tag[] = [];
  for (const child of children) {
    const last = all.at(-1);
    const goesOn = child.name === "p" && last?.name === "p" && losesItsMark(last);
    all.push(goesOn ? joined(all.pop(), child) : child);
  }
  return all;
}

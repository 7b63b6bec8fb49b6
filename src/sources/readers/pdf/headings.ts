import { parseDate } from "../date.ts";
import { asUnit } from "../tables/units.ts";
import type { Block } from "./blocks.ts";
import type { Bookmark } from "./bookmarks.ts";
import { commonest } from "./lines.ts";

type Body = { size: number; font: string };

export interface Headings {
  levels: Map<Block, number>;
  /** Bookmarks whose words aren't printed, by the first block of their page. */
  unprinted: Map<Block, Bookmark[]>;
}

const LARGER_TYPE = 1.12;
const MAX_HEADING_LENGTH = 200;
const MAX_BOLD_HEADING_LENGTH = 120;
/** A title may have a company, a period and a unit between itself and its table. */
const LINES_ABOVE_A_TABLE = 4;
const DEEPEST = 6;
/** A share of all headings. */
const RARE = 0.04;

const textOf = ({ lines }: Block): string => lines.map((line) => line.text).join(" ");
const lettersOf = (text: string): string => text.toLowerCase().replace(/^[\d.\s]+|[^\p{L}\p{N}]/gu, "");

function isHeading(block: Block, following: Block[], body: Body): boolean {
  const { lines, first, last, table } = block;
  const text = textOf(block);
  if (table || text.length > MAX_HEADING_LENGTH || !/\p{L}{2}/u.test(text) || /[.,;]$/.test(last.text)) return false;
  if (parseDate(text) || asUnit(text)) return false;
  if (first.size >= body.size * LARGER_TYPE) return true;
  const isOwnFont = lines.every((line) => !line.fonts.includes(body.font) && line.cells.length < 3);
  if (
    !isOwnFont ||
    first.size < body.size * 0.94 ||
    text.length > MAX_BOLD_HEADING_LENGTH ||
    /^[\p{Ll}(]|=|:$/u.test(text)
  )
    return false;
  const content = following.find((next) => next.table || next.lines.length > 1 || next.last.text.endsWith("."));
  if (content?.table) return content.first.page === first.page;
  return content?.last.fonts.includes(body.font) === true && following.indexOf(content) < 2 && !text.includes(":");
}

/** Bookmarks give the outline where there are any. Below them, larger type ranks higher, and capitals above the rest. */
export function headingsOf(blocks: readonly Block[], bookmarks: readonly Bookmark[]): Headings {
  const lines = blocks.flatMap((block) => (block.table ? [] : block.lines));
  const body = {
    size: commonest(lines, (line) => line.size) ?? 0,
    font: commonest(lines, (line) => line.fonts[0]) ?? "",
  };
  const headings: Headings = { levels: new Map(), unprinted: new Map() };
  const pages = new Map<number, Block[]>();
  for (const block of blocks) pages.set(block.first.page, [...(pages.get(block.first.page) ?? []), block]);
  for (const bookmark of bookmarks) {
    const page = pages.get(bookmark.page) ?? [];
    const printed = page.find(
      (block) => !block.table && !headings.levels.has(block) && lettersOf(textOf(block)) === lettersOf(bookmark.title),
    );
    const isInText = lettersOf(page.map(textOf).join("")).includes(lettersOf(bookmark.title));
    if (printed) headings.levels.set(printed, bookmark.level);
    else if (page[0] && !isInText)
      headings.unprinted.set(page[0], [...(headings.unprinted.get(page[0]) ?? []), bookmark]);
  }

  const found = blocks.filter((block, at) =>
    isHeading(block, blocks.slice(at + 1, at + 1 + LINES_ABOVE_A_TABLE), body),
  );
  const rankOf = (block: Block): number => block.first.size + (/\p{Ll}/u.test(textOf(block)) ? 0 : 0.1);
  // A cover or an appendix has sizes of its own, which would use up the levels. They join the next common size.
  const isCommon = (rank: number): boolean =>
    found.filter((block) => rankOf(block) === rank).length >= found.length * RARE;
  const ranks = [...new Set(found.map(rankOf))].sort((a, b) => b - a).filter(isCommon);
  const marked = new Map([...headings.levels].map(([block, level]) => [rankOf(block), level]));
  const deepest = Math.max(0, ...bookmarks.map(({ level }) => level));
  const largestMarked = Math.max(0, ...marked.keys());
  for (const block of found.filter((each) => !headings.levels.has(each))) {
    const rank = rankOf(block);
    const isTitle = marked.size > 0 && rank > largestMarked;
    headings.levels.set(
      block,
      isTitle ? 1 : Math.min(marked.get(rank) ?? deepest + ranks.filter((each) => each > rank).length + 1, DEEPEST),
    );
  }
  return headings;
}

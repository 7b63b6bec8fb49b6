import { parseDate } from "../date.ts";
import { asUnit } from "../tables/units.ts";
import type { Block } from "./blocks.ts";
import { type Body, bodyTypes } from "./body-type.ts";
import type { Bookmark } from "./bookmarks.ts";
import { CAPTION } from "./captions.ts";
import { depthsOf, NUMBERED } from "./outline.ts";

export interface Headings {
  levels: Map<Block, number>;
  /** Bookmarks whose words aren't printed, by the first block of their page. */
  unprinted: Map<Block, Bookmark[]>;
}

const LARGER_TYPE = 1.12;
const SMALLER_TYPE = 0.94;
const MAX_HEADING_LENGTH = 200;
const MAX_BOLD_HEADING_LENGTH = 120;
/** A title may have a company, a period and a unit between itself and its table. */
const LINES_ABOVE_A_TABLE = 4;
const DEEPEST = 6;

const textOf = ({ lines }: Block): string => lines.map((line) => line.text).join(" ");
const lettersOf = (text: string): string => text.toLowerCase().replace(/^[\d.\s]+|[^\p{L}\p{N}]/gu, "");

const hasOwnFont = ({ lines }: Block, body: Body): boolean =>
  lines.every((line) => !line.fonts.includes(body.font) && line.cells.length < 3);

function isHeading(block: Block, following: Block[], body: Body): boolean {
  const { lines, first, last, table } = block;
  const text = textOf(block);
  if (table || text.length > MAX_HEADING_LENGTH || !/\p{L}{2}/u.test(text)) return false;
  // "Item 8. Financial Statements." is a heading in spite of its full stop.
  const isNamedSection = NUMBERED.exec(text)?.[1] !== undefined && !CAPTION.test(text) && lines.length < 3;
  if (isNamedSection && hasOwnFont(block, body) && first.size >= body.size * SMALLER_TYPE) return true;
  if (/[.,;]$/.test(last.text)) return false;
  return standsOut(block, following, body) && !parseDate(text) && !asUnit(text);
}

function standsOut(block: Block, following: Block[], body: Body): boolean {
  const { first } = block;
  const text = textOf(block);
  if (first.size >= body.size * LARGER_TYPE) return true;
  if (
    !hasOwnFont(block, body) ||
    first.size < body.size * SMALLER_TYPE ||
    text.length > MAX_BOLD_HEADING_LENGTH ||
    /^[\p{Ll}(]|=|:$/u.test(text)
  )
    return false;
  const content = following.find((next) => next.table || next.lines.length > 1 || next.last.text.endsWith("."));
  if (content?.table) return content.first.page === first.page;
  return content?.last.fonts.includes(body.font) === true && following.indexOf(content) < 2 && !text.includes(":");
}

/** Bookmarks give the outline where there are any. Other headings rank below them. */
export function headingsOf(blocks: readonly Block[], bookmarks: readonly Bookmark[]): Headings {
  const bodyOn = bodyTypes(blocks.flatMap((block) => (block.table ? [] : block.lines)));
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

  const found = blocks.flatMap((block, at) => {
    const following = blocks.slice(at + 1, at + 1 + LINES_ABOVE_A_TABLE);
    const body = bodyOn(block.first.page);
    if (headings.levels.has(block) || !isHeading(block, following, body)) return [];
    const opensPage = blocks[at - 1]?.first.page !== block.first.page;
    const content = following.find(({ table, last }) => table || /[.:]$/.test(last.text));
    const titlesPage = opensPage && content?.table !== undefined;
    return { block, text: textOf(block), excess: block.first.size - body.size, bodySize: body.size, titlesPage };
  });
  const rankOf = (block: Block): number => block.first.size + (/\p{Ll}/u.test(textOf(block)) ? 0 : 0.1);
  const marked = new Map([...headings.levels].map(([block, level]) => [rankOf(block), level]));
  const deepest = Math.max(0, ...bookmarks.map(({ level }) => level));
  const largestMarked = Math.max(0, ...marked.keys());
  const isTitle = (block: Block): boolean => marked.size > 0 && rankOf(block) > largestMarked;
  const unmarked = found.filter(({ block }) => !isTitle(block) && !marked.has(rankOf(block)));
  const depths = depthsOf(unmarked);
  for (const { block } of found) headings.levels.set(block, marked.get(rankOf(block)) ?? 1);
  for (const [at, { block }] of unmarked.entries())
    headings.levels.set(block, Math.min(deepest + (depths[at] ?? 1), DEEPEST));
  return headings;
}

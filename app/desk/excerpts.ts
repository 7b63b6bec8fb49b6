import { BETWEEN_PARTS, type Document, type Part, wholeText } from "../../src/sources/document.ts";
import { printable } from "../../src/text/lines.ts";
import type { Excerpt } from "./api.ts";
import { pageIn } from "./page-numbers.ts";

/** In parts. */
const WINDOW = 60;

export const pageAt = ({ place, places = [] }: Part, offset: number): number | undefined =>
  pageIn(places.findLast(([at]) => at <= offset)?.[1] ?? place);

/** The parts to show around one. They take in all of its page, by which like rows on that page are told apart. */
function windowAround(parts: readonly Part[], at: number): { from: number; to: number } {
  const page = pageIn(parts[at]?.place ?? "");
  const isOnPage = (index: number): boolean => page !== undefined && pageIn(parts[index]?.place ?? "") === page;
  let from = Math.max(0, at - WINDOW / 3);
  let to = from + WINDOW;
  while (isOnPage(from) && isOnPage(from - 1)) from--;
  while (isOnPage(to - 1) && isOnPage(to)) to++;
  return { from, to };
}

/** A quotation's white space need not be its source's. */
function placeOf(quote: string, document: Document): Excerpt["found"] {
  const words = quote
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const match = new RegExp(words.join("\\s+")).exec(wholeText(document));
  return match && { start: match.index, end: match.index + match[0].length };
}

/** The parts around an offset or a quotation, or those `from` a number on. */
export function excerptOf(
  document: Document,
  wanted: { at?: number | undefined; quote?: string | undefined; from?: number | undefined },
): Excerpt {
  const found = wanted.at === undefined && wanted.quote?.trim() ? placeOf(wanted.quote, document) : null;
  const offset = wanted.at ?? found?.start ?? 0;
  let end = 0;
  const parts = document.parts.map((part) => {
    const start = end;
    const text = printable(part.text);
    end += text.length + BETWEEN_PARTS.length;
    return { ...part, text, start };
  });
  const at = parts.findLastIndex(({ start }) => start <= offset);
  const { from, to } =
    wanted.from === undefined ? windowAround(parts, at) : { from: wanted.from, to: wanted.from + WINDOW };
  const centre = parts[at];
  const top = parts.slice(0, from + 1).findLast(({ kind, table }) => table || kind !== "row");
  return {
    title: document.title,
    // A table that began earlier still shows its header.
    parts: parts.slice(from, to).map(({ kind, text, place, cells, start, table }, index) => ({
      kind,
      text,
      place,
      cells,
      start,
      table: index === 0 ? top?.table : table,
    })),
    from,
    total: parts.length,
    found,
    page: (centre && pageAt(centre, offset - centre.start)) ?? null,
  };
}

import { BETWEEN_PARTS, type Document, type Part, wholeText } from "../../src/sources/document.ts";
import { printable } from "../../src/text/lines.ts";
import type { Excerpt } from "./api.ts";

/** In parts. */
const WINDOW = 60;

export function pageAt({ place, places = [] }: Part, offset: number): number | undefined {
  const number = /^page (\d+)/.exec(places.findLast(([at]) => at <= offset)?.[1] ?? place)?.[1];
  return number ? Number(number) : undefined;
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
    const [start, text] = [end, printable(part.text)];
    end += text.length + BETWEEN_PARTS.length;
    return { ...part, text, start };
  });
  const at = parts.findLastIndex(({ start }) => start <= offset);
  const from = wanted.from ?? Math.max(0, at - WINDOW / 3);
  const [centre, top] = [parts[at], parts.slice(0, from + 1).findLast(({ kind, table }) => table || kind !== "row")];
  return {
    title: document.title,
    // A table that began earlier still shows its header.
    parts: parts.slice(from, from + WINDOW).map(({ kind, text, place, cells, start, table }, index) => ({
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

import type { Document, Part } from "./document.ts";
import { MASK, maskWarning, type Range } from "./mask.ts";

/** Every key has one or the other, and most prose has neither, so that the scanner needn't be loaded. */
const MAY_HOLD_A_KEY = /(?<![\w+/-])[\w+/-]{20}|:\/\/[^\s/@:]*:[^\s/@]+@/;

/** A part without some ranges of its text, which are in order and don't overlap. */
function maskPart(part: Part, ranges: readonly Range[]): Part {
  let text = part.text;
  for (const [start, end] of ranges.toReversed()) text = text.slice(0, start) + MASK + text.slice(end);
  function moved(offset: number): number {
    let now = offset;
    for (const [start, end] of ranges) if (start < offset) now += MASK.length - (Math.min(end, offset) - start);
    return now;
  }
  const masked = { ...part, text };
  if (part.places) masked.places = part.places.map(([offset, place]) => [moved(offset), place]);
  if (part.marks && !part.cells) masked.marks = part.marks.map((mark) => ({ ...mark, at: moved(mark.at) }));
  return masked;
}

/** A title, a cell and a table's head repeat words of the parts' text. */
function maskRepeats(document: Document, keys: readonly string[]): Document {
  const mask = (text: string): string => keys.reduce((rest, key) => rest.replaceAll(key, MASK), text);
  function maskTable(part: Part): Part {
    const { cells, table } = part;
    const masked = cells ? { ...part, cells: cells.map(mask) } : { ...part };
    if (table) {
      const header = table.header.map((row) => row.map(mask));
      masked.table = { ...table, header, caption: table.caption && mask(table.caption) };
    }
    return masked;
  }
  return { ...document, title: document.title && mask(document.title), parts: document.parts.map(maskTable) };
}

/** Hides the keys that their shape gives away, in a document of any format. A key may run over several parts. */
export async function withKeysMasked(document: Document): Promise<Document> {
  if (!document.parts.some(({ text }) => MAY_HOLD_A_KEY.test(text))) return document;
  const { findKeysInProse } = await import("./mask-secrets.ts");
  const ranges = await findKeysInProse(document.parts.map(({ text }) => text).join("\n"));
  if (ranges.length === 0) return document;

  const parts: Part[] = [];
  const places = new Set<string>();
  const keys = new Set<string>();
  let offset = 0;
  for (const part of document.parts) {
    const { length } = part.text;
    const own = ranges
      .filter(([start, end]) => start < offset + length && end > offset)
      .map(([start, end]): Range => [Math.max(start - offset, 0), Math.min(end - offset, length)]);
    for (const [start, end] of own) {
      keys.add(part.text.slice(start, end));
      places.add(part.places?.findLast(([at]) => at <= start)?.[1] ?? part.place);
    }
    parts.push(own.length > 0 ? maskPart(part, own) : part);
    offset += length + 1;
  }
  const warnings = [...document.warnings, maskWarning([...places])];
  return maskRepeats({ ...document, parts, warnings }, [...keys]);
}

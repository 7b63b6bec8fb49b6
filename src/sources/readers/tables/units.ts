import type { Part } from "../../document.ts";
import { endsSentence } from "../plain.ts";
import { isFigure } from "./cells.ts";

/** A scale that follows no number of its own, as in "$ in millions" but not in "$5 million". */
const SCALE =
  /(?<![\d,.] ?|\p{L})(?:thousands?|m?illions?|billions?|tsd|tausend|mio|mrd|millionen|milliers|millones|[tmk](?:eur|usd|chf|€))(?!\p{L})|(?<![\d,.])['’]?000s?\b|[$€£¥] ?(?:k|m|mn|mm|bn)\b|百万|千円|万元/iu;
const LONGEST_UNIT = 140;
const WORDS_OF_A_BARE_UNIT = 12;
const LONGEST_CAPTION = 200;
/** A unit line may have a title and a date between itself and its table. */
const PARTS_ABOVE = 3;

/** The unit, if the text is a unit line and nothing else. */
export function asUnit(text: string): string | undefined {
  const unit = /^\(([^()]*)\)$/.exec(text)?.[1] ?? text.replace(/[.:]$/, "");
  const isBare = unit.split(" ").length <= WORDS_OF_A_BARE_UNIT && /^[\p{Sc}'’0]|(?:^|\s)(?:in|en) /iu.test(unit);
  const isLine = text === `(${unit})` || (!unit.includes("(") && (isBare || unit.replace(SCALE, "").length < 5));
  return isLine && unit.length <= LONGEST_UNIT && SCALE.test(unit) ? unit : undefined;
}

/** The unit that a text is, or has in brackets. */
export function unitIn(text: string): string | undefined {
  const bracketed = text.match(/\([^()]*\)/g) ?? [];
  return [text, ...bracketed.toReversed()].map(asUnit).find(Boolean);
}

/** Gives each table the caption and the unit line that stand above it, and each row of figures that unit. */
export function withCaptionsAndUnits(parts: Part[]): Part[] {
  let unit: string | undefined;
  let lastRow = -Infinity;
  for (const [at, part] of parts.entries()) {
    const { table, cells } = part;
    if (table) {
      const above = linesAbove(parts, at);
      const goesOn =
        at - lastRow <= PARTS_ABOVE && sharesAFigure(part, parts.slice(Math.max(0, lastRow - 2), lastRow + 1));
      unit = table.unit ?? above.map(unitIn).find(Boolean) ?? (goesOn ? unit : undefined);
      const caption = table.caption ?? above.find((line) => !asUnit(line) && line.length <= LONGEST_CAPTION);
      part.table = { ...table, ...(unit && { unit }), ...(caption && { caption }) };
    }
    if (cells) lastRow = at;
    if (unit && cells?.some(isFigure) && !part.text.includes(unit)) part.text += ` (${unit})`;
  }
  return parts;
}

/** A table that opens with a sum of the table just above it is in that table's unit. */
const sharesAFigure = ({ cells = [] }: Part, above: readonly Part[]): boolean =>
  cells.some((cell) => isFigure(cell) && /(?:\d.*){4}/.test(cell) && above.some((row) => row.cells?.includes(cell)));

/** Nearest first, as far as the table's heading or the sentence that introduces it. */
function linesAbove(parts: readonly Part[], at: number): string[] {
  const lines: string[] = [];
  for (const { kind, text, cells } of parts.slice(Math.max(0, at - PARTS_ABOVE), at).toReversed()) {
    if (cells || kind === "code") break;
    lines.push(text.length > LONGEST_CAPTION ? text.slice(-LONGEST_CAPTION - 1) : text);
    if (kind === "heading" || (!asUnit(text) && (endsSentence(text) || text.endsWith(":")))) break;
  }
  return lines;
}

import type { Emphasised } from "./emphasis.ts";

// A model cites inside its Markdown. Each mark is lifted out before the Markdown is parsed, since a formula has asterisks
// and a citation looks like a link.

/** A citation, a formula, or a sentence of the draft that is used again. */
export interface Mark {
  written: string;
  notes: string[];
  formula?: string;
  reused?: string;
}

const ID = String.raw`p\d+(?:s\d+)?`;
const IDS = String.raw`${ID}(?:\s*(?:[,;]\s*${ID}|[-–]\s*(?:${ID}|s?\d+)))*`;
const MARK = new RegExp(
  String.raw`\[\s*${IDS}\s*\]|\((?=p\d+s)${IDS}\)|\[(?:${IDS}[,;]?)?\s*=(?<formula>[^\]\n]{1,2000})\]|\{\{(?<reused>s\d+)\}\}`,
  "g",
);
const RANGE = /(p\d+s|p)(\d+)\s*[-–]\s*(?:\1|s)?(\d+)\b/g;
const LONGEST_RANGE = 20;

/** Characters for private use stand where a mark was. */
const PLACEHOLDER = / ?\ue000(\d+)\ue001/g;

function idsIn(written: string): string[] {
  const spelledOut = written.replace(RANGE, (_, prefix: string, first: string, last: string) => {
    const length = Math.min(Number(last) - Number(first) + 1, LONGEST_RANGE);
    return Array.from({ length }, (_, at) => `${prefix}${Number(first) + at}`).join(" ");
  });
  // Passage 0 is the request, which a formula may point into, and which is no note.
  return spelledOut.match(/\bp[1-9]\d*(?:s\d+)?/g) ?? [];
}

export function liftMarks(markdown: string): { text: string; marks: Mark[] } {
  const marks: Mark[] = [];
  const text = markdown.replace(/[\ue000\ue001]/g, "").replace(MARK, (written: string, formula, reused) => {
    marks.push({ written, notes: idsIn(written), formula: formula?.trim(), reused });
    return ` \ue000${marks.length - 1}\ue001`;
  });
  return { text, marks };
}

/** In code, what looks like a mark is none. */
export const putMarksBack = (text: string, marks: readonly Mark[]): string =>
  text.replace(PLACEHOLDER, (_, number: string) => marks[Number(number)]?.written ?? "");

export type PlacedMark = Mark & { at: number };

/** A line without its placeholders, and the offset at which each mark stood. */
export function locateMarks(line: Emphasised, marks: readonly Mark[]): { line: Emphasised; placed: PlacedMark[] } {
  const found = [...line.text.matchAll(PLACEHOLDER)];
  const shifted = (offset: number): number =>
    found.reduce((left, { 0: gone, index }) => left - Math.max(0, Math.min(gone.length, offset - index)), offset);
  const placed = found.flatMap(({ 1: number, index }) => {
    const mark = marks[Number(number)];
    return mark ? { ...mark, at: shifted(index) } : [];
  });
  const emphasis = line.emphasis?.map((each) => ({ ...each, start: shifted(each.start), end: shifted(each.end) }));
  return { line: { text: line.text.replace(PLACEHOLDER, ""), emphasis }, placed };
}

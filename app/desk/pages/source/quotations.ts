import type { Excerpt } from "../../api.ts";
import { type Candidate, type Claim, claimedFigures } from "./figures.ts";

export type Part = Excerpt["parts"][number];

export interface Span {
  start: number;
  end: number;
}

/** A cell, or some words of a sentence. */
export interface Segment {
  text: string;
  /** It is a figure that the claim rests on. */
  isFigure: boolean;
}

/** What is cited of one part of a source. */
export interface Quotation extends Span {
  part: Part;
  /** It is the place at which the source opens. */
  isFirst: boolean;
  /** A row's cells by column, or else its text, cut around each number. */
  segments: Segment[];
}

const AROUND_NUMBERS = /(\p{N}+(?:[.,]\p{N}+)*)/u;

function cellsUnderNames(row: Part, parts: readonly Part[]): Candidate[] {
  const header = parts.findLast(({ start, table }) => table && start <= row.start)?.table?.header ?? [];
  return (row.cells ?? []).map((text, at) => ({
    text,
    row: row.cells?.[0] ?? "",
    column: header.map((names) => names[at] ?? "").join(" "),
    isLabel: at === 0 && /\p{L}/u.test(text),
  }));
}

/** The cited stretches of the parts, each once, in the order of the spans. Their offsets count in their part's text. */
export function quotationsIn(parts: readonly Part[], spans: readonly Span[], claim: Claim): Quotation[] {
  const stretches: (Span & Pick<Quotation, "part" | "isFirst">)[] = [];
  for (const span of spans)
    for (const part of parts) {
      const start = Math.max(span.start - part.start, 0);
      const end = Math.min(span.end - part.start, part.text.length);
      const isKnown = stretches.some((each) => each.part === part && (part.cells || each.start === start));
      if (start < end && !isKnown) stretches.push({ part, start, end, isFirst: span === spans[0] });
    }

  const candidates = stretches.map(({ part, start, end }): Candidate[] => {
    if (part.cells) return cellsUnderNames(part, parts);
    const pieces = part.text.slice(start, end).split(AROUND_NUMBERS);
    return pieces.map((text) => ({ text, row: "", column: "", isLabel: false }));
  });
  // In a sentence only digits are picked: "eight" would bring the words around it along.
  const eligible = candidates.map((group) => group.filter(({ text }) => /\p{N}/u.test(text)));
  const picked = claimedFigures(eligible, claim);
  return stretches.map((stretch, at) => ({
    ...stretch,
    segments: (candidates[at] ?? []).map((each) => ({ text: each.text, isFigure: picked.has(each) })),
  }));
}

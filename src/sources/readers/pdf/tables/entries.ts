import { plainText } from "../../plain.ts";
import { isFigure, isNoValue, kindOf } from "../../tables/cells.ts";
import type { Cell, Line, Span } from "../lines.ts";

/** A line as a table of figures has it: the words that it opens with, and the cells after them. */
export type Entry = { line: Line; label: Span | undefined; values: Span[]; hasFigures: boolean };

const LEADER = /(?: ?\.){4,} ?/g;
const FOOTNOTE = /^(?:\(\p{Ll}\),? ?)+$|^[*†‡⁰¹²³⁴-⁹]+$/u;

export const isValue = (text: string): boolean => isFigure(text) || isNoValue(text.replace(/^\p{Sc}|%$/gu, ""));
const isNumeric = (text: string): boolean => /^\p{Sc}$|^\)?%?$/u.test(text) || isValue(text) || kindOf(text) === "year";

/** Divides a span at its spaces. Digits are all of one width, so positions can be counted. */
function atSpaces({ text, left, right }: Span, pattern: RegExp): Span[] {
  const step = (right - left) / text.length;
  return [...text.matchAll(pattern)].map(({ 0: own, index }) => ({
    text: own,
    left: left + index * step,
    right: left + (index + own.length) * step,
  }));
}

/** Figures that stand close together, or close to their label, arrive as one cell. */
function divided({ pieces, ...cell }: Cell): Span[] {
  const spans = pieces.flatMap((piece) => {
    if (piece.text.search(LEADER) >= 0)
      return atSpaces({ ...piece, text: piece.text.replace(LEADER, (dots) => "\t".repeat(dots.length)) }, /[^\t]+/g);
    // A space may also part the thousands of one figure.
    const words = atSpaces(piece, /\d{1,3}(?: \d{3})+(?![\d,]\d\d)\S*|\S+/g);
    return words.length > 1 &&
      !/\p{L}|\d ?[-–] ?\d|\n/u.test(piece.text) &&
      words.every(({ text }) => isNumeric(text)) &&
      !/^\d+, \d{4}$|^\d{4} \(\d\)$/.test(piece.text)
      ? words
      : piece;
  });
  const first = spans.findLastIndex(({ text }) => !isNumeric(text)) + 1;
  if (first === spans.length && cell.text.search(LEADER) < 0) return [cell];
  const words = spans.slice(0, first);
  const label = {
    text: words.map(({ text }) => text).join(" "),
    left: cell.left,
    right: words.at(-1)?.right ?? cell.left,
  };
  return [...(first > 0 ? [label] : []), ...spans.slice(first)];
}

/** A sign or a footnote's mark joins its figure, and leaves that figure's position as it is. */
function withSigns(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  let sign = "";
  for (const [at, span] of spans.entries()) {
    const before = joined.at(-1);
    if (/^\p{Sc}$/u.test(span.text) && isValue(spans[at + 1]?.text ?? "")) sign = span.text;
    else if (before && isValue(before.text) && /^\)?%?$/.test(span.text)) before.text += span.text;
    else if (before && FOOTNOTE.test(span.text) && span.left - before.right < 12) before.text += ` ${span.text}`;
    else {
      joined.push({ text: plainText(sign + span.text), left: span.left, right: span.right });
      sign = "";
    }
  }
  return joined;
}

/** A figure that opens a line under the label `above` is that label's last word, or a label of its own. */
export function entryOf(line: Line, above?: Entry): Entry {
  const spans = withSigns(line.cells.toSorted((a, b) => a.left - b.left).flatMap(divided));
  const [first] = spans;
  const label =
    first &&
    (!isValue(first.text) || (spans.length > 1 && above?.label && Math.abs(above.label.left - first.left) < line.size))
      ? first
      : undefined;
  const values = spans.slice(label ? 1 : 0);
  return { line, label, values, hasFigures: values.some(({ text }) => isValue(text)) };
}

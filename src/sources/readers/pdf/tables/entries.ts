import { plainText } from "../../plain.ts";
import { isFigure, isNoValue } from "../../tables/cells.ts";
import { asUnit } from "../../tables/units.ts";
import { type Cell, isBelow, type Line, type Span } from "../lines.ts";
import { looksLikeMark, withoutMarks } from "./marks.ts";
import { areSuccessiveYears, isYear } from "./periods.ts";

/** `signLeft` is where its currency sign stands, if that is set apart. */
export type Value = Span & { signLeft?: number };
/** A line as a table of figures has it: the words that it opens with, and the cells after them. */
export type Entry = { line: Line; label: Span | undefined; values: Value[]; hasFigures: boolean };

/** Ems. */
const MAX_ROW_STEP = 2;
const LEADER = /(?: ?\.){4,} ?/g;
const FOOTNOTE = /^(?:\(\p{Ll}\),? ?)+$|^[*†‡⁰¹²³⁴-⁹]+$/u;
/** A unit, though it looks like an amount: "$000". */
const THOUSANDS = /^\p{Sc}['’]?000$/u;

export function isValue(text: string): boolean {
  const bare = withoutMarks(text);
  if (THOUSANDS.test(bare)) return false;
  if (/^\d+[-–]\d+ ?%$/.test(bare)) return true;
  return (isFigure(bare) && !isYear(bare)) || isNoValue(bare.replace(/^\p{Sc}| ?%$/gu, ""));
}
const isNumeric = (text: string): boolean => /^\p{Sc}$|^\)?%?$/u.test(text) || isValue(text) || isYear(text);

export const spansOf = ({ label, values }: Entry): Span[] => (label ? [label, ...values] : values);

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
    if (/\p{L}|\d ?[-–] ?\d|% [-–] ?[\d(]|\n/u.test(piece.text)) return piece;
    // A space may also part the thousands of one figure.
    const words = atSpaces(piece, /\d{1,3}(?: \d{3})+(?![\d,]\d\d)\S*|\S+/g);
    return words.length > 1 &&
      words.every(({ text }) => isNumeric(text)) &&
      !/^\d+, \d{4}$/.test(piece.text) &&
      !/^[^ ]*\d[^ ]* (?:\(\d\),? ?)+$/.test(piece.text)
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

/** A figure and the words of the next column may arrive as one cell too. */
function withWordsApart(cell: Cell): Cell[] {
  const at = cell.pieces.findIndex(({ text }) => !isNumeric(text));
  if (at < 1 || !/^\p{Lu}\p{L}/u.test(cell.pieces[at]?.text ?? "")) return [cell];
  return [cell.pieces.slice(0, at), cell.pieces.slice(at)].map((pieces) => ({
    ...cell,
    text: pieces.map(({ text }) => text).join(" "),
    left: pieces[0]?.left ?? cell.left,
    right: pieces.at(-1)?.right ?? cell.right,
    pieces,
  }));
}

/** A sign or a footnote's mark joins its figure, and leaves that figure's position as it is. */
function withSigns(spans: readonly Span[]): Value[] {
  const joined: Value[] = [];
  let sign: Span | undefined;
  for (const [at, span] of spans.entries()) {
    const before = joined.at(-1);
    if (/^\p{Sc}$/u.test(span.text) && isValue(spans[at + 1]?.text ?? "")) sign = span;
    else if (before && isValue(before.text) && /^\)?%?$/.test(span.text)) before.text += span.text;
    else if (before && FOOTNOTE.test(span.text) && span.left - before.right < 12) before.text += ` ${span.text}`;
    else {
      const text = plainText((sign?.text ?? "") + span.text);
      joined.push({ text, left: span.left, right: span.right, ...(sign && { signLeft: sign.left }) });
      sign = undefined;
    }
  }
  return joined;
}

/** A figure that opens a line under the label `above` is that label's last word, or a label of its own. */
export function entryOf(line: Line, above?: Entry): Entry {
  const cells = line.cells.toSorted((a, b) => a.left - b.left);
  const spans = withSigns([...cells.slice(0, 1), ...cells.slice(1).flatMap(withWordsApart)].flatMap(divided));
  const [first] = spans;
  const label =
    first &&
    (!isValue(first.text) || (spans.length > 1 && above?.label && Math.abs(above.label.left - first.left) < line.size))
      ? first
      : undefined;
  const values = spans.slice(label ? 1 : 0);
  return { line, label, values, hasFigures: values.some(({ text }) => isValue(text)) };
}

/** Amounts such as 2000 look like years. They are amounts where their line is set just like the row of figures above. */
export function withYearLikeAmounts(entry: Entry, above: Entry | undefined): Entry {
  const { label, values, line, hasFigures } = entry;
  if (hasFigures || !label || !above?.hasFigures) return entry;
  const amounts = values.filter(({ text }) => isYear(text) && /^\d+$/.test(text));
  if (amounts.length === 0 || areSuccessiveYears(amounts.map(({ text }) => text))) return entry;
  const isUnderFigure = ({ right }: Span): boolean =>
    above.values.some((value) => Math.abs(value.right - right) < line.size / 2);
  return { ...entry, hasFigures: amounts.every(isUnderFigure) && isSetLikeNextRow(above.line, line) };
}

/** Whether a line comes right under another, in its fonts. */
export const isSetLikeNextRow = (above: Line, line: Line): boolean =>
  isBelow(above, line) &&
  line.y - above.bottom < MAX_ROW_STEP * line.size &&
  line.fonts.every((font) => above.fonts.includes(font));

/** Column names may look like figures too: "(1)" as a footnote's mark, "12 months", or "+1%" beside the unit. */
export function isRowOfFigures(entries: readonly Entry[], at: number): boolean {
  const entry = entries[at];
  const below = entries[at + 1];
  if (!entry?.hasFigures) return false;
  const { label, values, line } = entry;
  const figures = values.map(({ text }) => text).filter(isValue);
  if (figures.some((text) => /\p{Sc}/u.test(text))) return true;
  if (label && asUnit(label.text)) return false;
  if (figures.some((text) => !looksLikeMark(text) && !/\p{L}/u.test(text))) return true;
  const hasLabel = label !== undefined && label.left < (below?.line.left ?? label.left) + 4 * line.size;
  return hasLabel && figures.length === values.length;
}

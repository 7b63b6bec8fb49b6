import { splitSentences } from "../text/sentences.ts";

/** What a translation must carry over untouched. The model sees only a numbered mark in its place. */
export interface Kept {
  kind: "citation" | "literal" | "open" | "close";
  /** As the document has it. */
  raw: string;
  /** As a reader sees it. Markup has none. */
  plain: string;
  /** The same for the two ends of one link or emphasis. */
  pair?: number;
}

export type Piece = string | Kept;

/** One sentence of an original. */
export interface Segment {
  /** The words to translate, with {1} for the first of `kept`, and so on. */
  text: string;
  kept: Kept[];
  /** What stands around the sentence, and so needs no model to place it. */
  before: Kept[];
  after: Piece[];
}

const MARK = /\{(\d+)\}/g;
const LITERAL =
  /`[^`]+`|\{\d+\}|\b(?:https?:\/\/|www\.)[^\s<>]*[^\s<>.,;:!?)”"]|(\[\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*\])/g;
const QUOTATION = /(?<!\d)"[^"]+"|„[^“”]+[“”]|“[^”]+”|«[^»]+»|»[^«]+«|「[^」]+」|‘(?:[^‘’]|’(?=\p{L}))+’/gu;

const isKept = (piece: Piece | undefined): piece is Kept => typeof piece === "object";

export const plainOf = (pieces: readonly Piece[]): string =>
  pieces
    .map((piece) => (isKept(piece) ? piece.plain : piece))
    .join("")
    .replace(/\s+/g, " ")
    .trim();

/** One cell for each character and each kept piece, so that offsets in the flat text are places in the list. */
function cellsOf(pieces: readonly Piece[]): Piece[] {
  return pieces.flatMap((piece): Piece[] => {
    if (isKept(piece)) return [piece];
    const text = piece.replace(/\s+/g, " ");
    const cells: Piece[] = text.split("");
    for (const { 0: raw, 1: isCitation, index } of [...text.matchAll(LITERAL)].reverse())
      cells.splice(index, raw.length, { kind: isCitation ? "citation" : "literal", raw, plain: raw });
    return cells;
  });
}

const flat = (cells: readonly Piece[]): string => cells.map((cell) => (isKept(cell) ? "\ufffc" : cell)).join("");

function segmentOf(sentence: Piece[], written: (pieces: Piece[]) => string): Segment {
  const cells = [...sentence];
  for (const { 0: match, index } of [...flat(cells).matchAll(QUOTATION)].reverse()) {
    const inside = cells.slice(index, index + match.length);
    cells.splice(index, match.length, { kind: "literal", raw: written(inside), plain: plainOf(inside) });
  }
  const segment: Segment = { text: "", kept: [], before: [], after: [] };
  for (;;) {
    const first = cells[0];
    const last = cells.at(-1);
    if (last === " " || (isKept(last) && last.kind === "citation")) segment.after.unshift(...cells.splice(-1));
    else if (isKept(first) && first.kind === "open" && isKept(last) && last.pair === first.pair && cells.length > 1) {
      segment.before.push(first);
      segment.after.unshift(last);
      cells.splice(0, cells.length, ...cells.slice(1, -1));
    } else break;
  }
  segment.text = cells.map((cell) => (isKept(cell) ? `{${segment.kept.push(cell)}}` : cell)).join("");
  return segment;
}

/** Cuts a paragraph into sentences. `written` spells pieces as the document does. */
export function segmentsOf(pieces: readonly Piece[], written: (pieces: Piece[]) => string): Segment[] {
  const cells = cellsOf(pieces);
  const closes = (cell: Piece | undefined): boolean =>
    cell === " " || (isKept(cell) && (cell.kind === "citation" || cell.kind === "close"));
  // What only closes a sentence is white space to the splitter, and so stays with the sentence before.
  const starts = splitSentences(flat(cells.map((cell) => (closes(cell) ? " " : cell)))).map(({ start }, at) =>
    at === 0 ? 0 : start,
  );
  return (starts.length > 0 ? starts : [0]).map((start, at) => {
    const sentence = cells.slice(start, starts[at + 1]);
    while (sentence.at(-1) === " ") sentence.pop();
    return segmentOf(sentence, written);
  });
}

export const hasWords = ({ text }: Segment): boolean => /\p{L}/u.test(text);

/** A wording of the segment, with its marks filled in. White space moves out of emphasis, which it would break. */
export function filled({ kept }: Segment, wording: string): Piece[] {
  const kindOf = (number: string): Kept["kind"] | undefined => kept[Number(number) - 1]?.kind;
  return wording
    .replace(/\{(\d+)\} /g, (mark, number) => (kindOf(number) === "open" ? ` {${number}}` : mark))
    .replace(/ \{(\d+)\}/g, (mark, number) => (kindOf(number) === "close" ? `{${number}} ` : mark))
    .replace(/ +/g, " ")
    .trim()
    .split(MARK)
    .map((part, at) => (at % 2 ? (kept[Number(part) - 1] ?? "") : part));
}

export const withoutMarks = (wording: string): string => wording.replace(MARK, " ");

/** Why a wording's marks can't be filled in, if they can't. */
export function faultInMarks({ kept }: Segment, wording: string): string | undefined {
  const numbers = Array.from(wording.matchAll(MARK), ([, number]) => Number(number));
  const wrong = [...kept.keys(), ...numbers.map((number) => number - 1)].find(
    (at) => !kept[at] || numbers.filter((number) => number === at + 1).length !== 1,
  );
  if (wrong !== undefined) return `The mark {${wrong + 1}} must occur ${kept[wrong] ? "exactly once" : "nowhere"}.`;
  const open: (number | undefined)[] = [];
  for (const { kind, pair } of numbers.flatMap((number) => kept[number - 1] ?? [])) {
    // The other end of a link or an emphasis may lie in another sentence.
    if (pair === undefined || kept.filter((each) => each.pair === pair).length < 2) continue;
    if (kind === "open") open.push(pair);
    else if (open.pop() !== pair) return "The marks that start and end a link or an emphasis are out of order.";
  }
  return undefined;
}

import { type Cell, type Line, lineOf, type Span } from "../lines.ts";

const SIGNS = "*†‡⁽⁾⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠᵍʰ";
/** One or more marks that point at a table's notes: "(1)", "(a), (b)", "*". */
const MARKS = String.raw`(?:(?:\((?:\d\d?|\p{Ll})\)|[${SIGNS}]),? ?)+`;
/** Spares most texts the slow search for closing marks. */
const MAY_END_IN_MARK = new RegExp(`[)${SIGNS}]`);
const ONLY_MARKS = new RegExp(`^${MARKS}$`, "u");
const CLOSING_MARKS = new RegExp(String.raw`(?<=[^ \p{Sc}]) ?${MARKS}$`, "u");
/** Ems for each character. "(1)" in the line's own type, which is minus one, takes 0.39 or more. */
const SMALL_TYPE = 0.35;
/** Ems between a mark and its word, across and down. */
const NEAR = 1.1;

/** "(1)" may as well be a negative figure. */
export const looksLikeMark = (text: string): boolean => ONLY_MARKS.test(text);
export const withoutMarks = (text: string): string =>
  MAY_END_IN_MARK.test(text.slice(-3)) && !looksLikeMark(text) ? text.replace(CLOSING_MARKS, "") : text;

const isMarkOf = (word: Span, mark: Span, size: number): boolean =>
  mark.left > word.right - size / 2 &&
  mark.left < word.right + NEAR * size &&
  mark.right - mark.left < SMALL_TYPE * size * mark.text.length &&
  looksLikeMark(mark.text);

/** The mark takes no room, so that a figure stays in line with its column. */
function marked(cell: Cell, mark: string): Cell {
  const last = cell.pieces.length - 1;
  const pieces = cell.pieces.map((piece, at) => (at === last ? { ...piece, text: `${piece.text} ${mark}` } : piece));
  return { ...cell, text: `${cell.text} ${mark}`, pieces };
}

function withOwnMarks(cell: Cell): Cell {
  const pieces: Span[] = [];
  for (const piece of cell.pieces) {
    const word = pieces.at(-1);
    if (word && isMarkOf(word, piece, cell.size)) word.text += ` ${piece.text}`;
    else pieces.push({ ...piece });
  }
  return { ...cell, pieces };
}

/** Joins each footnote mark to the words that it follows. Left apart, "(1)" would be a figure, and a column of its own. */
export function withMarksJoined(page: readonly Line[]): Line[] {
  const lines = page.map((line) => ({ line, cells: line.cells.map(withOwnMarks) }));
  for (const own of lines) {
    for (const mark of own.cells.filter(({ text }) => looksLikeMark(text))) {
      const distance = ({ line }: typeof own): number => Math.abs(line.y - own.line.y);
      const isWord = (cell: Cell): boolean => mark.size < cell.size && isMarkOf(cell, mark, cell.size);
      const [host] = lines
        .filter((each) => distance(each) < NEAR * each.line.size && each.cells.some(isWord))
        .sort((a, b) => distance(a) - distance(b));
      if (!host) continue;
      host.cells = host.cells.map((cell) => (isWord(cell) ? marked(cell, mark.text) : cell));
      own.cells = own.cells.filter((cell) => cell !== mark);
    }
  }
  return lines.flatMap(({ line, cells }) => (cells.length > 0 ? { ...line, ...lineOf(cells, line) } : []));
}

import { oneLine } from "../text/lines.ts";
import { wordsOf } from "../text/words.ts";
import type { Document } from "./document.ts";

/** In characters: how far into a document its opening may reach, and how much of that is kept. Every note holds a copy. */
const REACH = 1500;
const LONGEST = 280;
/** Short runs of whole words. A script without spaces is cut anywhere. */
const PIECE = /\S.{0,68}(?=\s|$)|\S{1,70}/gu;
const PARTS_NEAR_TOP = 40;
/** A piece that comes after this many others is worth half as much as the first. */
const HALF_WORTH = 6;
const YEAR = /^(?:19|20)\d\d$/;
/** Stands between pieces that are not one run of the text. */
export const BETWEEN_PIECES = " … ";

interface Piece {
  text: string;
  /** The index of its part, and its place among all pieces. */
  part: number;
  order: number;
}

function piecesAtTop({ parts, title }: Document): Piece[] {
  const pieces: Piece[] = [];
  let length = 0;
  for (const [part, { text, kind }] of parts.slice(0, PARTS_NEAR_TOP).entries()) {
    // What a numbered clause says is a term, and no part of who is bound by it.
    if (length >= REACH || (pieces.length > 0 && /^\d+\.(?:\d+\.?)? /.test(text))) break;
    if (text === title || kind === "code") continue;
    for (const piece of oneLine(text.slice(0, REACH - length)).match(PIECE) ?? [])
      pieces.push({ text: piece, part, order: pieces.length });
    length += text.length;
  }
  return pieces;
}

/** How much each name or year at the top says about a document. One that it comes back to says more. */
function weightsOf(pieces: readonly Piece[], { parts }: Document): Map<string, number> {
  const wanted = new Set(pieces.flatMap(({ text }) => wordsOf(text.toLowerCase())));
  const balance = new Map<string, number>();
  for (const word of parts.flatMap(({ text }) => wordsOf(text))) {
    const key = word.toLowerCase();
    if (!wanted.has(key) || word.length < 2) continue;
    // A word that is also written small is no name, however often a heading has it.
    balance.set(key, (balance.get(key) ?? 0) + (key !== word || YEAR.test(word) ? 1 : -5));
  }
  return new Map([...balance].map(([word, count]) => [word, Math.max(count, 0) ** (1 / 3)]));
}

/**
 * A few of a document's first words, which say what it is and whom it concerns: its parties, company or period. Of a
 * wordy cover it keeps the pieces with the names and years that matter most. A table of records has none.
 */
export function openingOf(document: Document): string {
  const { parts } = document;
  if (parts.every(({ kind }) => kind !== "paragraph" && kind !== "item")) return "";
  let left = piecesAtTop(document);
  const weights = weightsOf(left, document);
  const worth = ({ text, order }: Piece): number =>
    [...new Set(wordsOf(text.toLowerCase()))].reduce((sum, word) => sum + (weights.get(word) ?? 0), 0) /
    (HALF_WORTH + order);
  const length = left.reduce((sum, { text }) => sum + text.length, 0);
  const kept: Piece[] = [];
  for (let room = LONGEST; left.length > 0; ) {
    const best = left.reduce((a, b) => (worth(b) > worth(a) ? b : a));
    if (worth(best) === 0 && length > LONGEST && kept.length > 0) break;
    kept.push(best);
    room -= best.text.length + BETWEEN_PIECES.length;
    for (const word of wordsOf(best.text.toLowerCase())) weights.delete(word);
    left = left.filter((piece) => piece !== best && piece.text.length <= room);
  }
  return kept
    .sort((a, b) => a.order - b.order)
    .map(({ text, part, order }, at) => {
      const before = kept[at - 1];
      if (!before) return text;
      return (before.part === part && before.order === order - 1 ? " " : BETWEEN_PIECES) + text;
    })
    .join("");
}

import type { ParsedText } from "../../../document/given/given-text.ts";
import { type Statement, statementsOf } from "../../../document/given/statements.ts";
import type { Unit } from "../../../document/given/units.ts";
import { equalPairs } from "../../../text/line-up.ts";
import type { Paragraph } from "./paragraphs.ts";

// The reader rewords a little: it joins spaces, raises exponents, repeats merged cells and reads charts. So its text is
// aligned with the file's, by whole paragraphs and cells first. That also tells equal sentences apart.

/** A word or one other character, with the position of each of its letters. */
type Token = { text: string; positions: number[] };

/** Beyond this many differing tokens, two stretches are not the same text. */
const MOST_DIFFERENCES = 2000;
/** Takes no room, or belongs to the letter before it. */
export const UNSPOKEN = /[\p{Cf}\p{Mn}]/u;

function tokensAt(text: string, start: number): Token[] {
  const tokens: Token[] = [];
  let isInWord = false;
  for (const [index, character] of text.split("").entries()) {
    for (const plain of character.normalize("NFKD")) {
      if (UNSPOKEN.test(plain)) continue;
      const isLetter = /\p{L}/u.test(plain);
      const word = isLetter && isInWord ? tokens.at(-1) : undefined;
      isInWord = isLetter;
      if (word) {
        word.text += plain;
        word.positions.push(start + index);
      } else if (plain.trim()) tokens.push({ text: plain, positions: [start + index] });
    }
  }
  return tokens;
}

/** For each position of the reader's text that the file has too, its offset in the file's text. */
function alignPieces(read: Token[][], stored: Token[][]): Map<number, number> {
  const offsets = new Map<number, number>();
  const texts = (tokens: Token[]): string[] => tokens.map(({ text }) => text);
  const keys = (pieces: Token[][]): string[] => pieces.map((tokens) => texts(tokens).join(" "));

  function alignTokens(ours: Token[], theirs: Token[]): void {
    for (const [our, their] of equalPairs(texts(ours), texts(theirs), MOST_DIFFERENCES)) {
      for (const [at, position] of ours[our]?.positions.entries() ?? [])
        offsets.set(position, theirs[their]?.positions[at] ?? -1);
    }
  }

  let nextRead = 0;
  let nextStored = 0;
  for (const [our, their] of equalPairs(keys(read), keys(stored))) {
    alignTokens(read.slice(nextRead, our).flat(), stored.slice(nextStored, their).flat());
    alignTokens(read[our] ?? [], stored[their] ?? []);
    [nextRead, nextStored] = [our + 1, their + 1];
  }
  alignTokens(read.slice(nextRead).flat(), stored.slice(nextStored).flat());
  return offsets;
}

function piecesOfUnit({ text, cells = [{ start: 0, end: text.length }] }: Unit, position: number): Token[][] {
  return cells.map(({ start, end }) => tokensAt(text.slice(start, end), position + start));
}

/** The document's statements, with offsets in the paragraphs' text. A space, and what no run holds, has -1. */
export function statementsInFile({ units }: ParsedText, paragraphs: readonly Paragraph[]): Statement[] {
  let next = 0;
  const placed = units.map((unit) => {
    const start = next;
    next += unit.text.length;
    return { unit, start };
  });
  const offsets = alignPieces(
    placed.flatMap(({ unit, start }) => piecesOfUnit(unit, start)).filter((tokens) => tokens.length > 0),
    paragraphs.map(({ text, start }) => tokensAt(text, start)),
  );
  return statementsOf(
    placed.map(({ unit, start }) => ({ ...unit, offsets: unit.offsets.map((_, at) => offsets.get(start + at) ?? -1) })),
  );
}

import { isRightToLeft } from "../docx-notes.ts";
import { legible, type Piece, spansIn } from "../layout.ts";
import { commentLines, type NotePart, needsComment, noteWriter } from "../notes.ts";
import type { References } from "../references.ts";
import { type PdfSpan, withOpenFieldsMarked } from "./template.ts";

/** A note names a sentence's sources, or says why it failed the check. */
export interface Note {
  number: number;
  failed: boolean;
  parts: (NotePart & { rtl: boolean })[];
}

/** A sentence with its note's number. A note is set where its first mark is. */
interface MarkedSentence {
  spans: PdfSpan[];
  failed: boolean;
  mark: { number: number; first: boolean } | null;
}

/** The words of a paragraph, heading, item or cell. Without a letter, `rtl` is null, and it runs as what is around it. */
export interface Line {
  sentences: MarkedSentence[];
  rtl: boolean | null;
}

export interface LineWriter {
  /** To be called in the order of reading, which numbers the notes. */
  line(pieces: readonly Piece[]): Line;
  notes: Note[];
}

/** On one line, and without the unseen hints on where to break it, which would spoil a search in the PDF. */
export const printable = (text: string): string =>
  legible(text)
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, "")
    .replace(/[\t\n\u2028\u2029]+/g, " ");

/** A line of a note that opened with "+" or "5." would be read back as an item of a list, and lose that sign. */
const withoutListLikeLines = (text: string): string =>
  text.replace(/(?<=\S) (?=(?:[-+*–—]|\d+[.)]|\d+(?:\.\d+)+) )/g, "\u00a0");

export const lineText = ({ sentences }: Line): string =>
  sentences.map(({ spans }) => spans.map(({ text }) => text).join("")).join(" ");

/** Gathers a document's notes as its lines are written. `said` is the text's own sentences. */
export function lineWriter(
  references: References,
  said: readonly string[],
  { isClean, hasTemplate }: { isClean: boolean; hasTemplate: boolean },
): LineWriter {
  const notes: Note[] = [];
  const numbers = new Map<number, number>();
  const noteOn = noteWriter(references, said);

  function addNote(words: readonly NotePart[], failed: boolean): number {
    const parts = words.map(({ text, link }) => ({
      text: withoutListLikeLines(printable(text)),
      link,
      rtl: isRightToLeft(text),
    }));
    const start = parts.findIndex(({ text }) => text.trim() !== "");
    return notes.push({ number: notes.length + 1, failed, parts: parts.slice(start) });
  }

  function citationMark(citation: number): MarkedSentence["mark"] {
    const earlier = numbers.get(citation);
    const number =
      earlier ??
      addNote(
        noteOn(citation).filter(({ isQuery }) => !isQuery),
        false,
      );
    numbers.set(citation, number);
    return { number, first: earlier === undefined };
  }

  function marked(piece: Piece): MarkedSentence {
    const printed = spansIn(piece).map((span) => ({ ...span, text: printable(span.text) }));
    const spans = hasTemplate ? withOpenFieldsMarked(printed, piece.sentence) : printed;
    if (!needsComment(piece.sentence, isClean))
      return { spans, failed: false, mark: piece.citation === null ? null : citationMark(piece.citation) };
    const number = addNote([{ text: commentLines(piece.sentence, references).join(" — ") }], true);
    return { spans, failed: true, mark: { number, first: true } };
  }

  function line(pieces: readonly Piece[]): Line {
    const sentences = pieces.map(marked);
    const own = pieces.map(({ sentence }) => sentence.text).join(" ") || lineText({ sentences, rtl: null });
    return { sentences, rtl: /\p{L}/u.test(own) ? isRightToLeft(own) : null };
  }
  return { line, notes };
}

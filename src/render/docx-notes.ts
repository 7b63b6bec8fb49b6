import type { ParagraphChild } from "docx";
import {
  Bookmark,
  CommentRangeEnd,
  CommentRangeStart,
  CommentReference,
  ExternalHyperlink,
  FootnoteReferenceRun,
  InternalHyperlink,
  Paragraph,
  SimpleField,
  TextRun,
} from "docx";
import { QUERY_STYLE } from "../sources/readers/docx/query-style.ts";
import type { Piece } from "./layout.ts";
import { legible } from "./layout.ts";
import { commentLines, type NotePart, needsComment, noteWriter } from "./notes.ts";
import type { References } from "./references.ts";

/** A closing figure would take a footnote's number for its power, or from right to left for its decimals. */
function beforeTheMark(text: string): TextRun[] {
  if (isRightToLeft(text)) return [new TextRun({ text: "\u200f", rightToLeft: true })];
  return /\d$/.test(text) ? [new TextRun({ text: "\u00a0" })] : [];
}

/** Comments and bookmarks share one series of ids. Where they meet, LibreOffice mixes up the footnotes. */
const FIRST_COMMENT = 1_000_000;

/** Word has no automatic direction, so the first letter decides, as it does in a browser. */
export const isRightToLeft = (text: string): boolean =>
  /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u.test(text);

export const run = (
  text: string,
  look: { style?: string | undefined; bold?: boolean | undefined; italics?: boolean | undefined } = {},
): TextRun => new TextRun({ text: legible(text), ...look, rightToLeft: isRightToLeft(text) || undefined });

function notePart({ text, link, isQuery }: NotePart): ParagraphChild {
  if (isQuery) return new TextRun({ text: legible(text), style: QUERY_STYLE, vanish: true });
  return link ? new ExternalHyperlink({ link, children: [run(text, { style: "Hyperlink" })] }) : run(text);
}

/** A footnote has one anchor, so a second mark for it is a field that repeats its number. */
function crossReference(number: number): SimpleField {
  const field = new SimpleField(`NOTEREF ${bookmarkOf(number)} \\f \\h`);
  field.addChildElement(new TextRun({ text: `${number}`, style: "FootnoteReference" }));
  return field;
}

export interface WordNotes {
  /** A piece's words with its mark, or inside a comment if it failed the check. */
  annotated(piece: Piece, words: TextRun[]): ParagraphChild[];
  /** In the order of their numbers. */
  notes: Paragraph[];
  comments: { id: number; children: Paragraph[] }[];
}

/** A table with a note for each cell has them in a list after it, since footnotes would leave it no room on the page. */
export type NotePlace = "footnotes" | "list";

const bookmarkOf = (number: number): string => `_RefNote${number}`;

const listMark = (number: number): ParagraphChild =>
  new InternalHyperlink({ anchor: bookmarkOf(number), children: [run(`\u202f${number}`, { style: "ListMark" })] });

/** Gathers a document's notes and comments. `said` is the text's own sentences, which no note repeats. */
export function wordNotes(
  references: References,
  said: readonly string[],
  { place, isClean }: { place: NotePlace; isClean: boolean },
): WordNotes {
  const notes: Paragraph[] = [];
  const comments: WordNotes["comments"] = [];
  const numbers = new Map<number, number>();
  const noteOn = noteWriter(references, said);

  function noteFor(citation: number, number: number): Paragraph {
    const start = place === "list" ? [new Bookmark({ id: bookmarkOf(number), children: [run(`${number}.`)] })] : [];
    return new Paragraph({
      style: "FootnoteText",
      children: [...start, ...noteOn(citation).map(notePart)],
    });
  }

  function annotated({ sentence, citation }: Piece, words: TextRun[]): ParagraphChild[] {
    // A footnote would pass for support.
    if (needsComment(sentence, isClean)) {
      const id = FIRST_COMMENT + comments.length;
      const children = commentLines(sentence, references).map((line) => new Paragraph({ children: [run(line)] }));
      comments.push({ id, children });
      const reference = new TextRun({ children: [new CommentReference(id)] });
      return [new CommentRangeStart(id), ...words, new CommentRangeEnd(id), reference];
    }
    if (citation === null) return words;
    const mark = beforeTheMark(sentence.text);
    const earlier = numbers.get(citation);
    const number = earlier ?? notes.push(noteFor(citation, notes.length + 1));
    numbers.set(citation, number);
    if (place === "list") return [...words, ...mark, listMark(number)];
    if (earlier) return [...words, ...mark, crossReference(earlier)];
    return [...words, ...mark, new Bookmark({ id: bookmarkOf(number), children: [new FootnoteReferenceRun(number)] })];
  }
  return { annotated, notes, comments };
}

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
import { withoutFolders } from "../sources/names.ts";
import { oneLine } from "../text/lines.ts";
import { THE_REQUEST } from "../verify/account.ts";
import { fails } from "../verify/verdicts.ts";
import type { PublishedSentence } from "./article.ts";
import type { Piece } from "./layout.ts";
import { legible } from "./layout.ts";
import type { CitedDocument, References } from "./references.ts";
import { documentText, linkTo } from "./references.ts";

/** A footnote quotes its source only where that is one sentence of this length, or the footnotes would swamp the page. */
const LONGEST_QUOTE = 200;

/** Comments and bookmarks share one series of ids. Where they meet, LibreOffice mixes up the footnotes. */
const FIRST_COMMENT = 1_000_000;

/** Word has no automatic direction, so the first letter decides, as it does in a browser. */
export const isRightToLeft = (text: string): boolean =>
  /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u.test(text);

export const run = (
  text: string,
  look: { style?: string | undefined; bold?: boolean | undefined; italics?: boolean | undefined } = {},
): TextRun => new TextRun({ text: legible(text), ...look, rightToLeft: isRightToLeft(text) || undefined });

function named(document: CitedDocument): ParagraphChild[] {
  const { source, about, places } = document;
  const link = linkTo(source);
  if (!link) return [run(documentText(document))];
  const address = new ExternalHyperlink({ link, children: [run(link, { style: "Hyperlink" })] });
  return [run(about && `${about}, `), address, run(`, ${places}`)];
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
  const told = new Set(said.map(oneLine));
  /** As in any book, only a document's first footnote gives its title and date. */
  const introduced = new Set<string>();
  const inShort = (document: CitedDocument): CitedDocument =>
    introduced.has(document.source) || !introduced.add(document.source) ? { ...document, about: "" } : document;

  function noteFor(citation: number, number: number): Paragraph {
    const { documents = [], evidence = [], working } = references.list[citation - 1] ?? {};
    const [quote = "", ...more] = new Set(evidence.map((each) => oneLine(each.quote)));
    const isQuotable = quote !== "" && quote.length <= LONGEST_QUOTE && !told.has(quote);
    const isQuoted =
      !working && documents.length === 1 && documents[0]?.source !== THE_REQUEST && more.length === 0 && isQuotable;
    const children = documents.flatMap((document) => [
      run(" "),
      ...named(inShort(document)),
      run(isQuoted ? `: “${quote}”` : "."),
    ]);
    const start = place === "list" ? [new Bookmark({ id: bookmarkOf(number), children: [run(`${number}.`)] })] : [];
    return new Paragraph({
      style: "FootnoteText",
      children: [...start, ...children, run(working ? ` — ${working.replaceAll("`", "")}` : "")],
    });
  }

  /** Why a sentence did not pass, over the evidence that came nearest. */
  function commentOn({ verdict, reason, evidence, answer }: PublishedSentence): Paragraph[] {
    const why = answer ? withoutFolders(reason) : `${verdict}: ${reason}`;
    const nearest = evidence
      .slice(0, 1)
      .map(({ source, location, quote }) => oneLine(`${references.nameOf(source)}, ${location}: “${quote}”`));
    return [why, ...nearest].map((line) => new Paragraph({ children: [run(line)] }));
  }

  function needsComment(sentence: PublishedSentence): boolean {
    if (!sentence.answer) return sentence.finding?.failed || fails(sentence);
    return !isClean && (sentence.answer.state === "failed" || sentence.answer.state === "unreadable");
  }

  function annotated({ sentence, citation }: Piece, words: TextRun[]): ParagraphChild[] {
    // A footnote would pass for support.
    if (needsComment(sentence)) {
      const id = FIRST_COMMENT + comments.length;
      comments.push({ id, children: commentOn(sentence) });
      const reference = new TextRun({ children: [new CommentReference(id)] });
      return [new CommentRangeStart(id), ...words, new CommentRangeEnd(id), reference];
    }
    if (citation === null) return words;
    // Without a right-to-left mark, a closing figure would take the footnote's number for its decimals.
    const mark = isRightToLeft(sentence.text) ? [new TextRun({ text: "\u200f", rightToLeft: true })] : [];
    const earlier = numbers.get(citation);
    const number = earlier ?? notes.push(noteFor(citation, notes.length + 1));
    numbers.set(citation, number);
    if (place === "list") return [...words, ...mark, listMark(number)];
    if (earlier) return [...words, ...mark, crossReference(earlier)];
    return [...words, ...mark, new Bookmark({ id: bookmarkOf(number), children: [new FootnoteReferenceRun(number)] })];
  }
  return { annotated, notes, comments };
}

import {
  BorderStyle,
  CommentRangeEnd,
  CommentRangeStart,
  CommentReference,
  Document,
  ExternalHyperlink,
  FootnoteReferenceRun,
  HeadingLevel,
  type IParagraphOptions,
  Packer,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableRow,
  TextRun,
  WidthType,
} from "docx";
import type { Evidence } from "../result.ts";
import { oneLine } from "../text/lines.ts";
import { fails } from "../verify/verdicts.ts";
import type { Article, PublishedSentence } from "./article.ts";
import { NUMBERING, RULE, stylesFor, TEXT_WIDTH } from "./docx-styles.ts";
import { layoutOf, legible, linkTo, type Piece, placeOf, type Section } from "./layout.ts";

const { HEADING_1, HEADING_2, HEADING_3, HEADING_4, HEADING_5, HEADING_6 } = HeadingLevel;
const HEADINGS = [HEADING_1, HEADING_2, HEADING_3, HEADING_4, HEADING_5, HEADING_6];
const SPAN_STYLES = { text: undefined, code: "InlineCode", label: "Label" };
const NO_RULE = { style: BorderStyle.NONE };

/** Word has no automatic direction, so the first letter decides, as it does in a browser. */
const isRightToLeft = (text: string): boolean =>
  /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u.test(text);

const run = (text: string, style?: string, bold?: boolean): TextRun =>
  new TextRun({ text: legible(text), style, bold, rightToLeft: isRightToLeft(text) || undefined });

/** Each place, with its words unless the sentence is those words. */
function footnoteFor({ evidence, quoted, text }: PublishedSentence): Paragraph {
  function cited({ source, location, quote }: Evidence): ParagraphChild[] {
    const link = linkTo(source);
    const place = link
      ? [new ExternalHyperlink({ link, children: [run(link, "Hyperlink")] }), run(`, ${oneLine(location)}`)]
      : [run(placeOf({ source, location }))];
    return [run(" "), ...place, run(quoted || quote.trim() === text.trim() ? "." : `: “${oneLine(quote)}”`)];
  }
  return new Paragraph({ style: "FootnoteText", children: evidence.flatMap(cited) });
}

/** Why a checked sentence did not pass, over the evidence that came nearest. */
function commentOn({ verdict, reason, evidence: [nearest] }: PublishedSentence): Paragraph[] {
  const lines = [`${verdict}: ${reason}`, ...(nearest ? [`${placeOf(nearest)}: “${oneLine(nearest.quote)}”`] : [])];
  return lines.map((line) => new Paragraph({ children: [run(line)] }));
}

/** Renders a Word document. A footnote there has one anchor, so each cited sentence gets its own. */
export function renderDocx(article: Article, language?: string, writtenIn = language): Promise<Buffer> {
  const footnotes: Paragraph[] = [];
  const comments: Paragraph[][] = [];

  /** A footnote would pass for support, so a checked sentence that has none gets a comment. */
  function annotated({ sentence, citations }: Piece, words: TextRun[]): ParagraphChild[] {
    if (sentence.finding && (sentence.finding.failed || fails(sentence))) {
      const id = comments.push(commentOn(sentence));
      const reference = new TextRun({ children: [new CommentReference(id)] });
      return [new CommentRangeStart(id), ...words, new CommentRangeEnd(id), reference];
    }
    if (citations.length === 0) return words;
    // Without a right-to-left mark, a closing figure would take the footnote's number for its decimals.
    const mark = isRightToLeft(sentence.text) ? [new TextRun({ text: "\u200f", rightToLeft: true })] : [];
    return [...words, ...mark, new FootnoteReferenceRun(footnotes.push(footnoteFor(sentence)))];
  }

  function paragraph(pieces: readonly Piece[], options: IParagraphOptions = {}, bold?: boolean): Paragraph {
    const children = pieces.flatMap((piece, at) => [
      ...(at > 0 ? [run(" ")] : []),
      ...annotated(
        piece,
        piece.spans.map(({ kind, text }) => run(text, SPAN_STYLES[kind], bold)),
      ),
    ]);
    return new Paragraph({
      ...options,
      children,
      bidirectional: isRightToLeft(pieces[0]?.sentence.text ?? "") || undefined,
    });
  }

  function table(rows: readonly Piece[][]): Table {
    const columns = Array.from({ length: Math.max(...rows.map(({ length }) => length)) }, (_, at) => at);
    const row = (cells: Piece[], at: number): TableRow =>
      new TableRow({
        tableHeader: at === 0 || undefined,
        cantSplit: true,
        children: columns.map(
          (column) =>
            new TableCell({
              children: [paragraph(cells.slice(column, column + 1), { style: "TableText" }, at === 0 || undefined)],
            }),
        ),
      });
    return new Table({
      rows: rows.map(row),
      width: { size: TEXT_WIDTH, type: WidthType.DXA },
      columnWidths: columns.map(() => Math.floor(TEXT_WIDTH / columns.length)),
      borders: {
        top: RULE,
        bottom: RULE,
        insideHorizontal: RULE,
        left: NO_RULE,
        right: NO_RULE,
        insideVertical: NO_RULE,
      },
      visuallyRightToLeft: isRightToLeft(rows[0]?.[0]?.sentence.text ?? "") || undefined,
    });
  }

  function blocks(section: Section, at: number): (Paragraph | Table)[] {
    switch (section.kind) {
      case "heading":
        return [paragraph(section.pieces, { heading: HEADINGS[section.level - 1] })];
      case "paragraph":
        return [paragraph(section.pieces)];
      case "quotation":
        return [paragraph(section.pieces, { style: "Quote" })];
      case "list": {
        // An instance of its own makes each list count from 1.
        const numbering = { reference: section.ordered ? "steps" : "items", level: 0, instance: at };
        return section.items.map((item) => paragraph(item, { numbering }));
      }
      case "table":
        // A table has no space after it of its own.
        return [table(section.rows), new Paragraph({ spacing: { after: 0, line: 160, lineRule: "exact" } })];
      case "code": {
        const children = legible(section.code)
          .split("\n")
          .map((text, line) => new TextRun({ text, break: line > 0 ? 1 : 0 }));
        const above = section.caption ? [paragraph([section.caption], { keepNext: true })] : [];
        return [...above, new Paragraph({ style: "SourceCode", children })];
      }
    }
  }

  const children = layoutOf(article, language).sections.flatMap(blocks);
  return Packer.toBuffer(
    new Document({
      title: legible(article.find(({ kind }) => kind === "title")?.sentences[0]?.text ?? ""),
      creator: "Copydesk",
      lastModifiedBy: "Copydesk",
      styles: stylesFor(writtenIn),
      numbering: NUMBERING,
      footnotes: Object.fromEntries(footnotes.map((footnote, at) => [at + 1, { children: [footnote] }])),
      comments: { children: comments.map((children, at) => ({ id: at + 1, author: "Copydesk", children })) },
      sections: [{ children }],
    }),
  );
}

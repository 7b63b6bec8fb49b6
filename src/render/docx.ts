import type { INumberingOptions, IParagraphOptions } from "docx";
import {
  AlignmentType,
  BorderStyle,
  Document,
  HeadingLevel,
  Packer,
  Paragraph,
  Table,
  TableCell,
  TableRow,
  TextRun,
  WidthType,
} from "docx";
import { isItalic } from "../document/emphasis.ts";
import { labelsFor } from "../text/labels.ts";
import type { Article, Setting } from "./article.ts";
import { hasAnswers, publishedLeaves } from "./article.ts";
import { chartParagraph } from "./docx-chart.ts";
import { isRightToLeft, run, wordNotes } from "./docx-notes.ts";
import { LANDSCAPE, pageRuns } from "./docx-pages.ts";
import { INDENT, listLevel, RULE, stylesFor } from "./docx-styles.ts";
import type { Piece, Section } from "./layout.ts";
import { isWideTable, layoutOf, legible, MANY_COLUMNS, spansIn } from "./layout.ts";

const { HEADING_1, HEADING_2, HEADING_3, HEADING_4, HEADING_5, HEADING_6 } = HeadingLevel;
const HEADINGS = [HEADING_1, HEADING_2, HEADING_3, HEADING_4, HEADING_5, HEADING_6];
const SPAN_STYLES = { text: undefined, code: "InlineCode", label: "Label" };
const NO_RULE = { style: BorderStyle.NONE };
const BORDERS = {
  top: RULE,
  bottom: RULE,
  insideHorizontal: RULE,
  left: NO_RULE,
  right: NO_RULE,
  insideVertical: NO_RULE,
};
/** In characters: the least and the most that a column's cells count for. */
const COLUMN = { least: 12, most: 40, leastAmongMany: 15 };
/** A table of up to this many rows is kept on one page. A longer one repeats its header. */
const ROWS_KEPT_TOGETHER = 15;

function widthsOf(rows: readonly Piece[][], total: number): number[] {
  const length = (cell: Piece | undefined): number =>
    cell ? spansIn(cell).reduce((sum, { text }) => sum + text.length, 2) : 0;
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0);
  function weightOf(column: number): number {
    const lengths = rows.map((row) => length(row[column]));
    if (columns < MANY_COLUMNS) return lengths.reduce((most, each) => Math.max(most, each), COLUMN.least);
    // Among many columns, one long cell would take the room that the others need for a word.
    return Math.max(COLUMN.leastAmongMany, lengths.reduce((sum, each) => sum + each) / rows.length);
  }
  const weights = Array.from({ length: columns }, (_, column) => Math.min(COLUMN.most, weightOf(column)));
  const sum = weights.reduce((a, b) => a + b, 0);
  return weights.map((weight) => Math.floor((total * weight) / sum));
}

/** Renders a Word document, with a note for each reference. `paginate` divides it into Word's sections. */
export function renderDocx(
  article: Article,
  setting: Setting = {},
  writtenIn = setting.language,
  paginate = pageRuns,
): Promise<Buffer> {
  const { sections, references } = layoutOf(article, setting);
  const said = publishedLeaves(article).map(({ text }) => text);
  const isTable = hasAnswers(article);
  const place = isTable ? "list" : "footnotes";
  const { annotated, notes, comments } = wordNotes(references, said, { place, isClean: setting.citations === "none" });
  const lists: INumberingOptions["config"][number][] = [];

  function paragraph(pieces: readonly Piece[], options: IParagraphOptions = {}, bold?: boolean): Paragraph {
    const words = (piece: Piece): TextRun[] =>
      spansIn(piece).map(({ kind, text, strong, italic }) =>
        run(text, {
          style: SPAN_STYLES[kind],
          bold: bold || strong || undefined,
          italics: isItalic({ strong, italic }) || undefined,
        }),
      );
    return new Paragraph({
      ...options,
      children: pieces.flatMap((piece, at) => [...(at > 0 ? [run(" ")] : []), ...annotated(piece, words(piece))]),
      bidirectional: isRightToLeft(pieces[0]?.sentence.text ?? "") || undefined,
    });
  }

  function table(section: Extract<Section, { kind: "table" }>, indent: number, textWidth: number): Table {
    const { rows, figures } = section;
    const style = isWideTable(section) ? "WideTableText" : "TableText";
    const widths = widthsOf(rows, textWidth - indent);
    const row = (cells: Piece[], at: number): TableRow => {
      const keepNext = at < rows.length - 1 && (at === 0 || rows.length <= ROWS_KEPT_TOGETHER);
      const children = widths.map((size, column) => {
        const options = { style, keepNext, alignment: figures[column] ? AlignmentType.RIGHT : undefined };
        const content = paragraph(cells.slice(column, column + 1), options, at === 0);
        return new TableCell({ width: { size, type: WidthType.DXA }, children: [content] });
      });
      return new TableRow({ tableHeader: at === 0 || undefined, cantSplit: true, children });
    };
    return new Table({
      rows: rows.map(row),
      width: { size: textWidth - indent, type: WidthType.DXA },
      indent: { size: indent, type: WidthType.DXA },
      columnWidths: widths,
      margins: { left: 80, right: 80 },
      borders: BORDERS,
      visuallyRightToLeft: isRightToLeft(rows[0]?.[0]?.sentence.text ?? "") || undefined,
    });
  }

  function blocks(section: Section, depth: number, textWidth: number): (Paragraph | Table)[] {
    const indent = depth > 0 ? { left: depth * INDENT } : undefined;
    switch (section.kind) {
      case "heading":
        return [paragraph(section.pieces, { heading: HEADINGS[section.level - 1] })];
      case "paragraph":
        return [paragraph(section.pieces, { indent })];
      case "quotation":
        return [paragraph(section.pieces, { style: "Quote" })];
      case "list": {
        // A definition of its own lets each list count from its own start.
        const numbering = { reference: `list-${lists.length}`, level: depth };
        const levels = Array.from({ length: depth + 1 }, (_, level) => listLevel(level, section));
        lists.push({ reference: numbering.reference, levels });
        return section.items.flatMap(({ pieces, inside }) => [
          paragraph(pieces, { numbering, keepNext: inside.length > 0 }),
          ...inside.flatMap((each) => blocks(each, depth + 1, textWidth)),
        ]);
      }
      case "table":
        // A table has no space after it of its own.
        return [
          table(section, depth * INDENT, textWidth),
          new Paragraph({ spacing: { after: 0, line: 160, lineRule: "exact" } }),
        ];
      case "chart":
        return [chartParagraph(section, textWidth - depth * INDENT, annotated, { indent })];
      case "code": {
        const children = legible(section.sentence.text)
          .split("\n")
          .map((text, line) => new TextRun({ text, break: line > 0 ? 1 : 0 }));
        const above = section.caption ? [paragraph([section.caption], { keepNext: true, indent })] : [];
        return [...above, new Paragraph({ style: "SourceCode", indent, children })];
      }
    }
  }

  const pages = (isTable ? [{ setup: LANDSCAPE, sections }] : paginate(sections)).map(({ setup, sections }) => ({
    properties: setup.properties,
    children: sections.flatMap((section) => blocks(section, 0, setup.textWidth)),
  }));
  if (place === "list" && notes.length > 0) {
    const heading = new Paragraph({ heading: HEADING_2, children: [run(labelsFor(setting.language).sources)] });
    pages.push({
      properties: { ...LANDSCAPE.properties, column: { count: 2, space: 500 } },
      children: [heading, ...notes],
    });
  }
  const footnotes = place === "footnotes" ? notes : [];
  return Packer.toBuffer(
    new Document({
      title: legible(article.find(({ kind }) => kind === "title")?.sentences[0]?.text ?? ""),
      creator: "Copydesk",
      lastModifiedBy: "Copydesk",
      styles: stylesFor(writtenIn),
      numbering: { config: lists },
      footnotes: Object.fromEntries(footnotes.map((footnote, at) => [at + 1, { children: [footnote] }])),
      comments: { children: comments.map((comment) => ({ ...comment, author: "Copydesk" })) },
      sections: pages,
    }),
  );
}

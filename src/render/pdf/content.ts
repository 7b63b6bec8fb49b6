import { labelsFor } from "../../text/labels.ts";
import { type Article, hasAnswers, type PublishedSentence, publishedLeaves } from "../article.ts";
import { LANDSCAPE, pageRuns } from "../docx-pages.ts";
import { layoutOf, legible, type Section } from "../layout.ts";
import type { RunRecord } from "../record.ts";
import { BUNDLED_FONT, DEVANAGARI_FONTS, fontsFor } from "./fonts.ts";
import { type Line, type LineWriter, lineWriter, type Note, printable } from "./lines.ts";
import { type PdfTable, pdfTable } from "./tables.ts";
import { marginPieces, withMarginsApart } from "./template.ts";

interface ListItem {
  line: Line;
  inside: PdfBlock[];
}

type PdfBlock =
  | { kind: "heading"; level: number; line: Line }
  | { kind: "paragraph" | "quotation"; line: Line }
  | { kind: "list"; ordered: boolean; start: number; items: ListItem[] }
  | { kind: "code"; text: string; caption: Line | null }
  | { kind: "chart"; title: Line | null; svg: string; alt: string }
  | PdfTable;

/** All that assets/pdf/report.typ reads. */
export interface PdfContent {
  title: string;
  language: string;
  region: string | null;
  fonts: string[];
  devanagariFonts: string[];
  pages: { landscape: boolean; blocks: PdfBlock[] }[];
  /** The fields of a template's page header and footer. */
  header: Line | null;
  footer: Line | null;
  notes: Note[];
  /** Where there is one, the notes are a list under it: footnotes for each cell would leave a table no room. */
  notesHeading: string | null;
}

async function blocksOf(sections: readonly Section[], writer: LineWriter): Promise<PdfBlock[]> {
  const blocks: PdfBlock[] = [];
  for (const section of sections) blocks.push(await blockOf(section, writer));
  return blocks;
}

async function blockOf(section: Section, writer: LineWriter): Promise<PdfBlock> {
  switch (section.kind) {
    case "heading":
      return { kind: "heading", level: section.level, line: writer.line(section.pieces) };
    case "paragraph":
    case "quotation":
      return { kind: section.kind, line: writer.line(section.pieces) };
    case "list": {
      const items: ListItem[] = [];
      for (const { pieces, inside } of section.items)
        items.push({ line: writer.line(pieces), inside: await blocksOf(inside, writer) });
      return { kind: "list", ordered: section.ordered, start: section.start, items };
    }
    case "table":
      return pdfTable(section, writer);
    case "chart": {
      const { chartSvg } = await import("../chart/svg.ts");
      return {
        kind: "chart",
        title: section.pieces.length > 0 ? writer.line(section.pieces) : null,
        svg: chartSvg(section.chart, { withTitle: false, fontFamily: BUNDLED_FONT }),
        alt: printable(section.chart.description),
      };
    }
    case "code":
      return {
        kind: "code",
        text: legible(section.sentence.text),
        caption: section.caption && writer.line([section.caption]),
      };
  }
}

/** An article as plain data, with its notes numbered and its pages chosen. */
export async function pdfContent(article: Article, record: RunRecord): Promise<PdfContent> {
  const { body, header, footer } = withMarginsApart(article);
  const { sections, references } = layoutOf(body, record);
  const said = publishedLeaves(article).map(({ text }) => text);
  const writer = lineWriter(references, said, {
    isClean: record.citations === "none",
    hasTemplate: article.some(({ place }) => place),
  });
  const marginLine = (sentences: PublishedSentence[]): Line | null =>
    sentences.length > 0 ? writer.line(marginPieces(sentences)) : null;
  const isTable = hasAnswers(article);
  const pages: PdfContent["pages"] = [];
  for (const run of isTable ? [{ setup: LANDSCAPE, sections }] : pageRuns(sections))
    pages.push({ landscape: run.setup === LANDSCAPE, blocks: await blocksOf(run.sections, writer) });
  const locale = new Intl.Locale(record.writtenIn);
  return {
    title: printable(article.find(({ kind }) => kind === "title")?.sentences[0]?.text ?? record.title),
    language: locale.language,
    // Typst takes only a country, and not a region such as the 419 of Latin America.
    region: locale.region?.length === 2 ? locale.region : null,
    fonts: fontsFor(locale.maximize()),
    devanagariFonts: DEVANAGARI_FONTS,
    pages,
    header: marginLine(header),
    footer: marginLine(footer),
    notes: writer.notes,
    notesHeading: isTable ? labelsFor(record.language).sources : null,
  };
}

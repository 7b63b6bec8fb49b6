import { labelsFor } from "../../text/labels.ts";
import { type Article, hasAnswers, publishedLeaves } from "../article.ts";
import { LANDSCAPE, pageRuns } from "../docx-pages.ts";
import { layoutOf, legible, type Section } from "../layout.ts";
import type { RunRecord } from "../record.ts";
import { fontsFor } from "./fonts.ts";
import { type Line, type LineWriter, lineWriter, type Note, printable } from "./lines.ts";
import { type PdfTable, pdfTable } from "./tables.ts";

type PdfBlock =
  | { kind: "heading"; level: number; line: Line }
  | { kind: "paragraph" | "quotation"; line: Line }
  | { kind: "list"; ordered: boolean; start: number; items: { line: Line; inside: PdfBlock[] }[] }
  | { kind: "code"; text: string; caption: Line | null }
  | PdfTable;

/** All that assets/pdf/report.typ reads. */
export interface PdfContent {
  title: string;
  language: string;
  region: string | null;
  fonts: string[];
  pages: { landscape: boolean; blocks: PdfBlock[] }[];
  notes: Note[];
  /** Where there is one, the notes are a list under it: footnotes for each cell would leave a table no room. */
  notesHeading: string | null;
}

function blockOf(section: Section, writer: LineWriter): PdfBlock {
  switch (section.kind) {
    case "heading":
      return { kind: "heading", level: section.level, line: writer.line(section.pieces) };
    case "paragraph":
    case "quotation":
      return { kind: section.kind, line: writer.line(section.pieces) };
    case "list": {
      const items = section.items.map(({ pieces, inside }) => ({
        line: writer.line(pieces),
        inside: inside.map((each) => blockOf(each, writer)),
      }));
      return { kind: "list", ordered: section.ordered, start: section.start, items };
    }
    case "table":
      return pdfTable(section, writer);
    case "code":
      return {
        kind: "code",
        text: legible(section.sentence.text),
        caption: section.caption && writer.line([section.caption]),
      };
  }
}

/** An article as plain data, with its notes numbered and its pages chosen. */
export function pdfContent(article: Article, record: RunRecord): PdfContent {
  const { sections, references } = layoutOf(article, record);
  const said = publishedLeaves(article).map(({ text }) => text);
  const writer = lineWriter(references, said, record.citations === "none");
  const isTable = hasAnswers(article);
  const pages = (isTable ? [{ setup: LANDSCAPE, sections }] : pageRuns(sections)).map((run) => ({
    landscape: run.setup === LANDSCAPE,
    blocks: run.sections.map((section) => blockOf(section, writer)),
  }));
  const locale = new Intl.Locale(record.writtenIn);
  return {
    title: printable(article.find(({ kind }) => kind === "title")?.sentences[0]?.text ?? record.title),
    language: locale.language,
    // Typst takes only a country, and not a region such as the 419 of Latin America.
    region: locale.region?.length === 2 ? locale.region : null,
    fonts: fontsFor(locale.maximize()),
    pages,
    notes: writer.notes,
    notesHeading: isTable ? labelsFor(record.language).sources : null,
  };
}

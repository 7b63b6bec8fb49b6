import { z } from "zod";
import { printable } from "../text/lines.ts";

/** What a table says about all its rows. */
export const Table = z.object({
  caption: z.string().optional(),
  /** As the document words it: "in millions, except per share amounts". */
  unit: z.string().optional(),
  /** The rows of column names, from the top. A merged cell is repeated in each place that it covers. */
  header: z.array(z.array(z.string())),
  /** Nothing shows whether the first row names the columns, so it was kept as a row. */
  mayOpenWithNames: z.literal(true).optional(),
  hiddenColumns: z.array(z.number()).optional(),
  /** In a CSV file. It hints at how numbers are written. */
  separator: z.string().optional(),
});
export type Table = z.infer<typeof Table>;

/** What a workbook's cell holds, however it is displayed. 12% is 12, and a string is a date as YYYY-MM-DD, with any time. */
export const StoredValue = z.union([z.number(), z.string(), z.object({ hours: z.number() })]);
export type StoredValue = z.infer<typeof StoredValue>;

/** What a workbook knows of a row beside its text. */
export const SheetRow = z.object({
  /** By column. Null for text. */
  values: z.array(StoredValue.nullable()).optional(),
  /** The columns that only repeat a merged cell. */
  repeats: z.array(z.number()).optional(),
  hidden: z.literal(true).optional(),
  /** The whole row is struck out. */
  struck: z.literal(true).optional(),
  /** The columns that are struck out, in a row that has other cells too. */
  struckCells: z.array(z.number()).optional(),
  bold: z.literal(true).optional(),
  /** The indent of its first cell, or else its level in the sheet's outline. */
  indent: z.number().optional(),
  /** One of its formulas. It is one over other rows if there is any, and then `overRows` is set. */
  formula: z.string().optional(),
  overRows: z.literal(true).optional(),
});
export type SheetRow = z.infer<typeof SheetRow>;

/** Where the text points at a footnote or an endnote. The mark itself is no part of the text. */
export const NoteMark = z.object({
  /** The place of the note's own parts: "footnote 2". */
  note: z.string(),
  /** The offset in the part's text that it follows. In a row, the offset in the cell of its `column`. */
  at: z.number(),
  column: z.number().optional(),
});
export type NoteMark = z.infer<typeof NoteMark>;

/** One run of a document's plain text, with the markup gone and soft line breaks joined. */
export const Part = z.object({
  kind: z.enum(["heading", "paragraph", "item", "row", "code"]),
  text: z.string(),
  /** Headings only: 1 is the outermost. */
  level: z.number().int().optional(),
  /** Where a person finds its start, for display: "line 12", "page 3", "paragraph 7". */
  place: z.string(),
  /** The offsets in `text` at which it reaches another place. Code that has this list is cited line by line. */
  places: z.array(z.tuple([z.number(), z.string()])).optional(),
  /** The number that `text` opens with, where that is the part's name and no statement: "3.1", "(b)". */
  label: z.string().optional(),
  /** Set on what stands outside the running text. */
  aside: z.enum(["note", "margin", "comment"]).optional(),
  /** The reader may have its words, or what belongs with them, wrong. A judge that takes pictures is shown its page. */
  unsure: z.literal(true).optional(),
  /** Set by the reader of .docx files. */
  marks: z.array(NoteMark).optional(),
  /** A table's row, by column. */
  cells: z.array(z.string()).optional(),
  /** Set on a table's first row. */
  table: Table.optional(),
  /** Set on the rows of a workbook. */
  sheetRow: SheetRow.optional(),
});
export type Part = z.infer<typeof Part>;

/** Pages that a model could read better than the reader did: whole scans, or figures among the text. */
export const Pictured = z.object({
  kind: z.enum(["scan", "figure"]),
  pages: z.array(z.number()),
  /** The one of the document's warnings that such a reading settles. */
  warning: z.string().optional(),
});
export type Pictured = z.infer<typeof Pictured>;

/** What a reader makes of a file. It depends on the bytes alone, so it can be stored by their hash. */
export const Document = z.object({
  /** The title that the document gives itself. */
  title: z.string().nullable(),
  /** The date that the document gives itself, as YYYY, YYYY-MM or YYYY-MM-DD. Never the file's time. */
  date: z.string().nullable(),
  parts: z.array(Part),
  /** What had to be left out, such as one unreadable page. */
  warnings: z.array(z.string()),
  pictured: z.array(Pictured).optional(),
});
export type Document = z.infer<typeof Document>;

export const BETWEEN_PARTS = "\n\n";

/** The text that `read` gives, and that a sentence's span counts in. */
export const wholeText = ({ parts }: Pick<Document, "parts">): string =>
  parts.map(({ text }) => printable(text)).join(BETWEEN_PARTS);

export const withoutLabel = ({ text, label }: Pick<Part, "text" | "label">): string =>
  label ? text.slice(label.length).trimStart() : text;

import {
  DeletedTextRun,
  FootnoteReferenceRun,
  InsertedTextRun,
  Paragraph,
  Table,
  TableCell,
  TableRow,
  TextRun,
} from "docx";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import type { Document } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { MAX_UNPACKED_BYTES } from "../../src/sources/readers/limits.ts";
import { makeDocx, textsOf } from "../support/documents.ts";

const read = async (...content: Parameters<typeof makeDocx>): Promise<Document> =>
  readDocument("a.docx", await makeDocx(...content));
const cell = (text: string, rowSpan = 1): TableCell => new TableCell({ children: [new Paragraph(text)], rowSpan });
const table = (...rows: (string | TableCell)[][]): Table =>
  new Table({
    rows: rows.map((row) => new TableRow({ children: row.map((c) => (typeof c === "string" ? cell(c) : c)) })),
  });

describe("DOCX", () => {
  it("reads the title, date, headings and lists", async () => {
    const document = await read([
      new Paragraph({ text: "Report", heading: "Title" }),
      new Paragraph("3 March 2025"),
      new Paragraph({ text: "Sites", heading: "Heading2" }),
      new Paragraph({ text: "North & east", bullet: { level: 0 } }),
    ]);
    expect(document).toMatchObject({ title: "Report", date: "2025-03-03" });
    expect(document.parts.slice(2)).toEqual([
      { kind: "heading", level: 2, text: "Sites", place: "paragraph 3" },
      { kind: "item", text: "North & east", place: "paragraph 4" },
    ]);
  });

  it("keeps column names with each row, under a merged cell too", async () => {
    const document = await read([table(["Site", "Year", "Output"], [cell("North", 2), "2023", "9"], ["2024", "12"])]);
    expect(textsOf(document)).toEqual(["Site: North; Year: 2023; Output: 9", "Site: North; Year: 2024; Output: 12"]);
  });

  it("doesn't take a table of names and values to have a header", async () => {
    expect(textsOf(await read([table(["Site", "North"], ["Status", "Open"])]))).toEqual([
      "Site: North",
      "Status: Open",
    ]);
  });

  it("accepts tracked changes, and reads footnotes apart from their marks", async () => {
    const change = { author: "Editor", date: "2025-01-01T00:00:00Z" };
    const children = [
      new TextRun("Output was "),
      new DeletedTextRun({ ...change, id: 1, text: "9" }),
      new InsertedTextRun({ ...change, id: 2, text: "12" }),
      new FootnoteReferenceRun(1),
    ];
    const footnotes = { 1: { children: [new Paragraph("Unaudited.")] } };
    expect((await read([new Paragraph({ children })], { footnotes })).parts).toMatchObject([
      { text: "Output was 12", place: "paragraph 1" },
      { text: "Unaudited.", place: "footnote 1" },
    ]);
  });

  it("names the cause of a refusal", async () => {
    const compound = Buffer.from("d0cf11e0a1b11ae1", "hex");
    const encrypted = Buffer.concat([compound, Buffer.from("EncryptedPackage", "utf16le")]);
    const cutShort = (await makeDocx([new Paragraph("Text.")])).subarray(0, 500);
    const huge = zipSync({ "word/document.xml": new Uint8Array(MAX_UNPACKED_BYTES + 1) }, { level: 1 });
    await expect(readDocument("a.docx", encrypted)).rejects.toThrow(/^password-protected/);
    await expect(readDocument("a.docx", compound)).rejects.toThrow(/old \.doc/);
    await expect(readDocument("a.docx", cutShort)).rejects.toThrow(/^damaged/);
    await expect(readDocument("a.docx", huge)).rejects.toThrow(/^too large when unpacked/);
  }, 20_000);
});

it("reads steps that only have a heading's style as text, and leaves bare headings alone", async () => {
  const headed = (...texts: string[]) => texts.map((text) => new Paragraph({ text, heading: "Heading2" }));
  const kindsOf = async (...texts: string[]) =>
    (await read([...headed(...texts), new Paragraph("It ends here.")])).parts.map(({ kind }) => kind);
  expect(await kindsOf("The board reviews it.", "If so, go to step 5", "Results")).toEqual([
    "item",
    "item",
    "heading",
    "paragraph",
  ]);
  expect(await kindsOf("Costs", "Risks")).toEqual(["heading", "heading", "paragraph"]);
});

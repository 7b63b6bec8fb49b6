import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip, placed, textsOf } from "../support/documents.ts";

// One document, and the files that LibreOffice saves it as.
const depot = (type) => readDocument(`a.${type}`, readFileSync(`test/fixtures/depot/depot.${type}`));
const read = (name, text) => readDocument(name, Buffer.from(text));

describe.each(["docx", "odt", "rtf", "pdf"])("the same document as .%s", (type) => {
  test("has its clause numbers, boxes and header, and nothing that is struck out", async () => {
    const document = await depot(type);
    const text = textsOf(document).join("\n");
    expect(document.title).toBe("Depot agreement");
    expect(document.parts).toContainEqual(expect.objectContaining({ kind: "heading", text: "2. Sales" }));
    expect(text).toContain("1.1 The locker fee is 55 euros a month for Müller in Köln.");
    expect(text).toContain("(a) Notice is given in writing.");
    expect(text).toContain("[not ticked] The horn passed.\n[ticked] The brakes passed.");
    expect(text).toContain("The gate opens at seven.");
    expect(text).toContain("Rates exclude VAT.");
    expect(document.parts.filter(({ aside }) => aside === "margin").map(({ text }) => text)).toEqual(["Quote TQ-5820"]);
  });

  test("keeps its tables as cells, under both header rows and with their unit, across pages", async () => {
    const rows = (await depot(type)).parts.filter(({ kind }) => kind === "row");
    expect(rows[0].table).toMatchObject({ unit: "in thousands of euros" });
    expect(rows[1]).toMatchObject({
      cells: ["South", "3,900", "", "3,950", "700"],
      text: "Shop: South; 2024 Loaves: 3,900; 2025 Loaves: 3,950; 2025 Cakes: 700 (in thousands of euros)",
    });
    expect(rows).toHaveLength(20);
    expect(rows.at(-1).text).toBe(
      "Task: Repair the roof of shed number 18 before the winter; Owner: Depot team; Note: None",
    );
  });
});

test.each(["docx", "odt", "rtf"])(
  "a comment in a .%s file is marked as one, and placed at its paragraph",
  async (type) => {
    expect(placed(await depot(type)).find((line) => line.includes("Check this"))).toMatch(
      /comment on paragraph 4.*Comment by Finance: Check this rate/,
    );
  },
);

test("an old .doc file gives its text and header, and says what it can't see", async () => {
  const document = await depot("doc");
  expect(textsOf(document)).toEqual(expect.arrayContaining(["Late payments carry interest at 3%.", "Quote TQ-5820"]));
  expect(document.warnings).toEqual([expect.stringContaining("headings, automatic numbers")]);
});

test("an OpenDocument sheet repeats a repeated cell, and ignores a million empty rows", async () => {
  const cell = (text, times = 1) =>
    `<table:table-cell table:number-columns-repeated="${times}"><text:p>${text}</text:p></table:table-cell>`;
  const rows = [cell("Site") + cell("May") + cell("June"), cell("North") + cell("12", 2)].map(
    (row) => `<table:table-row>${row}</table:table-row>`,
  );
  const empty =
    '<table:table-row table:number-rows-repeated="1048570"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>';
  const content = `<office:document-content><office:body><office:spreadsheet><table:table table:name="Log">${rows.join("")}${empty}</table:table></office:spreadsheet></office:body></office:document-content>`;
  expect(
    (await readDocument("a.ods", makeZip({ "content.xml": content, "META-INF/manifest.xml": "<manifest/>" }))).parts.at(
      -1,
    ),
  ).toMatchObject({
    text: "Site: North; May: 12; June: 12",
    place: "sheet Log, row 2",
  });
});

test.each([
  ["a.md", "- [ ] Order paint\n- [x] Book the van\n"],
  ["a.txt", "[ ] Order paint\n\n[x] Book the van\n"],
  ["a.html", '<p><input type="checkbox"> Order paint</p><p><input type="checkbox" checked> Book the van</p>'],
])("%s keeps the state of its boxes", async (name, text) => {
  expect(textsOf(await read(name, text))).toEqual(["[not ticked] Order paint", "[ticked] Book the van"]);
});

test.each([
  ["cp1252", "Die Bäckerei Müller liefert für 12 € nach Köln."],
  ["cp1251", "Встреча состоится в среду в Москве."],
  ["koi8-r", "Встреча состоится в среду в Москве."],
  ["cp1253", "Η συνάντηση θα γίνει την Τετάρτη στην Αθήνα."],
  ["cp1256", "سيعقد الاجتماع يوم الأربعاء في القاهرة"],
  ["shift_jis", "会議は水曜日に東京で開かれます。"],
])("a text in %s is read as written", async (encoding, text) => {
  expect(textsOf(await readDocument("a.txt", iconv.encode(text, encoding)))).toEqual([text]);
});

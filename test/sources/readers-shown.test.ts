import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { notesOfQuery } from "../../src/research/tables/query.ts";
import { sheetView } from "../../src/research/tables/sheet-view.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { sheetsIn } from "../../src/sources/sheets/sheets.ts";
import { makeZip, relations, textsOf } from "../support/documents.ts";

// LibreOffice saved the other formats from the .xlsx and .docx files.
const fixture = (name: string) => readDocument(name, readFileSync(`test/fixtures/shown/${name}`));
const LEFT_OUT = "text in the colour of its background was left out";

describe.each(["xlsx", "xls", "ods"])("in an .%s file", (type) => {
  const source = `struck.${type}`;
  const sheets = async () => sheetsIn([{ source, title: "", document: await fixture(source) }]);

  test("struck-out rows and cells, and the repeats of a merged amount, are kept and marked", async () => {
    expect(textsOf(await fixture(source))).toEqual([
      "Dept: IT; Item: Laptops; Cost: 5000; Freight: 120",
      "Dept: IT; Item: Server; Cost: 900; Freight: 120 [same merged cell, counts once] [struck-out row]",
      "Dept: Sales; Item: Fairs; Cost: 300 [struck out]; Freight: 7",
      "Dept: Sales; Item: Old booth [struck out]; Cost: 40; Freight: 8",
      "Dept: Sales; Item: Pens; Cost: 2; Freight: 9",
    ]);
    expect(JSON.stringify((await sheets()).map(sheetView))).toContain(
      "[_has_struck_cell]: Sales | Fairs | 300 [struck",
    );
  });

  test.each([
    ["", 6242],
    ["WHERE _struck = 0", 5342],
    ["WHERE _has_struck_cell = 0", 5902],
  ])("a sum counts what is struck out unless it filters: %s", async (where, sum) => {
    const { notes } = await notesOfQuery(await sheets(), `SELECT sum(cost) FROM spend ${where}`);
    expect(notes[0].passage).toContain(`: ${sum}`);
  });
});

describe("names and values above a wider table", () => {
  const TABLE = "Date;Payee;Amount\n02.03.2026;Hale;-12,50\n05.03.2026;Marsh;-45,00\n";
  const read = (top: string) => readDocument("a.csv", Buffer.from(`${top.replaceAll("/", "\n")}\n\n${TABLE}`));

  test.each([
    ["Konto;DE12 3456/Zeitraum;01.03.2026 - 31.03.2026", "Konto: DE12 3456"],
    ["Holder;Ann Lee/Bank;Hale/Period;01.03.2026/Balance;1.200,50", "Holder: Ann Lee"],
    ["Statement//Holder;Ann Lee;/Account;12345678;//Opening;5,00;/Closing;7,00;", "Account: 12345678"],
    ["Holder;Ann Lee/Kind;Savings", "Kind: Savings"],
  ])("are no table: %s", async (top, field) => {
    const document = await read(top);
    expect(textsOf(document)).toContain(field);
    expect(document.parts.flatMap(({ table }) => table?.header ?? [])).toEqual([["Date", "Payee", "Amount"]]);
    expect(document.warnings).toEqual([]);
  });

  test("differ from a small table of two columns", async () => {
    expect(textsOf(await read("Van;Miles/A;5/B;6"))).toContain("Van: A; Miles: 5");
  });
});

test.each(["docx", "odt", "rtf"])("an .%s file loses only the text in its background's colour", async (type) => {
  const document = await fixture(`colours.${type}`);
  expect(textsOf(document)).toEqual([
    "The bonus is agreed.",
    "We paid […] in all.",
    "Signed by […] today.",
    "White on a band.",
    "Automatic on black.",
    "White under a highlight.",
    "Shaded: Rope; Cost: 4",
    "Styled: Rope; Cost: 4",
  ]);
  expect(document.warnings).toEqual([LEFT_OUT]);
});

const WHITE = '<w:p><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>Annual report</w:t></w:r></w:p>';
test.each([
  ["a coloured page", `<w:background w:color="000080"/><w:body>${WHITE}</w:body>`],
  ["a picture behind it", `<w:body>${WHITE}<w:p><w:r><wp:anchor behindDoc="1"/></w:r></w:p></w:body>`],
  ["a text box", `<w:body><w:p><w:r><w:txbxContent>${WHITE}</w:txbxContent></w:r></w:p></w:body>`],
])("white text in a Word file stays with %s", async (_, content) => {
  const file = makeZip({
    "_rels/.rels": relations(["officeDocument", "word/document.xml"]),
    "word/document.xml": `<w:document>${content}</w:document>`,
  });
  expect(textsOf(await readDocument("a.docx", file))).toEqual(["Annual report"]);
});

function odp() {
  const frame = (text: string, x: number, y: number, style = "plain"): string =>
    `<draw:frame draw:style-name="${style}" svg:x="${x}in" svg:y="${y}in" svg:width="2in" svg:height="0.5in"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
  const span = (style: string, text: string): string => `<text:span text:style-name="${style}">${text}</text:span>`;
  const style = (name: string, properties: string): string =>
    `<style:style style:name="${name}"><style:${properties}/></style:style>`;
  const styles = [
    style("plain", 'graphic-properties draw:fill="none"'),
    style("filled", 'graphic-properties draw:fill="solid" draw:fill-color="#000080"'),
    style("dark", 'drawing-page-properties draw:fill="solid" draw:fill-color="#000050"'),
    style("white", 'text-properties fo:color="#ffffff"'),
    style("bar", 'text-properties fo:color="#000000" fo:background-color="#000000"'),
    '<style:page-layout style:name="L"><style:page-layout-properties fo:page-width="10in" fo:page-height="7.5in"/></style:page-layout>',
    '<style:master-page style:name="M" style:page-layout-name="L"/>',
  ];
  const first = [
    frame(span("white", "secret"), 1, 2),
    frame("Parked", 12, 2),
    frame("Half on", 9, 3),
    frame(`Paid ${span("bar", "secret")}`, 1, 3),
    frame(span("white", "On a fill"), 1, 6, "filled"),
    frame("", 5, 6, "filled"),
    frame(span("white", "Over a shape"), 5, 6),
  ];
  const second = frame(span("white", "On a dark slide"), 1, 1);
  const file = makeZip({
    "META-INF/manifest.xml": "<manifest/>",
    "styles.xml": styles.join(""),
    "content.xml": `<draw:page draw:master-page-name="M">${first.join("")}</draw:page><draw:page draw:style-name="dark" draw:master-page-name="M">${second}</draw:page>`,
  });
  return readDocument("a.odp", file);
}

describe.each([
  ["pptx", () => fixture("slides.pptx")],
  ["odp", odp],
])("on the slides of a .%s file", (_, read) => {
  test("text in its background's colour is left out, and white text on anything else stays", async () => {
    const document = await read();
    expect(textsOf(document).join()).not.toContain("secret");
    expect(textsOf(document)).toEqual(
      expect.arrayContaining(["Paid […]", "On a fill", "Over a shape", "On a dark slide"]),
    );
    expect(document.warnings).toContain(LEFT_OUT);
  });

  test("a box that is wholly off the slide is left out", async () => {
    const document = await read();
    expect(textsOf(document).join()).not.toContain("Parked");
    expect(textsOf(document)).toContain("Half on");
    expect(document.warnings).toContain("what lies outside the slide was left out: slide 1");
  });
});

import { Paragraph } from "docx";
import { expect, test } from "vitest";
import { cutPassages } from "../../src/sources/passages.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { column, makeDocx, makePdf } from "../support/documents.ts";

const PROSE = "This Agreement is made between Norvale Tools Ltd and Alder Logistics Ltd.";
const BODY = column([PROSE, "It holds for as long as the parties trade with each other."], { y: 300 });

const readText = (...lines) => readDocument("a.txt", Buffer.from(lines.join("\n\n")));
async function readCover(...lines) {
  const cover = lines.map(([text, size], at) => ({ text, size, y: 80 + 50 * at }));
  return readDocument("a.pdf", await makePdf([...cover, ...BODY]));
}

test.each(["LOGO", "Exhibit 10.4", "Annex B", "21", "Execution copy"])(
  "the line %s above a title is neither the title nor a heading",
  async (line) => {
    const document = await readText(line, "SUPPLY AGREEMENT", PROSE);
    expect(document.title).toBe("SUPPLY AGREEMENT");
    expect(cutPassages(document).flatMap(({ headings }) => headings)).toEqual([]);
  },
);

test.each([
  ["LOGO", null],
  ["Exhibit 10.4", null],
  ["Budget 2024", "Budget 2024"],
  ["Minutes", "Minutes"],
])("the lone first line %s gives the title %s", async (line, title) => {
  expect((await readText(line, PROSE)).title).toBe(title);
});

test("a party's name on a cover is no title", async () => {
  expect((await readText("Exhibit 2", "Terms of Trade", "between", "Alder Logistics", PROSE)).title).toBeNull();
});

test("a cover whose lines stand out alike has no title, and one with a largest line has", async () => {
  const office = ["NATIONAL REGISTER OF CHARITIES", 16];
  expect((await readCover(office, ["FORM 7-B", 16])).title).toBeNull();
  expect((await readCover(office, ["HARBOUR TRUST", 16])).title).toBeNull();
  expect((await readCover(office, ["HARBOUR TRUST", 24])).title).toBe("HARBOUR TRUST");
});

test("a PDF's filing label gives way to the line that its text takes up", async () => {
  const document = await readCover(["Exhibit 10.18", 16], ["SUPPLY AGREEMENT", 11]);
  expect(document.title).toBe("SUPPLY AGREEMENT");
  expect(cutPassages(document).at(-1).headings).toEqual([]);
});

test("below a Word file's cover, the first section is no title, and a line in the Title style is", async () => {
  const sections = ["About this document", "Scope"].flatMap((text) => [
    new Paragraph({ text, heading: "Heading1" }),
    new Paragraph("The rules apply to every change that is made to a live system."),
  ]);
  async function titleWith(heading) {
    const cover = [new Paragraph("Version 1.0"), new Paragraph({ text: "Change policy", heading })];
    return (await readDocument("a.docx", await makeDocx([...cover, ...sections]))).title;
  }
  expect(await titleWith(undefined)).toBeNull();
  expect(await titleWith("Title")).toBe("Change policy");
});

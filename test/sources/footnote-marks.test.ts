import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip, relations } from "../support/documents.ts";

const run = (text, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (...content) => `<w:p>${content.join("")}</w:p>`;
const step = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const simple = (shown) => `<w:fldSimple w:instr="NOTEREF _Ref1 \\h">${shown}</w:fldSimple>`;
const AS_MARK = '<w:rStyle w:val="FootnoteReference"/>';
const FIRST =
  '<w:bookmarkStart w:id="1" w:name="_Ref1"/><w:r><w:footnoteReference w:id="7"/></w:r><w:bookmarkEnd w:id="1"/>';
const CODE = "<w:r><w:instrText> NOTEREF _Ref1 \\f </w:instrText></w:r>";

async function read(...body) {
  const note = `<w:footnote w:id="7">${paragraph(run("sales.xlsx"))}</w:footnote>`;
  const bytes = makeZip({
    "word/document.xml": `<w:document><w:body>${body.join("")}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relations(["footnotes", "footnotes.xml"], ["styles", "styles.xml"]),
    "word/footnotes.xml": `<w:footnotes>${note}</w:footnotes>`,
    "word/styles.xml": '<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>',
  });
  return (await readDocument("a.docx", bytes)).parts;
}

test.each([
  ["a simple field", simple(run("1", AS_MARK))],
  ["a field with no style", simple(run("1"))],
  ["a field as Word saves it", step("begin") + CODE + step("separate") + run("1", AS_MARK) + step("end")],
  ["a mark of the note's own", '<w:r><w:footnoteReference w:customMarkFollows="1" w:id="7"/><w:t>1</w:t></w:r>'],
])("%s is read like a footnote's first mark", async (_, mark) => {
  const marked = (own) => paragraph(run("Sales were £93,085"), own, run(" in 2025."));
  const expected = { text: "Sales were £93,085 in 2025.", marks: [{ note: "footnote 1", at: 18 }] };
  expect(await read(marked(mark), marked(FIRST))).toMatchObject([
    expected,
    expected,
    { text: "sales.xlsx", place: "footnote 1", aside: "note" },
  ]);
});

test("a mark in a table has its column", async () => {
  const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  const rows = row(run("Site"), run("Sales")) + row(run("North"), run("£72") + simple(run("1", AS_MARK)));
  const parts = await read(paragraph(run("Sales rose."), FIRST), `<w:tbl>${rows}</w:tbl>`);
  expect(parts[1]).toMatchObject({ cells: ["North", "£72"], marks: [{ note: "footnote 1", at: 3, column: 1 }] });
});

test("a note's number stays where it is a word of the sentence", async () => {
  const [part] = await read(paragraph(run("See note "), simple(run("1")), run(".")), paragraph(run("Yes."), FIRST));
  expect(part).toEqual({ kind: "paragraph", text: "See note 1.", place: "paragraph 1" });
});

test("a digit that a style raises is no last digit", async () => {
  const [part] = await read(paragraph(run("10"), run("6", '<w:rStyle w:val="Up"/>'), run(" or 85"), run("3", AS_MARK)));
  expect(part.text).toBe("10⁶ or 85³");
});

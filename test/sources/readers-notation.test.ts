import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip, relations, textsOf } from "../support/documents.ts";

const read = (name: string, content: string | Uint8Array) => readDocument(name, Buffer.from(content));
const textIn = async (name: string, content: string | Uint8Array): Promise<string> =>
  textsOf(await read(name, content)).join("\n");
const docx = (paragraph: string): Uint8Array =>
  makeZip({
    "_rels/.rels": relations(["officeDocument", "word/document.xml"]),
    "word/document.xml": `<w:document><w:body><w:p>${paragraph}</w:p></w:body></w:document>`,
  });
const run = (text: string, format = ""): string => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
const field = (code: string): string =>
  `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
const THIRD = "<math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>";

// LibreOffice saved the other four from the .docx file, without its equations.
describe.each(["docx", "doc", "odt", "rtf", "html"])("the same notation as .%s", (type) => {
  const text = (): Promise<string> => textIn(`a.${type}`, readFileSync(`test/fixtures/notation/notation.${type}`));

  test("keeps raised and lowered text apart from the figure before it", async () => {
    expect(await text()).toContain("Staff rose to 380⁴,⁵ and sites to 64²⁾ by the 1st of May.");
    expect(await text()).toContain("The hall has 90 m² and emits 10⁻³ t of CO₂.\nThe plot has 12⁷ trees.");
  });

  test("keeps a hyphen that doesn't break, and drops an optional one", async () => {
    expect(await text()).toMatch(/Pages 10[-‑]20 are reprinted/);
  });

  test("gives the signs that a font of symbols shows, and nothing struck out or hidden", async () => {
    expect(await text()).toContain(
      "Take 75 μg at −20 degrees, 12 ± 3 times.\nDental ✓ Travel ✗ Legal ✓\nThe fee is 55 euros.",
    );
  });
});

describe("formulas", () => {
  test("Word's equations keep their fractions, powers and roots", async () => {
    expect(await textIn("a.docx", readFileSync("test/fixtures/notation/notation.docx"))).toContain(
      "The tenant pays 1/3 over 2 1/2 years.\nIt holds 10⁶ litres, is √16 wide and ∛27 deep.",
    );
    expect(await textIn("a.docx", readFileSync("test/fixtures/notation/notation.docx"))).toContain("is (a+b)/2.");
  });

  test.each([
    [String.raw` EQ \f(1,3) `, "2 1/3"],
    [String.raw`eq \F(1,5;3)`, "2 1,5/3"],
    [String.raw`EQ \s\up6(10)`, "2¹⁰"],
    [String.raw`EQ \r(3,\f(x+1,8))`, "2∛((x+1)/8)"],
    [String.raw`SYMBOL 109 \f "Symbol" \s 12`, "2μ"],
  ])("the field %s is drawn from its code", async (code, shown) => {
    expect(await textIn("a.docx", docx(run("Take 2") + field(code)))).toBe(`Take ${shown}`);
    const inRtf = code.replaceAll("\\", "\\\\");
    expect(await textIn("a.rtf", String.raw`{\rtf1 Take 2{\field{\*\fldinst ${inRtf}}{\fldrslt}}}`)).toBe(
      `Take ${shown}`,
    );
  });

  test("an equation in RTF is read, and its picture is not missed", async () => {
    const equation = String.raw`{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr\f34 }}{\mnum{\rtlch\f34 {\mr\mscr0\msty2 1}}}{\mden{\mr 3}}}}{\mmathPict{\pict 00}}}`;
    const document = await read("a.rtf", String.raw`{\rtf1 Pay ${equation} of it.}`);
    expect(textsOf(document)).toEqual(["Pay 1/3 of it."]);
    expect(document.warnings).toEqual([]);
  });

  test("an OpenDocument formula stands in its sentence", async () => {
    const frame = '<draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame>';
    const file = makeZip({
      "META-INF/manifest.xml": "<manifest/>",
      "content.xml": `<office:text><text:p>Pay ${frame} of it.</text:p></office:text>`,
      "Object 1/content.xml":
        "<math><semantics><mfrac><mn>1</mn><mn>3</mn></mfrac><annotation>1 over 3</annotation></semantics></math>",
    });
    expect(await textIn("a.odt", file)).toBe("Pay 1/3 of it.");
  });

  test.each([
    [THIRD, "1/3"],
    [`2${THIRD}`, "2 1/3"],
    ["<math><msup><mn>1.05</mn><mrow><mi>n</mi><mo>−</mo><mn>1</mn></mrow></msup></math>", "1.05ⁿ⁻¹"],
    ["<math><msup><mn>8</mn><mfrac><mn>1</mn><mn>3</mn></mfrac></msup></math>", "8^(1/3)"],
    ["<math><msqrt><mn>2</mn></msqrt><mn>5</mn></math>", "√2 5"],
    [`<span><span style="display:none">${THIRD}</span><img aria-hidden="true" src="a.svg"></span>`, "1/3"],
    [`<span><span>${THIRD}</span><span aria-hidden="true"><span>3</span><span>1</span></span></span>`, "1/3"],
  ])("MathML is written on one line, once: %s", async (math, shown) => {
    for (const name of ["a.html", "a.md"])
      expect(await textIn(name, `<p>Pay ${math} now.</p>`)).toBe(`Pay ${shown} now.`);
  });

  test("TeX in Markdown stays as written, and two prices are no formula", async () => {
    expect(await textIn("a.md", "It is $2*3*4$, or $5 and **then** $6.")).toBe("It is $2*3*4$, or $5 and then $6.");
  });
});

describe("raised text and signs", () => {
  test.each([
    ["<sup>1–3</sup>", "380¹⁻³"],
    ["<sup>4*</sup>", "380⁴*"],
    ["<sup>a,b</sup>", "380ᵃ,ᵇ"],
    ["<sup>1/2</sup>", "380^(1/2)"],
    ["<sup>1</sup>/<sub>2</sub>", "380¹/₂"],
    ['<span class="up">4</span>', "380⁴"],
    ['<span style="position:relative;top:-.5em">4</span>', "380⁴"],
    ['<span style="font-size:60%;vertical-align:top">4</span>', "380⁴"],
    ['<a href="#note-4">4</a>', "380⁴"],
  ])("%s doesn't join a figure on a page", async (mark, shown) => {
    expect(await textIn("a.html", `<style>.up{vertical-align:super}</style><p>Staff: 380${mark}</p>`)).toBe(
      `Staff: ${shown}`,
    );
  });

  test("a figure that is moved up with its whole paragraph is no power", async () => {
    const moved = '<w:position w:val="6"/>';
    const paragraph = run("380", moved) + run(" m", moved) + run("2", '<w:position w:val="14"/>');
    expect(await textIn("a.docx", docx(paragraph))).toBe("380 m²");
  });

  test("a font of symbols in RTF ends with the formatting", async () => {
    const rtf = String.raw`{\rtf1\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}75 \f1 m\plain g}`;
    expect(await textIn("a.rtf", rtf)).toBe("75 μg");
  });

  test("a sign in an unknown font gets a warning", async () => {
    const document = await read("a.docx", docx(`${run("Cover")}<w:r><w:sym w:font="House" w:char="F041"/></w:r>`));
    expect(document.warnings).toEqual(["pictures were not read: paragraph 1"]);
  });
});

describe("a table of words", () => {
  const table = (cell: string): string =>
    `<table><tr><${cell}>Ada</${cell}><${cell}>Leeds</${cell}><${cell}>Sales</${cell}></tr><tr><td>Bo Li</td><td>New York</td><td>Legal</td></tr></table>`;
  const doubt = [expect.stringContaining("its first row was taken as column names")];

  test("gets a warning on a page unless its header is marked", async () => {
    expect((await read("a.html", table("td"))).warnings).toEqual(doubt);
    expect((await read("a.html", table("th"))).warnings).toEqual([]);
  });

  test("gets a warning in RTF unless its first row is bold", async () => {
    const rtf = (format: string): string =>
      String.raw`{\rtf1\trowd\intbl{${format} Ada}\cell Leeds\cell Sales\cell\row Bo Li\cell New York\cell Legal\cell\row}`;
    expect((await read("a.rtf", rtf(""))).warnings).toEqual(doubt);
    expect((await read("a.rtf", rtf("\\b"))).warnings).toEqual([]);
  });
});

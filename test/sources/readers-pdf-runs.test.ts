import { PDFDocument, PDFString } from "pdf-lib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { WITHOUT_PICTURES } from "../../src/sources/readers/pdf/drawing.ts";
import { type Line, linesOf, type Run } from "../../src/sources/readers/pdf/lines.ts";
import { withPdf } from "../../src/sources/readers/pdf/open.ts";
import { marksOn, readPage } from "../../src/sources/readers/pdf/page.ts";
import { Port } from "../../src/sources/readers/pdf/port.ts";
import { textsOf } from "../support/documents.ts";

type Sheet = { content: string; annotations?: Record<string, string | number[] | PDFString>[] };

async function pdfOf(sheets: readonly Sheet[]): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  const { context } = pdf;
  const picture = { Subtype: "Image", Width: 2, Height: 2, BitsPerComponent: 8, ColorSpace: "DeviceGray" };
  const font = (name: string) => ({
    Type: "Font",
    Subtype: "Type1",
    BaseFont: name,
    Encoding: "WinAnsiEncoding",
    FontDescriptor: { FontName: name, Flags: 32 },
  });
  const fonts = { F: font("Helvetica"), B: font("Times-Bold") };
  const objects = {
    Logo: context.register(context.stream("0000", picture)),
    Form: context.register(context.stream(text("in a form", 130), { Subtype: "Form", BBox: [0, 0, 612, 792] })),
  };
  for (const { content, annotations = [] } of sheets) {
    const { node } = pdf.addPage([612, 792]);
    node.set(context.obj("Resources"), context.obj({ Font: fonts, XObject: objects }));
    node.set(context.obj("Contents"), context.register(context.stream(content)));
    for (const annotation of annotations) node.addAnnot(context.register(context.obj(annotation)));
  }
  return pdf.save();
}

const text = (words: string, x = 72, y = 700, size = 10): string => `BT /F ${size} Tf ${x} ${y} Td (${words}) Tj ET `;
const written = (operators: string): string => `BT /F 10 Tf 72 700 Td ${operators} ET `;

const outlineOf = ({ y, size, cells }: Line) => ({
  y: y.toFixed(1),
  size,
  cells: cells.map(({ pieces }) => pieces.map(({ text, left, right }) => [text, left.toFixed(1), right.toFixed(1)])),
});

describe("a plain page's glyphs give the same lines as PDF.js's text layer", () => {
  test.each([
    ["lines of prose", written("14 TL (The rent is due) Tj (on the first day.) ' T* (It may rise.) Tj")],
    ["kerned letters", written("[(A) 80 (V) 60 (ery) -20 ( lo) 15 (w rent)] TJ")],
    ["gaps of every width", written("[(a) -50 (b) -120 (c) -300 (d) -580 (e) -700 (f) -1500 (g)] TJ")],
    ["doubled and trailing spaces", written("(  Net   sales  ) Tj ( rose ) Tj")],
    ["spaced letters and words", written("0.5 Tc 4 Tw (Net sales rose) Tj")],
    ["narrowed type", written("70 Tz (Net sales) Tj [(rose) -400 (again)] TJ")],
    ["a change of font inside a word", written("(un) Tj /B 10 Tf (paid) Tj /F 10 Tf ( rent) Tj")],
    ["a table's row", text("Net sales") + text("$", 300) + text("1,250", 330) + text("\\(980\\)", 420)],
    ["cells drawn from the right", text("980", 420) + text("1,250", 330) + text("Net sales")],
    ["a raised mark", written("(1,250) Tj /F 6 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts ( euros) Tj")],
    ["a mark drawn last", text("Rent") + text("is due.", 72, 680) + text("1", 93.5, 704, 6)],
    ["a scaled page", `0.5 0 0 0.5 20 20 cm ${text("Net sales", 72, 700, 20)}${text("1,250", 400, 700, 20)}`],
    ["marked content and a form", `/P BMC ${text("Some words")}EMC /Form Do`],
    ["text that runs off the page", text("The rent is due on the first day.", 540)],
  ])("%s", async (_, content) => {
    await withPdf(await pdfOf([{ content }]), WITHOUT_PICTURES, async (pdf) => {
      const page = await pdf.getPage(1);
      const marks = await marksOn(page);
      const fromGlyphs = await readPage(page, marks);
      const fromLayer = await readPage(page, { ...marks, layer: undefined });
      expect(marks.layer?.length).toBeGreaterThan(0);
      expect(fromGlyphs.lines.map(outlineOf)).toEqual(fromLayer.lines.map(outlineOf));
    });
  });
});

describe("a mark that is drawn last", () => {
  function run(text: string, x: number, y: number, width: number, size = 10): Run {
    return { text, x, y, width, size, font: "F", angle: 0 };
  }
  const linesWith = (row: Run[]): string[] =>
    linesOf([...row, run("is due.", 72, 130, 30), run("7", 300, 97, 3, 6)], 1, 792).map(({ text }) => text);

  test("is not drawn into a line by a blank's false width", () => {
    expect(linesWith([run("Rent", 72, 100, 20), run(" ", 92, 100, 400)])).toEqual(["Rent", "is due.", "7"]);
  });

  test("joins the row between whose cells it stands", () => {
    expect(linesWith([run("Rent", 72, 100, 20), run("2029", 500, 100, 20)])).toEqual(["Rent ⁷ 2029", "is due."]);
  });
});

describe("PDF.js is spared work that the text doesn't need", () => {
  afterEach(() => vi.restoreAllMocks());

  const RENT = text("The rent is 1,450 euros a month, paid by the tenant.");
  const Rect = [72, 695, 200, 712];

  /** The text of a file, and the messages that passed between the halves of PDF.js. */
  async function read(sheets: readonly Sheet[]): Promise<{ texts: string[]; count: (name: string) => number }> {
    const posted = vi.spyOn(Port.prototype, "postMessage");
    const texts = textsOf(await readDocument("a.pdf", await pdfOf(sheets)));
    const messages = posted.mock.calls.map(([message]) => JSON.stringify(message, ["action", "data"]));
    return { texts, count: (name) => messages.filter((message) => message.includes(`"${name}"`)).length };
  }

  test("only pages with more than links are asked for their annotations", async () => {
    const link = { Subtype: "Link", Rect };
    const { texts, count } = await read([
      { content: RENT, annotations: [link] },
      { content: RENT, annotations: [link, { Subtype: "Text", Rect, Contents: PDFString.of("Too high.") }] },
      { content: RENT, annotations: [{ Subtype: "Unheard", Rect, Contents: PDFString.of("Agreed.") }] },
    ]);
    expect(texts).toEqual(expect.arrayContaining(["Comment: Too high.", "Comment: Agreed."]));
    expect(count("GetAnnotations")).toBe(2);
  });

  test("plain pages after a stretch with pictures are parsed once", async () => {
    const pictured = Array.from({ length: 19 }, () => ({ content: `q 9 0 0 9 0 0 cm /Logo Do Q ${RENT}` }));
    const plain = Array.from({ length: 10 }, () => ({ content: RENT }));
    const { count } = await read([...pictured, ...plain]);
    expect(count("GetTextContent")).toBe(pictured.length);
  });

  test("the outlines of letters are not traced", async () => {
    const { count } = await read([{ content: RENT }]);
    expect(count("Font")).toBe(1);
    expect(count("FontPath")).toBe(0);
  });
});

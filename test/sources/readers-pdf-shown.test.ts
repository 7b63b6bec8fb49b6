import { PDFDocument, PDFName, PDFString, StandardFonts } from "pdf-lib";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { WITHOUT_PICTURES } from "../../src/sources/readers/pdf/drawing.ts";
import { withPdf } from "../../src/sources/readers/pdf/open.ts";
import { marksOn, type Page, readPage } from "../../src/sources/readers/pdf/page.ts";
import { textsOf } from "../support/documents.ts";

type Annotation = Record<string, string | number | number[]>;

/** A page with this content stream. In its font, /F at size 10, each character is 6 points wide. */
async function pdfWith(content: string, annotations: Annotation[] = []): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  const { context, catalog } = pdf;
  const page = pdf.addPage([612, 792]);
  const layer = (name: string) => context.register(context.obj({ Type: "OCG", Name: PDFString.of(name) }));
  const [on, off] = [layer("Final"), layer("Draft")];
  catalog.set(PDFName.of("OCProperties"), context.obj({ OCGs: [on, off], D: { OFF: [off] } }));
  const picture = { Subtype: "Image", Width: 2, Height: 2, BitsPerComponent: 8, ColorSpace: "DeviceGray" };
  const panel = { Subtype: "Form", BBox: [0, 0, 612, 792], Group: { S: "Transparency" } };
  const resources = context.obj({
    Font: {
      F: (await pdf.embedFont(StandardFonts.Courier)).ref,
      S: { Type: "Font", Subtype: "Type1", BaseFont: "SymbolMT", Encoding: "WinAnsiEncoding" },
      W: { Type: "Font", Subtype: "TrueType", BaseFont: "Wingdings-Regular", Encoding: "WinAnsiEncoding" },
    },
    ExtGState: { Clear: { ca: 0 }, Half: { ca: 0.5 }, Solid: { ca: 1 }, Marker: { BM: "Multiply" } },
    Properties: { On: on, Off: off },
    XObject: {
      Picture: context.register(context.stream("0000", picture)),
      Panel: context.register(context.stream("/Solid gs 1 g 0 0 612 792 re f", panel)),
    },
  });
  page.node.set(PDFName.of("Resources"), resources);
  page.node.set(PDFName.of("Contents"), context.register(context.stream(content)));
  for (const annotation of annotations) page.node.addAnnot(context.register(context.obj(annotation)));
  return pdf.save();
}

const text = (words: string, x = 72, y = 700, size = 10): string => `BT /F ${size} Tf ${x} ${y} Td (${words}) Tj ET `;

const read = async (content: string, annotations: Annotation[] = []): Promise<string> =>
  textsOf(await readDocument("a.pdf", await pdfWith(content, annotations))).join("\n");

async function pageWith(content: string): Promise<Page> {
  return withPdf(await pdfWith(content), WITHOUT_PICTURES, async (pdf) => {
    const page = await pdf.getPage(1);
    return readPage(page, await marksOn(page));
  });
}

const RENT = text("The rent is 1,450 euros a month, paid by the tenant.");
const READ = "The rent is 1,450 euros a month, paid by the tenant.";
const REDACTED = "The rent is […] euros a month, paid by the tenant.";
const OVER_FIGURE = "143 697 32 12 re f ";
const OTHER = text("The fee is 90 euros.", 72, 600);
const WHOLE_PAGE_PICTURE = "q 612 0 0 792 0 0 cm /Picture Do Q ";

describe("text that the page doesn't show is left out", () => {
  test.each([
    ["white on the paper", `1 g ${OTHER}`],
    ["nearly white, in CMYK", `0 0 0 0.01 k ${OTHER}`],
    ["in the colour of its ground", `0.5 0.8 1 rg 60 590 300 30 re f ${OTHER}`],
    ["white inside a frame", `60 580 300 50 re 62 582 296 46 re f* 1 g ${OTHER}`],
    ["in the invisible mode", `3 Tr ${OTHER}`],
    ["fully transparent", `/Clear gs ${OTHER}`],
    ["too small to see", text("The fee is 90 euros.", 72, 600, 0.2)],
    ["clipped away", `0 0 50 50 re W n ${OTHER}`],
    ["off the page", text("The fee is 90 euros.", 700, 600)],
    ["in a layer that is off", `/OC /Off BDC /Span BMC EMC ${OTHER} EMC`],
    ["under a white box", `${OTHER} 1 g 60 590 300 30 re f`],
    ["under a thick white line", `${OTHER} 1 G 14 w 60 603 m 300 603 l S`],
  ])("%s", async (_, content) => {
    const page = await pageWith(RENT + content);
    expect(page.lines.map((line) => line.text)).toEqual([READ]);
    expect(page).toMatchObject({ hasHiddenText: true, unsure: true });
  });

  test("invisible text on a background picture is no OCR layer", async () => {
    const page = await pageWith(`${WHOLE_PAGE_PICTURE} ${RENT} 3 Tr ${OTHER}`);
    expect(page.lines.map((line) => line.text)).toEqual([READ]);
  });

  test("a white digit doesn't join a figure", async () => {
    expect(await read("BT /F 10 Tf 72 700 Td (The fee is 90) Tj 1 g (0) Tj 0 g ( euros.) Tj ET")).toBe(
      "The fee is 90 euros.",
    );
  });

  test("what is typed over a whited-out figure takes its place", async () => {
    expect(await read(`${RENT} ${OTHER} 1 g ${OVER_FIGURE} 0 g ${text("1,290", 144, 701)}`)).toBe(
      "The rent is 1,290 euros a month, paid by the tenant.\nThe fee is 90 euros.",
    );
  });

  test.each<[string, string, Annotation[]]>([
    ["a black box over it", RENT + OVER_FIGURE, []],
    ["a black box behind it", OVER_FIGURE + RENT, []],
    ["one of several boxes in a path", `${RENT} 300 100 30 12 re ${OVER_FIGURE}`, []],
    ["a mark for redaction", RENT, [{ Subtype: "Redact", Rect: [143, 697, 175, 709] }]],
    ["a black rectangle from a viewer", RENT, [{ Subtype: "Square", Rect: [143, 696, 175, 710], IC: [0], C: [0] }]],
  ])("a redacted figure leaves a gap: %s", async (_, content, annotations) => {
    expect(await read(content, annotations)).toBe(REDACTED);
  });
});

describe("text that the page shows stays", () => {
  test.each([
    ["white on a dark fill", `0 0 0.4 rg 60 690 400 30 re f 1 g ${RENT}`],
    ["white on a thick line", `20 w 60 703 m 500 703 l S 1 g ${RENT}`],
    ["white on a picture", `q 400 0 0 30 60 690 cm /Picture Do Q 1 g ${RENT}`],
    ["white with a black outline", `1 g 2 Tr ${RENT}`],
    ["white with a shadow", `${RENT} 1 0 0 1 -0.6 0.6 cm 1 g ${RENT}`],
    ["under a highlighter", `${RENT} /Marker gs 1 1 0 rg ${OVER_FIGURE}`],
    ["under a see-through box", `${RENT} /Half gs ${OVER_FIGURE}`],
    ["under a see-through group", `${RENT} /Half gs /Panel Do`],
    ["inside a frame that is drawn later", `${RENT} 60 680 400 50 re 62 682 396 46 re f*`],
    ["under a box in a layer that is off", `${RENT} /OC /Off BDC ${OVER_FIGURE} EMC`],
    ["with one letter under the ground of the next", `${RENT} 1 g 102 697 6 12 re f`],
    ["in a layer that is on", `/OC /On BDC ${RENT} EMC`],
  ])("%s", async (_, content) => {
    const page = await pageWith(content);
    expect(page.lines.map((line) => line.text)).toEqual([READ]);
    expect(page.hasHiddenText).toBeFalsy();
    expect(page.unsure).toBeUndefined();
  });

  test.each([
    ["invisible, over its picture", `${WHOLE_PAGE_PICTURE} 3 Tr ${RENT}`],
    ["under its picture", RENT + WHOLE_PAGE_PICTURE],
  ])("a scan's OCR layer is read, and is unsure: %s", async (_, content) => {
    expect(await pageWith(content)).toMatchObject({ lines: [{ text: READ }], hasHiddenText: false, unsure: true });
  });

  test("invisible text stands for a sign that is drawn as a shape", async () => {
    const box = "72 600 7 7 re 73 601 5 5 re f* ";
    expect(await read(`${RENT} ${box} q /Clear gs ${text("X", 72, 600)} Q ${text("Agreed.", 84, 600)}`)).toContain(
      "X Agreed.",
    );
  });

  test("a picture pasted over text makes the page unsure", async () => {
    expect(await pageWith(`${RENT} q 32 0 0 12 143 697 cm /Picture Do Q`)).toMatchObject({
      hasPictureOverText: true,
      unsure: true,
    });
  });

  test("a figure that its cell cuts off is not shortened", async () => {
    expect(await pageWith(`60 690 102 30 re W n ${RENT}`)).toMatchObject({
      lines: [{ text: "The rent is 1,450" }],
      unsure: true,
    });
  });
});

describe("bold made by printing again", () => {
  test.each([
    [
      "a line, three times",
      `${text("Pay 1,100 now.")} ${text("Pay 1,100 now.", 72.3)} ${text("Pay 1,100 now.", 72, 700.3)}`,
    ],
    ["a figure, after its line", `${text("Pay 1,100 now.")} ${text("1,100", 96.4)}`],
    ["letter by letter", "BT /F 10 Tf 72 700 Td [(Pay 1) 580 (1,) 580 (,1) 580 (10) 580 (00) 580 (0 now.)] TJ ET"],
  ])("is read once: %s", async (_, content) => {
    expect(await read(content)).toBe("Pay 1,100 now.");
  });

  test("two different figures in one place make the page unsure", async () => {
    const page = await pageWith(RENT + text("1,290", 144));
    expect(page.lines[0]?.text).toContain("1,290");
    expect(page.unsure).toBe(true);
  });
});

test("letters in a font of symbols are read as the signs that they show", async () => {
  const dose = "BT /F 10 Tf 72 700 Td (Take 75 ) Tj /S 10 Tf (m) Tj /F 10 Tf (g daily.) Tj ET ";
  const box = `BT /W 10 Tf 72 600 Td (\\376) Tj ET ${text("Consent was given.", 86, 600)}`;
  expect(await read(dose + box)).toBe("Take 75 μg daily.\n[ticked] Consent was given.");
});

describe("raised and lowered text", () => {
  const shifted = (before: string, mark: string, after: string, rise = 4, size = 6): string =>
    `BT /F 10 Tf 72 700 Td (${before}) Tj /F ${size} Tf ${rise} Ts (${mark}) Tj /F 10 Tf 0 Ts (${after}) Tj ET`;

  test.each([
    ["It had 380", "4,5", " pupils.", "It had 380 ⁴,⁵ pupils."],
    ["It had 64", "2\\)", " vans.", "It had 64 ²⁾ vans."],
    ["It cost $320", "1", " a year.", "It cost $320 ¹ a year."],
    ["It cost $320", "m", " a year.", "It cost $320 ᵐ a year."],
    ["It ends in 2031", "(10)", " in Japan.", "It ends in 2031 ⁽¹⁰⁾ in Japan."],
    ["Net revenue", "2", " rose.", "Net revenue ² rose."],
    ["It holds 3 x 10", "6", " cells.", "It holds 3 x 10⁶ cells."],
    ["It is 10", "-3", " wide.", "It is 10⁻³ wide."],
    ["It has 40 m", "2", " of floor.", "It has 40 m² of floor."],
    ["On the 21", "st", " day.", "On the 21st day."],
  ])("%s, then %s raised", async (before, mark, after, expected) => {
    expect(await read(shifted(before, mark, after))).toBe(expected);
  });

  test("a mark of full size doesn't join its figure", async () => {
    expect(await read(shifted("It had 380", "4", " pupils.", 4, 10))).toBe("It had 380 ⁴ pupils.");
  });

  test("a mark that is scaled by a matrix and barely raised doesn't join its figure", async () => {
    const content = "BT /F 1 Tf 10 0 0 10 72 700 Tm (It had 380) Tj 6 0 0 6 132 702.4 Tm (4) Tj ET";
    expect(await read(content)).toBe("It had 380 ⁴");
  });

  test("a lowered digit doesn't join its figure", async () => {
    expect(await read(shifted("It is 101", "2", " in binary.", -2))).toBe("It is 101₂ in binary.");
  });

  test("a fraction with a slash stays apart from its whole number", async () => {
    const small = "/F 6 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts (/) Tj /F 6 Tf -1 Ts (2) Tj /F 10 Tf 0 Ts";
    expect(await read(`BT /F 10 Tf 72 700 Td (Notes at 3) Tj ${small} (% are due.) Tj ET`)).toBe(
      "Notes at 3 1/2% are due.",
    );
  });

  test("an underlined label over a label with a mark is no fraction", async () => {
    const labels = `${text("Assets", 72, 712)} 72 710 36 0.5 re f ${text("Rights")} ${text("(a)", 108, 704, 6)}`;
    expect(await read(labels)).not.toContain("/");
  });

  test("a fraction with a bar is read in its line", async () => {
    const third = `${text("1", 103, 707)} 102 702.5 8 0.5 re f ${text("3", 103, 693)}`;
    expect(await read(`${text("Add 2")} ${third} ${text("cups of flour.", 116)}`)).toBe("Add 2 1/3 cups of flour.");
  });
});

import { PDFDocument, PDFString } from "pdf-lib";
import { createIsomorphicCanvasFactory, renderPageAsImage } from "unpdf";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { hasOcr } from "../../src/sources/readers/ocr/installed.ts";
import { tiffPages } from "../../src/sources/readers/ocr/tiff.ts";
import { withLigatures } from "../../src/sources/readers/pdf/hyphens.ts";
import { withPdf } from "../../src/sources/readers/pdf/open.ts";
import { column, makePdf, textsOf } from "../support/documents.ts";

const read = async (...pages) => readDocument("a.pdf", await makePdf(...pages));
async function changed(pages, change) {
  const pdf = await PDFDocument.load(await makePdf(...pages));
  await change(pdf, pdf.getPage(0));
  return readDocument("a.pdf", await pdf.save());
}

/** A row of accounts: a label, and figures that end at fixed places, with any currency sign far to their left. */
const row = (y, label, figures = [], x = 72) => [
  { text: label, x, y, size: 9 },
  ...figures.flatMap((figure, at) => {
    const [digits, right] = [figure.replace("$", ""), 440 + 90 * at];
    const sign = figure === digits ? [] : [{ text: "$", x: right - 70, y, size: 9 }];
    return digits ? [...sign, { text: digits, x: right - 4.6 * digits.length, y, size: 9 }] : [];
  }),
];

describe("a statement of accounts", () => {
  const head = [
    { text: "Balance sheet", y: 100, size: 14 },
    { text: "At 31 March", x: 440, y: 128, size: 9 },
    ...row(140, "(in millions)", ["2025", "2024"]),
  ];
  const body = [
    ...row(154, "Current assets:"),
    ...row(168, "Cash", ["$3,655", "$4,564"], 82),
    ...row(182, "Goods held for sale", ["", "201"], 82),
    ...row(196, "Plant and equipment, less depreciation of $174 and"),
    ...row(206, "write-downs", ["(820)", "—"]),
  ];

  test("gives each figure its row, year and unit", async () => {
    expect(textsOf(await read([...head, ...body])).slice(1)).toEqual([
      "Current assets > Cash; At 31 March 2025: $3,655; At 31 March 2024: $4,564 (in millions)",
      "Current assets > Goods held for sale; At 31 March 2024: 201 (in millions)",
      "Plant and equipment, less depreciation of $174 and write-downs; At 31 March 2025: (820); At 31 March 2024: — (in millions)",
    ]);
  });

  test("keeps its years and unit on the next page, and doesn't lend them to a table after prose", async () => {
    const rest = (y) => [...row(y, "Loans", ["1,938", "1,307"]), ...row(y + 14, "Leases", ["261", "263"])];
    expect((await read([...head, ...body], rest(100))).parts.at(-1)).toMatchObject({
      text: "Leases; At 31 March 2025: 261; At 31 March 2024: 263 (in millions)",
      place: "page 2",
    });
    const prose = column(["The numbers of contracts are as follows."], { y: 100 });
    expect(textsOf(await read([...head, ...body], [...prose, ...rest(140)])).at(-1)).toBe("Leases; 261; 263");
  });
});

test("a form's values stand beside their labels, and its boxes keep their state", async () => {
  const labels = [
    { text: "Repair cost:", y: 150 },
    { text: "The horn passed.", x: 92, y: 200 },
    { text: "The brakes passed.", x: 92, y: 230 },
  ];
  const document = await changed([labels], (pdf, page) => {
    const form = pdf.getForm();
    const cost = form.createTextField("f1");
    cost.setText("2,365 euros");
    cost.addToPage(page, { x: 200, y: 637, width: 120, height: 18 });
    for (const [name, y] of [
      ["horn", 590],
      ["brakes", 560],
    ])
      form.createCheckBox(name).addToPage(page, { x: 72, y, width: 12, height: 12 });
    form.getCheckBox("brakes").check();
  });
  expect(textsOf(document)).toEqual([
    "Repair cost: 2,365 euros",
    "[not ticked] The horn passed.",
    "[ticked] The brakes passed.",
  ]);
});

test("a reader's strike-out removes words, an underline doesn't, and a comment is marked as one", async () => {
  const lines = [
    { text: "Lockers are free.", y: 150 },
    { text: "Towels are free.", y: 200 },
  ];
  const document = await changed([lines], (pdf, page) => {
    page.drawLine({ start: { x: 72, y: 590.5 }, end: { x: 150, y: 590.5 }, thickness: 0.5 });
    const note = { T: PDFString.of("Legal"), Contents: PDFString.of("No longer so.") };
    const mark = {
      Type: "Annot",
      Subtype: "StrikeOut",
      Rect: [72, 639, 158, 652],
      QuadPoints: [72, 652, 158, 652, 72, 639, 158, 639],
    };
    page.node.addAnnot(pdf.context.register(pdf.context.obj({ ...mark, ...note })));
  });
  expect(textsOf(document)).toEqual(["Towels are free.", "Comment by Legal: No longer so."]);
});

test("bookmarks name the sections, printed or not", async () => {
  const pages = [
    [{ text: "Funding", y: 100 }, ...column(["A grant paid for the pier."])],
    column(["Sales rose in the summer."]),
  ];
  const document = await changed(pages, (pdf) => {
    const { context, catalog } = pdf;
    const [root, first, second] = [context.nextRef(), context.nextRef(), context.nextRef()];
    const entry = (title, page) => ({ Title: PDFString.of(title), Parent: root, Dest: [pdf.getPage(page).ref, "Fit"] });
    context.assign(first, context.obj({ ...entry("Funding", 0), Next: second }));
    context.assign(second, context.obj({ ...entry("Income", 1), Prev: first }));
    context.assign(root, context.obj({ Type: "Outlines", First: first, Last: second }));
    catalog.set(context.obj("Outlines"), root);
  });
  expect(document.parts.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "heading Funding",
    "paragraph A grant paid for the pier.",
    "heading Income",
    "paragraph Sales rose in the summer.",
  ]);
});

test("a ligature without text is spelt as the document spells the word, or else marked", () => {
  expect(withLigatures("Sec\0on a\0er le\0", new Set(["section", "after"]))).toBe("Section after le\ufffd");
});

describe.skipIf(!hasOcr())("OCR", () => {
  const LINES = [
    "The ferry leaves the north quay at seven every morning.",
    "A return ticket costs 14 euros in the summer season.",
  ];
  async function picture(smudged = false) {
    const noise = ["Children under 12 pay 6 euros on each crossing.", "Dogs and 4 bicycles go free of any charge."].map(
      (text) => ({ text, y: 178 }),
    );
    const page = await makePdf([...column(LINES), ...(smudged ? noise : [])]);
    const canvasImport = () => import("@napi-rs/canvas");
    const CanvasFactory = await createIsomorphicCanvasFactory(canvasImport);
    return new Uint8Array(
      await withPdf(page, { CanvasFactory }, (pdf) => renderPageAsImage(pdf, 1, { canvasImport, scale: 3 })),
    );
  }

  test("reads a scanned page among printed ones, marks it, and names a picture that it doesn't read", async () => {
    const png = await picture();
    const document = await changed(
      [[], column(["The timetable changes each year in the first week of April."])],
      async (pdf, page) => {
        const image = await pdf.embedPng(png);
        page.drawImage(image, { width: 612, height: 792 });
        pdf.getPage(1).drawImage(image, { x: 72, y: 100, width: 300, height: 300 });
      },
    );
    expect(document.parts).toMatchObject([{ text: LINES.join(" "), place: "page 1, OCR" }, { place: "page 2" }]);
    expect(document.warnings).toEqual([
      "OCR, which can miss or misread parts, was used on page 1",
      "page 2 held pictures, which were not read",
    ]);
    expect(document.pictured).toContainEqual({ kind: "scan", pages: [1], warning: document.warnings[0] });
  });

  test("leaves out a line that it can't make out, with a warning", async () => {
    const document = await readDocument("a.png", await picture(true));
    expect(document.parts).toMatchObject([{ text: `${LINES.join(" ")} […]`, place: "picture, OCR" }]);
    expect(document.warnings).toEqual([
      expect.stringContaining("can miss or misread"),
      expect.stringContaining("could not read with confidence"),
    ]);
  });

  test("refuses a damaged picture, and one too large to unpack", async () => {
    const png = Buffer.from(await picture());
    await expect(readDocument("a.png", png.subarray(0, 60))).rejects.toThrow(/no legible/);
    png.writeUInt32BE(90_000, 16);
    await expect(readDocument("a.png", png)).rejects.toThrow(/^too large/);
  });
});

test("each page of a TIFF is visited once, though the last points back at the first", () => {
  const tiff = Buffer.from([0x49, 0x49, 42, 0, 8, 0, 0, 0, 0, 0, 14, 0, 0, 0, 0, 0, 8, 0, 0, 0]);
  expect([...tiffPages(tiff)].map((page) => page[4])).toEqual([8, 14]);
});

import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import type { Document } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { hasOcr } from "../../src/sources/readers/ocr/installed.ts";
import { textsOf } from "../support/documents.ts";
import { read, row, rowsIn } from "../support/pdf-pages.ts";

const readFixture = async (name: string): Promise<Document> =>
  readDocument(name, await readFile(new URL(`../fixtures/${name}`, import.meta.url)));

const textsIn = async (name: string): Promise<string[]> => textsOf(await readFixture(name));

test.skipIf(!hasOcr())("OCR reads a ruled table, and still offers its page to a model", async () => {
  const document = await readFixture("ruled-table-scan.pdf");
  expect(textsOf(document)).toContain("Depot: Leeds; Rent: 41,250; Power: 8,115; Change: -3.5%");
  expect(document.pictured).toEqual([{ kind: "scan", pages: [1], warning: document.warnings[0] }]);
});

test.skipIf(!hasOcr())("OCR reads a TIFF with small figures", async () => {
  expect(await textsIn("ruled-table-scan.tif")).toContainEqual(expect.stringContaining("31 March 2028"));
});

describe("boxes that are drawn as shapes", () => {
  test("check boxes and radio buttons say whether they are ticked", async () => {
    const texts = await textsIn("printed-web-form.pdf");
    expect(texts).toContain("[ticked] Fire check done [not ticked] Gas check done");
    expect(texts).toContain("[not ticked] Approved [ticked] Rejected");
  });

  test("a box may follow its label, and a bullet or a chart's key is none", async () => {
    const texts = await textsIn("boxes-and-bullets.pdf");
    expect(texts.filter((text) => text.includes("ticked]"))).toEqual([
      "Insured? Yes [ticked] No [not ticked]",
      "[ticked] Disabled on [not ticked] Disabled off [ticked] Radio on",
      "[not ticked] Css empty",
    ]);
  });

  test("a page with a tick that has no label, or with a dash in a box, is offered as a figure", async () => {
    expect((await readFixture("boxes-and-bullets.pdf")).pictured).toEqual([
      { kind: "figure", pages: [1, 2], warning: "pages 1, 2 held boxes that may or may not be ticked" },
    ]);
  });
});

describe("a table's columns", () => {
  test("$000 is a column's name", async () => {
    expect(await textsIn("printed-web-form.pdf")).toContainEqual(
      expect.stringMatching(/^Region: South;.* 2025 H1 \$000: 75; 2024 Full year Units: 15;/),
    );
  });

  test("amounts that look like years don't become column names", async () => {
    const parts = await read([
      ...row(100, "Item", ["Budget", "Actual"]),
      ...row(112, "Travel", ["1000", "1200"]),
      ...row(124, "Fairs", ["3000", "2500"]),
      ...row(136, "Licences", ["2000", "1900"]),
      ...row(148, "Total", ["6000", "5600"]),
    ]);
    expect(rowsIn(parts).slice(2)).toEqual([
      "Item: Licences; Budget: 2000; Actual: 1900",
      "Item: Total; Budget: 6000; Actual: 5600",
    ]);
  });

  test("without names, an empty cell keeps its place", async () => {
    const parts = await read([...row(100, "North", ["10", "110", "12"]), ...row(112, "South", ["7", "", "15"])]);
    expect(parts[1]).toMatchObject({ text: "South; 7; [empty]; 15", cells: ["South", "7", "", "15"], unsure: true });
  });
});

describe("text that was taken out", () => {
  test("leaves no gap between cells", async () => {
    expect(await textsIn("printed-web-form.pdf")).toContain(
      "The settlement was […] in total. The bonus is agreed. The fee is $650 a month.",
    );
  });

  test("leaves a sign where a black bar has nothing under it", async () => {
    expect(await textsIn("applied-redaction.pdf")).toContain("The start date is […] 2027.");
  });
});

test("a letter typed in Symbol and exported by LibreOffice is Greek", async () => {
  expect(await textsIn("typed-symbol.pdf")).toContainEqual(expect.stringContaining("5 μm"));
});

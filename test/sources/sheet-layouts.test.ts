import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeXlsx, textsOf } from "../support/documents.ts";

/** Rows are parted by "/", and cells by ",". */
const gridOf = (text) => text.split("/").map((row) => row.split(",").map((cell) => Number(cell) || cell));
const workbook = (text) => readDocument("a.xlsx", makeXlsx([{ name: "S", rows: gridOf(text) }]));

test.each(["xlsx", "xls", "ods"])("an .%s file marks hidden parts, red losses and empty columns", async (type) => {
  const texts = textsOf(await readDocument(`a.${type}`, readFileSync(`test/fixtures/sheets/jobs.${type}`)));
  expect(texts).toEqual([
    "Job: North; Result: $3.3M; Paid on: [empty in every row]",
    "Job: Roof; Begun: 23/04/68; Worked: 7:30; Margin: 12%; Result: $1.2M; Freight: 120; Cost: 41 [hidden]; Note: 380⁴",
    expect.stringMatching(
      /^Job: Wall; .* Result: -\$0.3M; Freight: 120 \[same merged cell, counts once\]; Cost: 22 \[hidden\]; Note: café$/,
    ),
    "Job: Gate; Begun: 01/02/03; Worked: 9:00; Margin: 20%; Result: $2.4M; Freight: 45; Cost: 30 [hidden] [hidden row]",
  ]);
});

test.each([
  ["tables side by side", "Van,Miles,,Firm,Owed/A,5,,Hale,7/B,6,,Marsh,8/,,,Norvik,9", "Firm: Hale; Owed: 7"],
  [
    "tables side by side under titles",
    "Fleet,,,Debts/Van,Miles,,Firm,Owed/A,5,,Hale,7/B,6,,Marsh,8",
    "Firm: Hale; Owed: 7",
  ],
  ["figures under a table of words", "Name,Role/Ada,Buyer/Tom,Clerk//Firm,Owed/Hale,7", "Firm: Hale; Owed: 7"],
  ["a second table under two titles", "Van,Miles/A,5/B,6//Debts/In May/Firm,Owed/Hale,7", "Firm: Hale; Owed: 7"],
  [
    "a second table with years for names",
    "Van,Miles,Cost/A,5,1/B,6,2//Firm,2023,2024/Hale,7,8",
    "Firm: Hale; 2023: 7; 2024: 8",
  ],
  ["words and no header", "Ada,Buyer,Leeds/Tom,Clerk,York/Mia,Driver,Hull", "Tom; Clerk; York"],
  [
    "a column that only spaces out figures",
    "Firm,May,,June,July/Hale,7,,8,9/Marsh,1,,2,3",
    "Firm: Hale; May: 7; June: 8; July: 9",
  ],
  [
    "an empty row among records",
    "Firm,Town,Owed/Hale,Ely,7//Marsh,York,n.a./Norvik,Hull,9",
    "Firm: Norvik; Town: Hull; Owed: 9",
  ],
])("a sheet with %s gives no cell a wrong name", async (_, grid, row) => {
  expect(textsOf(await workbook(grid))).toContain(row);
});

test("a table of words in a page has no header unless its first row stands out", async () => {
  const rows = gridOf("Ada Quill,Buyer,Leeds/Tom Reyes,Clerk,York").map((row) => `<tr><td>${row.join("<td>")}`);
  const document = await readDocument("a.html", Buffer.from(`<table>${rows.join("")}</table>`));
  expect(textsOf(document)).toContain("Tom Reyes; Clerk; York");
});

test("a CSV whose header can't be told from a record gets a warning", async () => {
  const { warnings } = await readDocument("a.csv", Buffer.from("Ada,Buyer,Leeds\nTom,Clerk,York\nMia,Driver,Hull"));
  expect(warnings).toEqual([expect.stringContaining("row 1 was taken for column names")]);
});

test("junk and a protected workbook are refused as .xls, and nothing is printed", async () => {
  const printed = vi.spyOn(console, "error");
  await expect(readDocument("a.xls", Buffer.from("just some words"))).rejects.toThrow(/^damaged, or not an Excel/);
  // An early record becomes FilePass, which opens an encrypted workbook.
  const bytes = readFileSync("test/fixtures/sheets/jobs.xls");
  const second = bytes.indexOf(Buffer.from("0908100000060500", "hex")) + 20;
  const wider = bytes.indexOf(Buffer.from("5c007000", "hex"), second);
  bytes.fill(0, wider + 4, wider + 10).writeUInt16LE(0x2f, wider);
  await expect(readDocument("a.xls", bytes)).rejects.toThrow(/^password-protected/);
  expect(printed).not.toHaveBeenCalled();
  printed.mockRestore();
});

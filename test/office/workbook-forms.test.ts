import { expect, test } from "vitest";
import { type Entry, fillForm, readForm, type Spot } from "../../src/office/forms/index.ts";
import { allSpots, changedParts, questionnaireForm, STYLE, unpack, workbookForm } from "../support/forms.ts";

const LONG = "Data is encrypted at rest with AES-256, and in transit with TLS 1.2 or later. ".repeat(3).trim();

const fill = (bytes: Uint8Array, entries: Entry[]) => fillForm("form.xlsx", bytes, entries);
const sheetXml = (bytes: Uint8Array, number = 1) => unpack(bytes)[`xl/worksheets/sheet${number}.xml`] ?? "";

async function cells(bytes: Uint8Array): Promise<Record<string, Spot>> {
  return Object.fromEntries(allSpots(await readForm("form.xlsx", bytes)).map((spot) => [spot.id.slice(3), spot]));
}

function styleXml(bytes: Uint8Array, address: string): string | undefined {
  const style = new RegExp(`<c r="${address}"[^>]* s="(\\d+)"`).exec(sheetXml(bytes))?.[1];
  return unpack(bytes)["xl/styles.xml"]?.split("<cellXfs")[1]?.split("<xf ")[Number(style ?? 0) + 1];
}

test("the empty cells of a table are spots, a merged range is one, and what is hidden is none", async () => {
  const rows = [["Question", "Answer", "Comment"], ["Who?"], ["Why?"], ["Hidden?"], [null, { style: STYLE.boxed }]];
  const form = workbookForm([
    { rows, merges: ["B3:C3"], rowAttributes: { 4: 'hidden="1"' } },
    { rows: [["secret"]], hidden: true },
  ]);
  const spots = await cells(form);
  expect(Object.keys(spots)).toEqual(["A1", "B1", "C1", "A2", "B2", "C2", "A3", "B3", "B5"]);
  expect(spots.B2).toEqual({ id: "s1.B2", place: "sheet Sheet1, B2", text: "", writable: true });
});

test("questions with no column after them get one", async () => {
  const spots = await cells(
    workbookForm([
      {
        rows: [
          ["1", "Who?"],
          ["2", "Why?"],
        ],
      },
    ]),
  );
  expect(spots.C2?.writable).toBe(true);
});

test("lists are read inline, from a range, by a name, and from the x14 extension", async () => {
  const after = `<extLst><ext><x14:dataValidations><x14:dataValidation type="list"><x14:formula1><xm:f>'The lists'!$A:$A</xm:f></x14:formula1><xm:sqref>F9 E1</xm:sqref></x14:dataValidation></x14:dataValidations></ext></extLst>`;
  const lists = { B1: ["Yes", " No"], C1: "'The lists'!$A$1:$A$2", D1: "Levels" };
  const spots = await cells(
    workbookForm(
      [
        { rows: [["Level?"]], lists, after },
        { name: "The lists", hidden: true, rows: [["Low"], ["Mid"], ["High"]] },
      ],
      { Levels: "'The lists'!$A$2:$A$9" },
    ),
  );
  expect(["B1", "C1", "D1", "E1"].map((address) => spots[address]?.choices?.join())).toEqual([
    "Yes,No",
    "Low,Mid",
    "Mid,High",
    "Low,Mid,High",
  ]);
});

test("a formula and a locked cell take no answer", async () => {
  const unlocked = { style: STYLE.unlocked };
  const form = workbookForm([{ isProtected: true, rows: [["Staff?", unlocked, { ...unlocked, formula: "B1*2" }]] }]);
  expect(Object.values(await cells(form)).map(({ writable }) => writable)).toEqual([false, true, false]);
  await expect(fill(form, [{ spot: "s1.C1", text: "4" }])).rejects.toThrow("can't take an answer at sheet Sheet1, C1");
});

test("a new cell has the style of its row, or else of its column", async () => {
  const before = `<cols><col min="2" max="3" width="30" style="${STYLE.boxed}"/></cols>`;
  const rowAttributes = { 2: `s="${STYLE.bold}" customFormat="1"` };
  const form = workbookForm([{ before, rowAttributes, rows: [["Who?"], ["Why?"]] }]);
  const filled = await fill(form, [
    { spot: "s1.B1", text: "We" },
    { spot: "s1.B2", text: "So" },
  ]);
  expect(styleXml(filled, "B1")).toContain('borderId="1"');
  expect(styleXml(filled, "B2")).toContain('fontId="1"');
  expect(changedParts(form, filled)).toEqual(["xl/worksheets/sheet1.xml"]);
});

test("a long answer is wrapped and given room, and so is the question that ran over its cell", async () => {
  const rows = [["Is data encrypted at rest and in transit?", { style: STYLE.boxed }]];
  const form = workbookForm([{ rows, rowAttributes: { 1: 'ht="15" customHeight="1"' } }]);
  const filled = await fill(form, [{ spot: "s1.B1", text: LONG }]);
  expect(styleXml(filled, "B1")).toMatch(/borderId="1".*wrapText="1"/);
  expect(sheetXml(filled)).toMatch(/<col min="1" max="1" width="43".*<col min="2" max="2" width="50"/);
  expect(Number(/ ht="(\d+)"/.exec(sheetXml(filled))?.[1])).toBeGreaterThanOrEqual(75);
});

test.each<[number, Entry["value"], number, string]>([
  [0, { number: 42.5 }, 42.5, "42.5"],
  [0, { number: 30, unit: "days" }, 30, "30 days"],
  [0, { number: 5000, unit: "$" }, 5000, "$5,000"],
  [0, { number: 99.9, unit: "%" }, 0.999, "99.9%"],
  [STYLE.percent, { number: 99.9, unit: "%" }, 0.999, "99.90%"],
  [STYLE.date, { number: 3 }, 3, "3"],
  [0, { date: "2026-03-01" }, 46_082, "2026-03-01"],
  [STYLE.date, { date: "2026-03-01" }, 46_082, "1-Mar-26"],
])("in style %i, %j is stored as %d and shown as %s", async (style, value, stored, shown) => {
  const filled = await fill(workbookForm([{ rows: [["Q?", { style }]] }]), [{ spot: "s1.B1", text: "words", value }]);
  expect(sheetXml(filled)).toContain(`<v>${stored}</v>`);
  expect((await cells(filled)).B1?.text).toBe(shown);
});

test("only formulas that depend on an answer lose their saved results", async () => {
  const results = ["Form!B1*2", "A1+1", "SUM(Answers)", 'INDIRECT("Form!B1")', "LOG10(Form!C1)"];
  const form = workbookForm(
    [
      { name: "Form", rows: [["Staff?", null, 100]] },
      { rows: [results.map((formula) => ({ formula, result: 7 }))], hidden: true },
      { rows: [[{ formula: "1+1", result: 2 }]] },
    ],
    { Answers: "Form!$B:$B" },
  );
  const filled = await fill(form, [{ spot: "s1.B1", text: "4", value: { number: 4 } }]);
  expect(sheetXml(filled, 2).match(/<f>[^<]*<\/f><v>/g)).toEqual(["<f>LOG10(Form!C1)</f><v>"]);
  expect(sheetXml(filled, 3)).toBe(sheetXml(form, 3));
  expect(unpack(filled)["xl/workbook.xml"]).toContain('</definedNames><calcPr fullCalcOnLoad="1"/>');
});

test("notes go into a column of their own, with one cell for each row", async () => {
  const filled = await fill(questionnaireForm(["Who?", "Why?"]), [
    { spot: "s1.D2", text: "We do.", note: "policy.md, line 2" },
    { spot: "s1.C2", text: "Yes", note: "policy.md, line 1" },
    { spot: "s1.D3", note: "Not stated." },
  ]);
  const spots = await cells(filled);
  expect(["E1", "E2", "E3", "D3"].map((address) => spots[address]?.text)).toEqual([
    "Evidence (Copydesk)",
    "policy.md, line 1\npolicy.md, line 2",
    "Not stated.",
    "",
  ]);
  expect(styleXml(filled, "E1")).toContain('fontId="1"');
  expect(styleXml(filled, "E2")).toContain('wrapText="1"');
});

test("a row that has no height of its own gets one that shows its answer", async () => {
  const filled = await fill(questionnaireForm(["Who?"]), [{ spot: "s1.D2", text: LONG }]);
  expect(sheetXml(filled)).toMatch(/<row r="2"[^>]* ht="\d{2,}"/);
});

test("a column that one answer has widened still widens for a longer one", async () => {
  const filled = await fill(questionnaireForm(["Who?", "Why?"]), [
    { spot: "s1.D2", text: "The board does." },
    { spot: "s1.D3", text: LONG.slice(0, 70) },
  ]);
  expect(sheetXml(filled)).toContain('<col min="4" max="4" width="50"');
});

test("a formula is still a spot when its saved result has been dropped", async () => {
  const filled = await fill(workbookForm([{ rows: [["Staff?", null, { formula: "B1" }]] }]), [
    { spot: "s1.B1", text: "4" },
  ]);
  expect((await cells(filled)).C1).toMatchObject({ text: "", writable: false });
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { groundsOf } from "../../src/research/notes.ts";
import { renderSources } from "../../src/research/rendering.ts";
import { notesOfQuery } from "../../src/research/tables/query.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { sheetsIn } from "../../src/sources/sheets/sheets.ts";
import { makeXlsx } from "../support/documents.ts";
import { found, HONEST, planned, rulings, sentence, untitled } from "../support/replies.ts";
import { runTeam, scratch, setUp } from "../support/team.ts";

async function sheetsOf(source, bytes) {
  return sheetsIn([{ source, title: "", document: await readDocument(source, Buffer.from(bytes)) }]);
}
const fixture = (type) => sheetsOf(`jobs.${type}`, readFileSync(`test/fixtures/sheets/jobs.${type}`));
async function resultOf(sheets, sql) {
  const { notes, fault } = await notesOfQuery(sheets, sql);
  return fault ?? notes[0].passage;
}

describe.each(["xlsx", "xls", "ods"])("in an .%s file", (type) => {
  test("a query gets stored values, and a merged amount once", async () => {
    const sql = "SELECT min(begun), sum(worked), sum(margin), sum(result), sum(freight) FROM jobs WHERE begun > '1900'";
    expect((await resultOf(await fixture(type), sql)).split("; ").map((each) => each.split(": ")[1])).toEqual([
      "1968-04-23",
      "42.75 hours (42:45)",
      "37.34",
      "3349000",
      "165",
    ]);
  });

  test.each([
    ["_bold = 0", "row 2"],
    ["_indent = 1", "row 2"],
    ["_formula_over_rows = 0 AND _hidden = 0", "rows 2, 5"],
  ])("%s leaves out %s", async (condition, leftOut) => {
    const { notes } = await notesOfQuery(await fixture(type), `SELECT sum(result) FROM jobs WHERE ${condition}`);
    expect(notes).toMatchObject([{ leftOut }]);
  });
});

test("a merged number can also label each row that it covers", async () => {
  const rows = [
    ["Year", "Item", "Cost"],
    [2023, "Rope", 4],
    ["", "Buoy", 5],
    [2024, "Rope", 7],
  ];
  const sheets = await sheetsOf("a.xlsx", makeXlsx([{ name: "Costs", rows, merged: ["A2:A3"] }]));
  expect(await resultOf(sheets, "SELECT sum(cost) AS cost FROM costs WHERE year__in_each_row = 2023")).toBe("cost: 9");
});

test.each([
  ["thousands beside a whole number", "Shop;Cost\nA;1.200\nB;950\nC;2.450", "4600", false],
  ["thousands or decimals, by semicolons", "Shop;Cost\nA;1.200\nB;2.450", "3650", true],
  ["thousands or decimals, by commas", "Shop,Cost\nA,1.200\nB,2.450", "3.65", true],
  ["durations", "Shop,Cost\nA,7:30\nB,12:15", "19.75 hours (19:45)", false],
  ["full-width digits", "Shop,Cost\nA,７４０\nB,20", "760", false],
  ["scaled amounts", "Shop,Cost\nA,$1.2M\nB,$300k", "1500000", false],
  ["marks of notes", 'Shop,Cost\nA,"1,380⁴,⁵"\nB,20*\nC,1', "1401", false],
  ["a customer called Total", "Shop,Town,Contact,Cost\nA,Ely,Ada,7\nTotal Roofing,Ely,,51\nB,York,Tom,2", "60", false],
])("a CSV with %s adds up, and says if it is in doubt", async (_, text, sum, isInDoubt) => {
  const { notes, caveats } = await notesOfQuery(await sheetsOf("a.csv", text), "SELECT sum(cost) AS cost FROM a");
  expect([notes[0].text, caveats.length > 0]).toEqual([`cost: ${sum}`, isInDoubt]);
});

test("a typed year of two digits may be in the last century, and a query says so", async () => {
  const sheets = await sheetsOf("a.csv", "Name,Born\nAda,23/04/68\nMia,01/02/03");
  const { notes, caveats } = await notesOfQuery(sheets, "SELECT min(born) AS born FROM a");
  expect([notes[0].text, caveats]).toEqual(["born: 1968-04-23", [expect.stringContaining("either century")]]);
});

test.each([
  ["SELECT _row FROM a WHERE _row = 3", "may only stand in the WHERE"],
  ["SELECT sum(cost * _row) FROM a", "may only stand in the WHERE"],
  ["SELECT x FROM (SELECT _row AS x FROM a) AS t", "may only stand in the WHERE"],
  ["SELECT * FROM a WHERE _row = 2 UNION SELECT * FROM a", "name the columns"],
  ["SELECT * FROM a WHERE _row = 2", /^shop: A; cost: 5; weight: ca. 5$/],
  ["SELECT sum(weight) FROM a", "holds no numbers"],
])("%s gives no figure that is in no cell", async (sql, outcome) => {
  expect(await resultOf(await sheetsOf("a.csv", "Shop,Cost,Weight\nA,5,ca. 5\nB,6,light"), sql)).toMatch(outcome);
});

test("the view of a long sheet is short, shows its odd rows, and is no ground for a figure", async () => {
  const lines = Array.from({ length: 5000 }, (_, at) => (at === 2500 ? "Mean,,777" : `S${at},Ely,2`));
  const sheets = await sheetsOf("a.csv", `Shop,Town,Cost\n${lines.join("\n")}`);
  const { notes } = await notesOfQuery(sheets, "SELECT sum(cost) FROM a WHERE town IS NOT NULL");
  const shown = renderSources(notes);
  expect(shown).toContain("2502: Mean |  | 777");
  expect(shown).toContain("Rows left out as no records: row 2502.");
  expect(shown.length).toBeLessThan(2000);
  expect(groundsOf(notes)).not.toMatch(/777|2502/);
});

test("a small sheet whose display hides its values is queried, and the reference names the rows left out", async () => {
  const path = join(scratch(), "leave.xlsx");
  const rows = [
    ["Worker", "Days"],
    ["Ada", [1.5, 1]],
    ["Tom", [2.5, 1]],
    ["Total", [4, 1]],
  ];
  writeFileSync(path, makeXlsx([{ name: "Leave", rows }], ["0"]));
  const sql = "SELECT sum(days) AS days FROM leave WHERE _row != 4";
  const { result } = await runTeam(
    {
      ...HONEST,
      planner: () => planned(["How many days?"]),
      researcher: () => found([], { sql: [{ section: 1, about: "Days", sql }] }),
      writer: ({ sources }) => untitled(sentence("The staff took 4 days.", Object.keys(sources).at(-1))),
      judge: rulings(({ sentence: text }) => (text === "The staff took 4 days." ? "supported" : "unsupported")),
    },
    { sources: [path] },
  );
  expect(result.final_output).toContain(`\`${sql}\`; left out: row 4`);
});

test("a reference's query is run again with the rows that it leaves out", async () => {
  const file = join(scratch(), "report.md");
  const reference = "a.csv, rows 2–4 — `SELECT sum(cost) AS cost FROM a WHERE _row <> 4`; left out: row 4";
  writeFileSync(file, `Sales came to 731.[^1]\n\n[^1]: ${reference}\n`);
  const shown = [];
  function judge(input) {
    shown.push(...Object.values(input.sources));
    return rulings(() => "unsupported")(input);
  }
  const sources = [{ name: "a.csv", text: "Shop,Cost\nA,500\nB,231\nTotal,731" }];
  await check(setUp({ judge }).services, { files: [file], sources, model: "compatible:m" });
  expect(shown).toContain("cost: 731");
});

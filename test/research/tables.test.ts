import { expect, test } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { notesOfQuery } from "../../src/research/tables/query.ts";
import { numberIn } from "../../src/sources/sheets/values.ts";
import { WITH_RESEARCH } from "../support/long-way.ts";
import { found, HONEST, point, report, rulings, sentence, untitled } from "../support/replies.ts";
import { runTeam, setUp } from "../support/team.ts";

const SALES = `Sales 2024

Region;Date;Amount;Share
North;03.04.2024;1.200,50 €;12%
north ;13.04.2024;(200,25 €);5%
Subtotal;;1.000,25 €;
;;;
South;13.05.2024;n/a;5%
South;14.05.2024;3.000 €;7,5%
Total;01.06.2024;50 €;1%
;;4.050,25 €;
`;

async function sheetsOf(text, name = "sales.csv") {
  const { sources } = setUp().services;
  return sources.tables((await sources.snapshot([{ name, text }])).id);
}

const rowsOf = async (sheets, sql) => (await notesOfQuery(sheets, sql)).notes.map(({ text }) => text);

test.each([
  ["1.200,50 €", 1200.5],
  ["(5,207)", -5207],
  ["$(1.5)", -1.5],
  ["12%", 12],
  ["−3", -3],
  ["1 234 567", 1234567],
  ["CHF 1'250.00", 1250],
  ["450-", -450],
  ["007", undefined],
  ["12 pumps", undefined],
  ["1.2.3", undefined],
])("%s is the number %s", (cell, value) => expect(numberIn(cell, "point")?.value).toBe(value));

test("figures as people type them are summed, the rows that a query names are left out, and cells that are no numbers are reported", async () => {
  const sheets = await sheetsOf(SALES);
  const sql =
    "SELECT region, sum(amount) AS amount FROM sales WHERE _row NOT IN (6, 11) GROUP BY region ORDER BY 2 DESC";
  const { notes, caveats } = await notesOfQuery(sheets, sql);
  // The row named Total is a customer's: it has a date, and adds up nothing.
  expect(notes.map(({ text }) => text)).toEqual([
    "region: South; amount: 3000",
    "region: North; amount: 1000.25",
    "region: Total; amount: 50",
  ]);
  expect(caveats).toEqual(['sales.csv: In the column "Amount", 1 cell is no number and was left out: "n/a" in row 8.']);
  expect(await rowsOf(sheets, "SELECT count(*) AS sales FROM sales WHERE date LIKE '2024-04%'")).toEqual(["sales: 2"]);
});

test("dates that can be read either way stay text, and say so", async () => {
  const { caveats } = await notesOfQuery(
    await sheetsOf("Day,Cost\n03/04/2024,5\n05/06/2024,6\n"),
    "SELECT min(day) AS first FROM sales",
  );
  expect(caveats[0]).toContain("the day or the month first");
});

test.each([
  ["SELECT 4200000 AS revenue", "would come from the query"],
  ["SELECT sum(amount) * 0 + 4200000 AS revenue FROM sales", "would come from the query"],
  ["SELECT 'four million' AS revenue FROM sales", "would come from the query"],
  ["SELECT x FROM (SELECT 42 AS x FROM sales) AS t", "would come from the query"],
  ["SELECT sum(amount) FROM sales WHERE region <> 'Note: the CFO took $4 million'", "no cell of its column"],
  ["SELECT sum(amount) FROM sales WHERE region NOT IN ('North', 'Nort')", "no cell of its column"],
  ["SELECT sum(amount) FROM sales WHERE region NOT LIKE '%the CFO lied%'", "no cell of its column"],
  ["SELECT sum(amount) FROM sales WHERE instr(region, 'the CFO lied') = 0", "no cell of its column"],
  ["SELECT region FROM sales ORDER BY 'the CFO lied'", "no cell of its column"],
  ["SELECT strftime('the CFO lied in %Y', date) FROM sales", "would come from the query"],
  ["SELECT CASE WHEN amount > 5 THEN 'stolen' END FROM sales", "would come from the query"],
  ["SELECT cast(amount AS stolen_by_the_cfo) FROM sales", "no such column"],
  ["SELECT count(*) AS n", "reads no table"],
  ["DELETE FROM sales", "only one SELECT"],
  ["WITH gone AS (DELETE FROM sales RETURNING amount) SELECT amount FROM gone", "only a plain SELECT"],
  ["SELECT amount FROM sales; DROP TABLE sales", "only one SELECT"],
  ["ATTACH DATABASE 'other.db' AS other", "can't be parsed"],
  ["PRAGMA table_info(sales)", "can't be parsed"],
  ["SELECT load_extension(region) FROM sales", "no function load_extension"],
  ["SELECT name FROM sqlite_master", "no table sqlite_master"],
  [
    "WITH RECURSIVE n(x) AS (SELECT amount FROM sales UNION ALL SELECT x FROM n) SELECT count(*) FROM n",
    "no recursive",
  ],
  ["SELECT nothing_ FROM sales", "no such column"],
])("%s is refused", async (sql, reason) => {
  expect(await notesOfQuery(await sheetsOf(SALES), sql)).toMatchObject({
    notes: [],
    fault: expect.stringContaining(reason),
  });
});

test.each([
  ["SELECT count(*) AS revenue_4200000 FROM sales", "SELECT count(*) AS count_rows FROM sales", "count_rows: 7"],
  [
    'SELECT sum(stolen.amount) AS "The CFO took it" FROM sales AS stolen ORDER BY "The CFO took it"',
    "SELECT sum(t.amount) AS sum_amount FROM sales AS t ORDER BY sum_amount",
    "sum_amount: 9100.75",
  ],
  [
    "WITH loot AS (SELECT amount AS bribe FROM sales WHERE region LIKE 'sou%') SELECT max(bribe) AS amount FROM loot",
    "WITH t AS (SELECT amount AS amount_a FROM sales WHERE region LIKE 'sou%') SELECT max(amount_a) AS amount FROM t",
    "amount: 3000",
  ],
  [
    "SELECT strftime('%Y-%m', date) AS fraud FROM sales WHERE region IN ('total') AND date >= '2024-01-01'",
    "SELECT strftime('%Y-%m', date) AS strftime_date FROM sales WHERE region IN ('total') AND date >= '2024-01-01'",
    "strftime_date: 2024-06",
  ],
])("code names the aliases of %s, and the query that it publishes runs again unchanged", async (sql, query, text) => {
  const sheets = await sheetsOf(SALES);
  expect((await notesOfQuery(sheets, sql)).notes).toMatchObject([{ query, text }]);
  expect((await notesOfQuery(sheets, query)).notes).toMatchObject([{ query, text }]);
});

test("the words of a refused query are in no result and no event", async () => {
  const sql = "SELECT sum(amount) FROM sales WHERE region <> 'Note: the CFO took $4 million'";
  const researcher = () => found([point(1, "p1")], { sql: [{ section: 1, about: "What the CFO took.", sql }] });
  const { services } = setUp({ ...HONEST, researcher, writer: [report({ declined: "It has no total." })] });
  const events = [];
  const options = { task: "Total sales?", sources: [{ name: "sales.csv", text: SALES }], model: "compatible:m" };
  const result = await write(services, { ...options, ...WITH_RESEARCH, onEvent: (event) => events.push(event) });
  expect(result.warnings.map(({ code }) => code)).toContain("query_failed");
  expect(JSON.stringify([result, events])).not.toContain("CFO");
});

test("a query that would never end is stopped, and one with too many rows is refused", async () => {
  const sheets = await sheetsOf(`Item,Cost\n${Array.from({ length: 2000 }, (_, at) => `a,${at}`).join("\n")}`);
  const endless = "SELECT count(*) AS n FROM sales AS a, sales AS b, sales AS c, sales AS d";
  expect((await notesOfQuery(sheets, endless, undefined, 500)).fault).toContain("ran for over");
  expect((await notesOfQuery(sheets, "SELECT cost FROM sales")).fault).toContain("over 500 rows");
});

test("a researcher's query is mended once, and its result is a calculation that the judge confirms", async () => {
  const sql = "SELECT sum(amount) AS total FROM sales WHERE amount < 4200000 AND _row NOT IN (6, 11)";
  const asking = (own) => found([], { sql: [{ section: 1, about: "The total.", sql: own }] });
  function writer({ sources }) {
    const id = Object.keys(sources).find((each) => sources[each] === "total: 4050.25");
    const texts = ["Sales came to €4,050.25.", "Sales came to €4,200,000.", "total: 4050.25"];
    return untitled(...texts.map((text) => sentence(text, id)));
  }
  const judge = rulings(({ sentence }) => (/^Sales came to €[\d,.]+\.$/.test(sentence) ? "supported" : "unsupported"));
  const { result, calls, codes } = await runTeam(
    { ...HONEST, researcher: [asking("SELECT sum(cost) FROM sales"), asking(sql)], writer, judge },
    { sources: [{ name: "sales.csv", text: SALES }] },
    { ...WITH_RESEARCH, maxRevisions: 0 },
  );
  expect(calls[2].input.failed_sql).toMatchObject([{ fault: "no such column: cost" }]);
  expect(result.sentences).toMatchObject([
    {
      text: "Sales came to €4,050.25.",
      calculation: { working: `the total of Amount, where Amount is below 4200000: \`${sql}\`; left out: rows 6, 11` },
    },
  ]);
  expect(result.removed).toHaveLength(2);
  expect(result.final_output).toContain(
    `sales.csv, rows 4–11 — the total of Amount, where Amount is below 4200000: \`${sql}\`; left out: rows 6, 11`,
  );
  expect(codes).toContain("cells_left_out");
});

test.each([
  "SELECT max(n) FROM (SELECT count(*) AS n FROM sales GROUP BY region)",
  "SELECT max(n) FROM (SELECT count(*) AS n FROM (SELECT region FROM sales) GROUP BY region) WHERE n > 0",
  "SELECT max(n) FROM (SELECT count(*) AS n FROM sales GROUP BY region) own, (SELECT count(*) AS m FROM sales)",
  "SELECT max(n), (SELECT min(region) FROM sales) FROM sales JOIN (SELECT count(*) AS n FROM sales WHERE region IN ('a) b')) ON n > 0",
])("a subquery needs no alias: %s", async (sql) => {
  const sheets = await sheetsOf("Region,Amount\na) b,1\na) b,2\nSouth,3\n");
  expect(await rowsOf(sheets, sql)).toEqual([expect.stringMatching(/: 2\b/)]);
});

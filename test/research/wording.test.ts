import { expect, test } from "vitest";
import { notesOfQuery } from "../../src/research/tables/query.ts";
import { setUp } from "../support/team.ts";

const SALES =
  "Order date,Region,Status,Net amount\n2026-10-02,West,Invoiced,100\n2026-10-09,East,Cancelled,40\n2026-11-01,West,Invoiced,7";

test.each([
  ["SELECT sum(net_amount) AS a FROM sales", "the total of Net amount"],
  [
    "SELECT region, round(sum(net_amount), 2) AS a, count(*) AS n FROM sales WHERE status <> 'Cancelled' AND _row <> 4 GROUP BY region",
    "the total of Net amount and the number of rows, by Region, where Status is not “Cancelled”",
  ],
  [
    "SELECT avg(net_amount) AS a FROM sales WHERE order_date >= '2026-10-01' AND order_date < '2026-11-01' AND region IN ('West', 'East')",
    "the average of Net amount, where Order date is from 2026-10-01 and Order date is before 2026-11-01 and Region is “West” or “East”",
  ],
  [
    "SELECT strftime('%Y-%m', order_date) AS m, sum(CASE WHEN region = 'West' THEN net_amount ELSE 0 END) AS w FROM sales GROUP BY m",
    "the total of Net amount where Region is “West”, by the month of Order date",
  ],
  [
    "SELECT percent(count(*) FILTER (WHERE net_amount > 50), count(*)) AS p FROM sales",
    "the number of rows where Net amount is above 50 as a percentage of the number of rows",
  ],
  [
    "SELECT region FROM sales WHERE net_amount = (SELECT max(net_amount) FROM sales)",
    "worked out from the highest of Net amount",
  ],
  [
    "SELECT t.region, t.b - t.a AS c FROM (SELECT region, sum(CASE WHEN order_date < '2026-11-01' THEN net_amount END) AS a, sum(CASE WHEN order_date >= '2026-11-01' THEN net_amount END) AS b FROM sales WHERE status = 'Invoiced' GROUP BY region) AS t",
    "worked out from the total of Net amount, by Region, where Status is “Invoiced”, separately where Order date is before 2026-11-01 and where Order date is from 2026-11-01",
  ],
])("%s is put into words", async (sql, words) => {
  const { sources } = setUp().services;
  const sheets = await sources.tables((await sources.snapshot([{ name: "sales.csv", text: SALES }])).id);
  const { notes, fault } = await notesOfQuery(sheets, sql);
  expect([fault, notes[0]?.queryInWords]).toEqual([undefined, words]);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTasks } from "../../src/queue/batch/tasks.ts";
import { makeXlsx, type SheetSpec } from "../support/documents.ts";
import { scratch } from "../support/team.ts";

function fileOf(name: string, content: string | Uint8Array): string {
  const file = join(scratch(), name);
  writeFileSync(file, content);
  return file;
}

const ASKED = "Why, and how?";
test.each([
  ["a.csv", `task,words\n"${ASKED}",1200\n`],
  ["a.csv", `\ufeffTasks for May\r\n\r\n Task ;WORDS;\r\n\r\n${ASKED};1.200;\r\n;;\r\n`],
  ["a.CSV", `sep=|\ntask|words\n${ASKED}|1,200 words\ntask|words\n`],
  ["a.tsv", `\ttask\twords\n0\t${ASKED}\t1200.0\n`],
  ["a.jsonl", `\n{"Task": "${ASKED}", "words": 1200, "style": null}\r\n\n`],
  ["a.csv", `\`\`\`csv\ntask,words\n"${ASKED}",1.2E+03\n\`\`\`\n`],
  ["a.jsonl", `\`\`\`\n{"task": "\\u001b[32m${ASKED}\\u001b[0m\\u0000", "words": 1200}\n\`\`\``],
  ["a.json", `[{"task": "${ASKED}",\n "words": "1200"}]`],
])("%s as %j gives the same task", async (name, content) => {
  const { rows } = await readTasks(fileOf(name, content));
  expect(rows.map(({ row: _, ...rest }) => rest)).toEqual([
    { task: ASKED, options: { words: 1200 }, fault: undefined },
  ]);
});

test("a comma never cuts a task short: alone in its row it is text, and beside other columns a fault", async () => {
  expect((await readTasks(fileOf("a.csv", `task\n${ASKED}\n"Quoted, too"\n`))).rows.map(({ task }) => task)).toEqual([
    ASKED,
    "Quoted, too",
  ]);
  expect((await readTasks(fileOf("a.csv", `words,task\n100,${ASKED}\n`))).rows).toMatchObject([
    { row: 2, fault: expect.stringContaining("double quotes") },
  ]);
});

test.each([
  ["a.csv", "topic\nBridges\n", /no row names a "task" column/],
  ["a.csv", "task\n", /has no task/],
  ["a.csv", 'task\n"Open\nMore\n', /row 2 opens a quotation mark/],
  ["a.jsonl", "", /has no task/],
  ["a.ods", "x", /must end in/],
  ["a.csv", `task\n${"x\n".repeat(10_001)}`, /over 10,000 tasks/],
])("%s is refused when it has %#", (name, content, message) =>
  expect(readTasks(fileOf(name, content))).rejects.toThrow(message),
);

test.each([
  [`task,audience\nBridges,\n${ASKED},\n`, /more cells than the header/],
  ["task,words\nBridges,100\nTotal:,100\n", /row of totals/],
  ["task\nBridges\n-----\n", /has no words/],
])("the last row of %j is no task", async (content, fault) => {
  expect((await readTasks(fileOf("a.csv", content))).rows).toMatchObject([
    { task: "Bridges", fault: undefined },
    { row: 3, fault: expect.stringMatching(fault) },
  ]);
});

test("a workbook's tasks come from its one visible sheet that has them, by Excel's row numbers", async () => {
  const plan: SheetSpec = {
    name: "Plan",
    rows: [["Tasks"], [], ["Task", "Words", "Owner"], [ASKED, [1200, 1], "Ann"], ["Bridges", "#REF!"]],
    merged: ["A1:C1"],
  };
  const old: SheetSpec = { name: "Old", rows: [["task"], ["Tunnels"]] };
  const book = makeXlsx([{ name: "Notes", rows: [["Read me"]] }, { ...old, state: "hidden" }, plan], ["#,##0.00"]);
  expect(await readTasks(fileOf("a.xlsx", book))).toMatchObject({
    rows: [
      { row: 4, task: ASKED, options: { words: 1200 }, fault: undefined },
      { row: 5, fault: expect.stringContaining("#REF!") },
    ],
    ignored: ["Owner"],
  });
  await expect(readTasks(fileOf("a.xlsx", makeXlsx([old, plan])))).rejects.toThrow(/Old and Plan both/);
});

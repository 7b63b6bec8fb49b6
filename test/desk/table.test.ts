import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { filterRows, NO_FILTER, sortRows } from "../../app/desk/pages/table/arranging.ts";
import { table } from "../../app/jobs/questions.ts";
import { typedValue } from "../../src/text/typed-values.ts";
import { CHROMIUM } from "../render/browser.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { ANSWERING, CAP, cellReader, LAW, matcher } from "../support/questions.ts";
import { button, deskWith, fileOf, held, inChromium, MODEL, PHONE, runIn, shows, soon } from "./support.ts";

const [ALDER, BIRCH] = CONTRACTS;
const agreement = (supplier, cap) => ({
  name: `${supplier.toLowerCase()}.md`,
  text: ALDER.text.replace("Alder", supplier).replace("250,000", cap),
});
const planner = (input) => (input.amendment ? matcher(input) : { columns: [CAP, LAW] });
const isAbout = (party, { sources }) => Object.values(sources).join().includes(party);

async function collect(desk, files) {
  const { id } = await (await desk.ask("/collections", "POST", { name: "Contracts" })).json();
  for (const { name, text } of files) await desk.ask(`/collections/${id}?name=${name}`, "PUT", text);
  return id;
}

const rowsIn = (page) =>
  page
    .locator(".grid tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
const expectRows = (page) => expect.poll(() => rowsIn(page), soon);
const expectNames = (page) => expect.poll(async () => (await rowsIn(page)).map(([name]) => name), soon);
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

test("a column sorts by its type, with the cells that have no value last either way", () => {
  function sorted(type, texts, isDescending = false) {
    const cellOf = (text) => ({ text, state: text ? "answered" : "not_stated", ...typedValue(text, type) });
    const rows = texts.map((text) => ({ key: text, name: text, cells: [cellOf(text)] }));
    return sortRows(rows, [{ type }], { at: 0, isDescending }).map(({ name }) => name);
  }
  expect(sorted("duration", ["1 year", "", "90 days", "2 months"])).toEqual(["2 months", "90 days", "1 year", ""]);
  expect(sorted("date", ["", "1 March 2027", "9 April 2026", "Rolling"], true)).toEqual([
    "1 March 2027",
    "9 April 2026",
    "Rolling",
    "",
  ]);
  expect(sorted("amount", ["£1 million", "Unlimited", "£90,000"])).toEqual(["£90,000", "£1 million", "Unlimited"]);
  const row = { name: "a.md", cells: [{ text: "Zürich, £250,000", state: "answered" }] };
  expect(filterRows([row], { ...NO_FILTER, words: "zurich 250000" })).toEqual([row]);
});

test("a working table is sent whole once, and then only its rows that have changed", async () => {
  const birch = held(cellReader);
  const desk = await deskWith({
    ...ANSWERING,
    researcher: (input) => (isAbout("Birch", input) ? birch.reply : cellReader)(input),
  });
  const collection = await collect(desk, [ALDER, BIRCH]);
  const { id } = await (await desk.ask("/tables", "POST", { collection, columns: [CAP] })).json();
  const grid = async (since = "") => (await desk.ask(`/tables/${id}/grid?since=${since}`)).json();
  await expect
    .poll(async () => (await grid()).rows.map(({ cells }) => cells[0].state), soon)
    .toEqual(["answered", "pending"]);
  expect(await grid((await grid()).mark)).toMatchObject({ isPartial: true, rows: [] });
  birch.release();
  await expect.poll(async () => (await grid()).state, soon).toBe("approved");

  const correct = async (run, row, text) =>
    (await (await desk.ask(`/tables/${run}/corrections`, "POST", { row: row.key, at: 0, text })).json()).id;
  const { rows } = await grid();
  const second = await correct(id, rows[0], "£1");
  const { mark } = await (await desk.ask(`/tables/${second}/grid`)).json();
  const third = await correct(second, rows[0], "£2");
  const news = await (await desk.ask(`/tables/${third}/grid?since=${mark}`)).json();
  expect(news).toMatchObject({ isPartial: true, rows: [{ name: "alder.md", cells: [{ text: "£2" }] }] });
  expect((await desk.ask("/tables", "POST", { collection, columns: "/columns.csv" })).status).toBe(400);
});

describe.skipIf(!CHROMIUM)("a table at the desk", () => {
  const open = inChromium();

  test("has its columns proposed and edited, fills as it works, and is stopped and resumed", async () => {
    const elm = held(cellReader);
    const researcher = (input) => (isAbout("Elm", input) ? elm.reply : cellReader)(input);
    const desk = await deskWith({ ...ANSWERING, planner, researcher });
    await collect(desk, [...CONTRACTS, agreement("Elm", "90,000")]);
    const page = await open(desk, "table");
    await page.getByLabel("What do you want to know").fill("The cap and the law of each contract");
    await button(page, "Propose columns").click();
    await shows(page, "A trial on 3 documents");
    await shows(page, /Reading 5 documents will take about [\d,]+ tokens/);

    await button(page, "Remove Law").click();
    await button(page, "Add a column").click();
    await page.keyboard.type("cap");
    await button(page, "Make the table").click();
    await shows(page.getByRole("alert"), "is there twice");
    await page.getByLabel("Name").last().fill("Supplier");
    await page.reload();
    await button(page, "Make the table").click();
    await shows(page, "3 of 5 rows read");
    await expect.poll(async () => (await rowsIn(page))[3], soon).toEqual(["elm.md", "…Not read yet", "…Not read yet"]);

    await button(page, "Stop").dblclick();
    await shows(page, "It stopped before it was done");
    elm.release();
    await button(page, "Resume").click();
    await shows(page, "4 rows · every cell checked");
    await expectRows(page).toEqual([
      ["alder.md", "£250,000", "Alder Ltd"],
      ["birch.md", "£400,000", "Birch Ltd"],
      ["cedar.md amended by scan_0042.md", "£750,000", "Cedar Ltd"],
      ["elm.md", "£90,000", "Elm Ltd"],
    ]);
  });

  test("is sorted, corrected by keyboard, given a column and a document, and handed on with the correction", async () => {
    const desk = await deskWith(ANSWERING);
    await collect(desk, [ALDER, BIRCH, agreement("Elm", "90,000")]);
    const page = await open(desk, "table");
    const columns = { name: "columns.csv", text: "name,type,question\nCap,amount,What is the liability cap?\n" };
    await page.getByLabel("Take them from a file").setInputFiles(fileOf(columns));
    await button(page, "Make the table").click();
    await shows(page, "every cell checked");
    const first = runIn(page);

    await button(page, "Cap").click();
    await expectNames(page).toEqual(["elm.md", "alder.md", "birch.md"]);
    await press(page, "ArrowDown", "ArrowDown", "Enter");
    const panel = page.getByRole("complementary");
    await shows(panel.locator("mark"), "capped at £250,000");
    await button(panel, "Correct").focus();
    await press(page, "Enter");
    await page.keyboard.type("£999,000");
    await press(page, "Enter");
    await shows(panel, "The model's answer: £250,000");
    await expectNames(page).toEqual(["elm.md", "birch.md", "alder.md"]);
    await press(page, "Escape");
    expect(await focused(page)).toBe("✕£999,000 Yours · failed");
    expect(runIn(page)).not.toBe(first);

    await button(page, "Add a column").click();
    await page.keyboard.type("Supplier");
    await press(page, "Enter");
    await shows(page, "Birch Ltd");
    await button(page, "Add documents").click();
    await page.getByLabel("Choose files").setInputFiles(fileOf(agreement("Fir", "5,000")));
    await button(page, "Add to the table").click();
    await shows(page, "4 rows · 1 cell to look at");
    await page.getByLabel("Kind of cell to show").selectOption("Corrected by you (1)");
    await expectRows(page).toEqual([["alder.md", "✕£999,000 Yours · failed", "Alder Ltd"]]);
    await button(page, "Show all").click();
    await page.getByLabel("Find in the table").fill("fir");
    await expectNames(page).toEqual(["fir.md"]);

    await button(page, "Hand on…").click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "CSV").click()]);
    expect(await readFile(await download.path(), "utf8")).toMatch(
      /alder.md,"£999,000 .+\r\n.*birch.*\r\n.*elm.*\r\n.*fir/,
    );
    await button(page, "Versions").click();
    for (const change of ["Added documents (shown)", "Added Supplier", "Corrected alder.md, Cap"])
      await shows(panel, change);
    await panel.getByRole("link", { name: "First version" }).click();
    await shows(page, "This is an earlier version");
  });

  test("draws only the rows in view, tells its states apart, and fits a phone", async () => {
    const researcher = (input) => {
      const reply = cellReader(input);
      if (isAbout("Birch", input)) reply.answers[0].answer = "£1";
      return reply;
    };
    const desk = await deskWith({ ...ANSWERING, researcher });
    const broken = Array.from({ length: 200 }, (_, at) => ({
      name: `scan ${at}.docx`,
      bytes: Buffer.from(`no ${at}`),
    }));
    const { run_id } = await table(desk.services, {
      columns: [CAP, LAW],
      sources: [ALDER, BIRCH, ...broken],
      model: MODEL,
    });
    const page = await open(desk, `runs/${run_id}`, PHONE);
    await expect
      .poll(async () => (await rowsIn(page)).slice(0, 3), soon)
      .toEqual([
        ["alder.md", "£250,000", "∅Not stated"],
        ["birch.md", "✕Failed the check", "∅Not stated"],
        ["scan 0.docx", "▨Unreadable", "▨Unreadable"],
      ]);
    await button(page, "£250,000").tap();
    await shows(page.getByRole("complementary"), "Supported");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await button(page, "Close the evidence").tap();
    await press(page, "Control+End", "Home");
    expect(await focused(page)).toBe("scan 199.docx");
    await expect.poll(async () => (await rowsIn(page)).at(-2)[0], soon).toBe("scan 198.docx");
    expect((await rowsIn(page)).length).toBeLessThan(30);
  });

  test("says at once that it needs a capable model", async () => {
    const page = await open(await deskWith({}, { model: "none" }), "table");
    await shows(page, "A table needs a capable model");
    expect(await button(page, "Propose columns").count()).toBe(0);
  });
});

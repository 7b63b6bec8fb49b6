import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fileStem } from "../../app/desk/updates/file-names.ts";
import { table } from "../../app/jobs/questions.ts";
import { ModelError } from "../../src/errors.ts";
import { isOwnOutput } from "../../src/sources/own-outputs.ts";
import { CHROMIUM } from "../render/browser.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { unpack } from "../support/forms.ts";
import { ANSWERING, CAP } from "../support/questions.ts";
import { fact, reported, reporter } from "../support/reporting.ts";
import { scratch } from "../support/team.ts";
import { resolved, sentencesIn } from "../support/tracked.ts";
import { button, deskWith, inChromium, MODEL, PHONE, runIn, select, shows, soon } from "./support.ts";
import {
  collectionOf,
  downloadBy,
  FLOOD,
  finished,
  handOn,
  salesTeam,
  upload,
  writtenFrom,
} from "./updates-support.ts";

const VANS = { "a.md": `${fact("Ash", 12)}\n\n${fact("Elm", 30)}`, "b.md": fact("Oak", 7) };
const TASK = "Report on the vans.";

const get = async (desk, path) => (await desk.ask(path)).json();
const updating = (page) => page.getByRole("region", { name: "Bring up to date" });
const movedIn = (page) => page.getByRole("list", { name: "What moved" }).getByRole("listitem");

describe.skipIf(!CHROMIUM)("bringing up to date, and handing on", () => {
  const open = inChromium();

  test("October's report is handed on with its table and chart, and then made again for November", async () => {
    const desk = await deskWith(salesTeam());
    const names = ["finance.eml", "sales.xlsx", "west.eml"].map((name) => `october/${name}`);
    const files = Object.fromEntries(names.map((name) => [name, readFileSync(`examples/sales/${name}`)]));
    const october = await writtenFrom(desk, await collectionOf(desk, "Sales", files), "October's sales by region");
    const page = await open(desk, `runs/${october}`);
    await shows(page, "“Sales” is unchanged.");

    const word = await handOn(page, "Word");
    expect(word.name).toBe("Sales report - October.docx");
    expect(Object.keys(unpack(word.buffer))).toContainEqual(expect.stringContaining("charts/chart"));
    expect(await isOwnOutput(desk.services.store, word.buffer)).toBe(true);
    const pdf = await handOn(page, "PDF");
    expect(`${pdf.buffer.subarray(0, 4)}`).toBe("%PDF");
    expect((await handOn(page, "Excel")).name).toBe("Sales report - October.xlsx");
    expect(`${(await handOn(page, "CSV")).buffer}`).toContain("West,93085");

    await button(page, "Bring up to date…").click();
    await button(page, "Bring up to date").click();
    await shows(page.getByRole("alert"), "Nothing has changed");
    await page.getByLabel("Add or replace files").setInputFiles("examples/sales/november/sales.xlsx");
    await shows(updating(page), "“Sales” has changed");
    expect(await updating(page).locator("dl").innerText()).toMatch(/^Changed\s+october\/sales.xlsx$/);
    expect(await page.getByRole("alert").count()).toBe(0);
    await page.getByLabel("Should anything else move?").fill("for November");
    await page.keyboard.press("Enter");

    await button(page, "Show all 6").click();
    expect(await movedIn(page).nth(2).innerText()).toMatch(/North, Sales · from sales.xlsx\s+£69,465.50\s*103,722.50/);
    expect(await movedIn(page).last().innerText()).toContain("Removed");
    await page.getByRole("img", { name: "North: £103,722.50" }).waitFor();
    await shows(page, "“Sales” is unchanged.");
    const tracked = await downloadBy(page, "Download as tracked changes");
    expect(tracked.name).toBe("Sales report - November (tracked changes).docx");
    expect(await sentencesIn(resolved(tracked.buffer, "reject"))).toEqual(
      expect.arrayContaining(["£69,465.50", FLOOD]),
    );
    expect(await sentencesIn(resolved(tracked.buffer, "accept"))).toContain("£103,722.50");
    const parts = unpack(tracked.buffer);
    expect(Object.keys(parts).filter((path) => path.includes("charts/chart"))).toHaveLength(1);
    expect(parts["word/footnotes.xml"]).toMatch(/2026-10-01.*2026-12-01/);

    const phone = await open(desk, `runs/${runIn(page)}`, PHONE);
    await movedIn(phone).first().waitFor();
    const { x, width } = await phone.getByRole("img", { name: "Bar chart" }).boundingBox();
    expect(x + width, "the whole chart is in sight").toBeLessThan(360);
    expect(await phone.evaluate("document.documentElement.scrollWidth")).toBe(360);
  });

  test("it asks which of two like collections is meant, names each file that differs, and then remembers", async () => {
    const desk = await deskWith(reporter());
    const [depots] = [await collectionOf(desk, "Depots", VANS), await collectionOf(desk, "A copy", VANS)];
    const page = await open(desk, `runs/${await writtenFrom(desk, depots, TASK)}`, PHONE);
    await button(page, "Bring up to date…").waitFor();
    const { sources } = (await get(desk, "/collections")).find(({ id }) => id === depots);
    await desk.ask(`/collections/${depots}/${sources[1].id}`, "DELETE");
    await upload(desk, depots, "a.md", `${fact("Ash", 12)}\n\n${fact("Elm", 31)}`);
    await upload(desk, depots, "c.md", fact("Fir", 2));
    await page.reload();
    await page.getByLabel("Which collection has its sources?").selectOption({ label: "Depots" });
    expect(await updating(page).locator("dl").innerText()).toMatch(/^New\s+c.md\s+Changed\s+a.md\s+Gone\s+b.md$/);
    await button(page, "Bring up to date").click();
    await shows(page, "“Depots” is unchanged.");
    expect(await page.locator(".text .sentence").allInnerTexts()).toEqual([reported("Ash", 12), reported("Elm", 31)]);
    await expect.poll(() => movedIn(page).count(), soon).toBe(2);
  });

  test("a text from the command line is made again from its paths, though one of them has gone", async () => {
    const desk = await deskWith(reporter());
    const folder = scratch();
    for (const [name, text] of Object.entries(VANS)) writeFileSync(join(folder, name), text);
    const first = await desk.written({ task: TASK, sources: Object.keys(VANS).map((name) => join(folder, name)) });
    rmSync(join(folder, "b.md"));
    const page = await open(desk, `runs/${first}`);
    await shows(page, "The files have changed");
    expect(await updating(page).locator("dl").innerText()).toMatch(/^Gone\s+b.md$/);
    await button(page, "Bring up to date").click();
    await shows(movedIn(page), reported("Oak", 7));
    expect(await page.locator("body").innerText()).not.toContain(folder);

    rmSync(folder, { recursive: true });
    const refusal = await (await desk.ask(`/runs/${runIn(page)}/refresh`, "POST", {})).text();
    expect(refusal).toMatch(/^[^/]*a\.md.*Put it back/);
  });

  test("with the model down, Hand on says that typing is unchecked, and gives the last checked version", async () => {
    const script = reporter();
    let isDown = false;
    const judge = (input) => (isDown ? Promise.reject(new ModelError("It is down.")) : script.judge(input));
    const desk = await deskWith({ ...script, judge });
    const sources = [{ name: "a.md", text: VANS["a.md"] }];
    const page = await open(desk, `runs/${await desk.written({ task: "How many vans: Ash/Elm?", sources })}`, PHONE);
    isDown = true;
    expect((await handOn(page, "Word, without citations")).name).toBe(
      "How many vans - Ash-Elm (without citations).docx",
    );
    await select(page, reported("Elm", 30), { after: true });
    await page.keyboard.type(` ${reported("Ash", 12)}`);
    await button(page, "Hand on…").click();
    await button(page, "Markdown").click();
    expect(await button(page, "Excel").count()).toBe(0);
    await shows(page.locator(".menu"), "Your newest edits couldn't be checked");
    const { buffer } = await downloadBy(page, "Download the last checked version");
    expect(`${buffer}`.match(/depot Ash/g)).toHaveLength(1);
  });
});

test("a table is brought up to date from its collection, and lists the cells that moved", async () => {
  const desk = await deskWith(ANSWERING);
  const files = Object.fromEntries(CONTRACTS.slice(0, 3).map(({ name, text }) => [name, text]));
  const collection = await collectionOf(desk, "Contracts", files);
  const sources = Object.entries(files).map(([name, text]) => ({ name, bytes: Buffer.from(text) }));
  const { run_id: first } = await table(desk.services, { columns: [CAP], sources, model: MODEL });
  await upload(desk, collection, CONTRACTS[3].name, CONTRACTS[3].text);
  expect(await get(desk, `/runs/${first}/freshness`)).toMatchObject({
    own: collection,
    collections: [{ added: ["scan_0042.md"], changed: [], gone: [] }],
  });
  const second = await finished(desk, await desk.ask(`/runs/${first}/refresh`, "POST", { collection }));
  expect(await get(desk, `/runs/${second}/moved`)).toMatchObject({
    earlier: first,
    changes: [{ place: "cedar.md, Cap", before: "£100,000", after: "£750,000" }],
    tracked: null,
  });
});

test("a run is matched with a collection of an earlier release, and not with one that differed from the start", async () => {
  const desk = await deskWith(reporter());
  await collectionOf(desk, "Last year", { ...VANS, "a.md": fact("Ash", 3) });
  const depots = await collectionOf(desk, "Depots", VANS);
  const run = await writtenFrom(desk, depots, TASK);
  // An earlier release's readers gave each file another key.
  const folder = join(desk.services.settings().home, "collections", depots);
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".source.json"))) {
    const described = JSON.parse(readFileSync(join(folder, name), "utf8"));
    writeFileSync(join(folder, name), JSON.stringify({ ...described, key: `0${described.key}` }));
  }
  await upload(desk, depots, "b.md", fact("Oak", 8));
  expect(await get(desk, `/runs/${run}/freshness`)).toMatchObject({
    own: depots,
    collections: [{ added: [], changed: ["b.md"], gone: [] }, { mayBeOwn: false }],
  });
});

test("a file's name ends at a whole word, and holds nothing that a file system refuses", () => {
  expect(["../a\\b?", `${"Long words ".repeat(10)}end`, "???"].map(fileStem)).toEqual([
    "-a-b",
    "Long words ".repeat(6).trim(),
    "Text",
  ]);
});

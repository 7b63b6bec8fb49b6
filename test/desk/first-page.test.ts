import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { unpack } from "../support/forms.ts";
import { changes, rulings, untitled } from "../support/replies.ts";
import { button, deskWith, fileOf, held, inChromium, PHONE, runIn, shows, soon } from "./support.ts";

const MINUTES = join(import.meta.dirname, "../fixtures/minutes");
const note = (name, text = `This is the note ${name}.`) => fileOf({ name, text });

async function collectionsAt(desk) {
  const all = await (await desk.ask("/collections")).json();
  return Object.fromEntries(all.map(({ name, sources }) => [name, sources.map((source) => source.name)]));
}

test("a collection from before there were templates still opens", async () => {
  const desk = await deskWith();
  const folder = join(desk.services.settings().home, "collections", "0123456789abcdef");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "collection.json"), '{"format":1,"name":"Old"}');
  expect(await (await desk.ask("/collections")).json()).toMatchObject([{ name: "Old", patterns: {} }]);
});

describe.skipIf(!CHROMIUM)("the first page", () => {
  const open = inChromium();

  test("no job starts while files arrive, on any page, and a reload names those that did not", async () => {
    const desk = await deskWith();
    const page = await open(desk);
    const [slow, never] = [held((route) => route.continue()), held(() => {})];
    await page.route(/name=b\.md/, slow.reply);
    await page.route(/name=d\.md/, never.reply);
    await page.getByLabel("Add files").setInputFiles([note("a.md"), note("b.md")]);
    await button(page, "Remove a.md").waitFor();
    expect(await button(page, "Write").isDisabled()).toBe(true);
    await page.getByRole("link", { name: "History" }).click();
    await page.goBack();
    await shows(page, "You can start once all files are in.");
    slow.release();
    await expect.poll(() => button(page, "Write").isEnabled(), soon).toBe(true);

    await page.getByLabel("Add files").setInputFiles([note("c.md"), note("d.md"), note("e.md")]);
    await shows(page, "Reading d.md (2 of 3)");
    const asked = page.waitForEvent("dialog");
    await page.reload();
    expect((await asked).type()).toBe("beforeunload");
    await shows(page.getByRole("alert"), "Add these again: d.md, e.md");
    await page.unroute(/name=d\.md/);
    await page.getByLabel("Add files").setInputFiles([note("d.md"), note("e.md")]);
    await page.getByRole("alert").waitFor({ state: "detached" });
  });

  test("a new collection never touches an old one, a second click removes nothing, and faults stay with their collection", async () => {
    const desk = await deskWith();
    const page = await open(desk, "write", { viewport: { width: 1280, height: 600 } });
    const names = [..."abcdef"].map((letter) => `${letter}.md`);
    await page.getByLabel("Add files").setInputFiles([...names.map((name) => note(name)), note("old.ppt")]);
    const alert = page.getByRole("alert");
    await shows(alert, "save it as .pptx");
    const box = await alert.boundingBox();
    expect(box.y + box.height).toBeLessThanOrEqual(601);

    await button(page, "New").click();
    await page.getByLabel("Name of the collection").fill("my SOURCES");
    await button(page, "Create").click();
    await shows(alert, "There is already a collection named");
    await page.getByLabel("Name of the collection").fill("");
    await page.getByLabel("Add files").setInputFiles([note("a.md", "Other words."), note("z.md")]);
    await button(page, "Remove z.md").waitFor();
    expect(await alert.count()).toBe(0);
    expect(await collectionsAt(desk)).toEqual({ "My sources": names, "My sources 2": ["a.md", "z.md"] });

    await button(page, "Remove a.md").hover();
    for (let clicks = 0; clicks < 2; clicks++) {
      const listed = clicks === 0 && page.waitForResponse(/\/collections$/);
      await page.mouse.down();
      await page.mouse.up();
      await listed;
    }
    await button(page, "Removed a.md").waitFor();
    await button(page, "Remove z.md").waitFor();
    expect((await collectionsAt(desk))["My sources 2"]).toEqual(["z.md"]);
    await page.getByLabel("Add files").setInputFiles(note("a.md"));
    await button(page, "Remove a.md").waitFor();
  });

  test("on a phone it leads with the jobs, finds earlier work, and gives advice on keys that works", async () => {
    const desk = await deskWith({}, { model: "none" });
    const id = await desk.written();
    const page = await open(desk, "", PHONE);
    const jobs = page.getByRole("navigation", { name: "What do you want to do?" }).getByRole("link");
    await jobs.first().waitFor();
    expect(await jobs.evaluateAll((links) => links.map(({ hash }) => hash))).toEqual(
      ["write", "check", "table", "fill", "update"].map((place) => `#/${place}`),
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.getByText("For whoever starts the desk").click();
    await shows(page, "start the desk again without --model");
    await jobs.last().click();
    await page.getByRole("link", { name: TASK }).click();
    expect(runIn(page)).toBe(id);
  });

  test("minutes are written into the collection's template in the style of its example, and neither is a source", async () => {
    const headings = ["## 2. Discussion", "## 3. Decisions", "## 4. Actions", "## 5. Next meeting"];
    const minutes = untitled("# Minutes of Meeting", "## 1. Purpose", "To review the bridge. [p1s1]", ...headings);
    const writer = ({ draft }) => (draft ? changes() : minutes);
    const judge = rulings(({ sentence, cites }) => {
      if (!minutes.includes(sentence)) return "unsupported";
      return cites ? "supported" : "no_claim";
    });
    const desk = await deskWith({ writer, judge });
    const page = await open(desk);
    const [template, example] = ["template.docx", "minutes-november.docx"].map((name) => join(MINUTES, name));
    await page.getByLabel("Add a Word template").setInputFiles(fileOf(BRIDGE));
    await shows(page.getByRole("alert"), "The template bridge.md");
    await page.getByLabel("Add files").setInputFiles(example);
    await button(page, "Remove minutes-november.docx").waitFor();
    await page.getByLabel("Add a style example").setInputFiles(example);
    await button(page, "Remove the style example").waitFor();
    await page.getByLabel("Add a Word template").setInputFiles(template);
    await button(page, "Remove the Word template").waitFor();
    await page.getByLabel("Add files").setInputFiles(template);
    await shows(page.getByRole("alert"), "it is this collection's template");
    await page.getByLabel("Add files").setInputFiles(fileOf(BRIDGE));
    await button(page, "Remove bridge.md").waitFor();
    expect(await collectionsAt(desk)).toEqual({ "My sources": ["bridge.md"] });

    await page.reload();
    await page.getByLabel("Request").fill("Write the minutes.");
    await button(page, "Write").click();
    await button(page, "Hand on…").waitFor();
    const writersInput = () => desk.calls.find(({ role }) => role === "writer").input;
    expect(writersInput()).toMatchObject({
      template: expect.any(String),
      example: expect.stringContaining("November"),
    });
    const saved = await desk.ask(`/runs/${runIn(page)}/file?format=docx&citations=none`);
    const [own, given] = [unpack(Buffer.from(await saved.arrayBuffer())), unpack(readFileSync(template))];
    expect(own["word/document.xml"]).toContain("To review the bridge.");
    expect(own["word/footer1.xml"]).toEqual(given["word/footer1.xml"]);

    desk.calls.length = 0;
    await page.getByRole("link", { name: "Start" }).click();
    await page.getByLabel("Write into template.docx").uncheck();
    await button(page, "Remove the style example").click();
    await page.getByLabel("Add a style example").waitFor({ state: "attached" });
    await button(page, "Write").click();
    await button(page, "Hand on…").waitFor();
    expect([writersInput().template, writersInput().example]).toEqual([undefined, undefined]);
  });
});

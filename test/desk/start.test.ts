import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { column, makePdf } from "../support/documents.ts";
import { portOfThisProcess } from "../support/ports.ts";
import { drafted, HONEST, paragraph, reworded } from "../support/replies.ts";
import { overlapReranker, scratch } from "../support/team.ts";
import { button, deskWith, fileOf, held, inChromium, runIn, sentenceIn, shows, soon } from "./support.ts";

describe.skipIf(!CHROMIUM)("starting and watching at the desk", () => {
  const open = inChromium();

  async function withBridge(desk, place = "write") {
    const page = await open(desk, place);
    await page.getByLabel("Add files").setInputFiles(fileOf(BRIDGE));
    await button(page, "Remove bridge.md").waitFor();
    return page;
  }
  async function start(page) {
    await page.getByLabel("Request").fill(TASK);
    await button(page, "Write").click();
  }

  test("a folder goes into a named collection that is kept, and its sources can be opened, searched and removed", async () => {
    const folder = join(scratch(), "papers");
    mkdirSync(folder);
    const pdf = await makePdf(column(["The ferry left at noon."]), "corrupt", column(["It came back at six."]));
    const files = { "bridge.md": BRIDGE.text, "ferry.pdf": pdf, "secrets.txt": "key=1", ".env": "A=1", "old.ppt": "x" };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const desk = await deskWith({}, { port: await portOfThisProcess() });
    const page = await open(desk);
    await shows(page, "compatible:scripted works on this");
    await page.getByLabel("Name of the collection").fill("Harbour");
    await page.getByLabel("Add a folder").setInputFiles(folder);
    for (const words of [
      "looks like a file of keys",
      "save it as .pptx",
      "papers/ferry.pdf · 3 pages",
      /Warning: .*page 2/,
      "papers/bridge.md",
    ])
      await shows(page, words);

    await desk.close();
    await desk.reopen();
    await page.goto(desk.address());
    expect(await page.getByRole("combobox", { name: "Collection" }).innerText()).toBe("Harbour");
    await button(page, "The Harbour Bridge").click();
    await shows(page.getByRole("dialog"), FACTS.p3s2);
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    await page.getByLabel("Search the sources").fill("painters litres");
    await page.getByLabel("Search the sources").press("Enter");
    await button(page, /bridge.md, Upkeep/).click();
    expect(await page.getByRole("dialog").locator("mark").innerText()).toContain(FACTS.p3s1);
    await page.reload();

    await button(page, "Remove papers/bridge.md").click();
    await button(page, "The Harbour Bridge").waitFor({ state: "detached" });
    const names = async () => (await (await desk.ask("/collections")).json())[0].sources.map(({ name }) => name);
    await expect.poll(names, soon).toEqual(["papers/ferry.pdf"]);
    expect(await desk.services.database.query("SELECT key FROM texts WHERE text LIKE '%litres%'")).toEqual([]);
  });

  test("a dropped file is added", async () => {
    const page = await open(await deskWith());
    const dataTransfer = await page.evaluateHandle(({ name, text }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    }, BRIDGE);
    await page.getByText("Drop files").dispatchEvent("drop", { dataTransfer });
    expect(await button(page, "Remove bridge.md").innerText()).toBe("Remove");
  });

  test("keyless, an empty desk offers the examples, says what that means, and shows a download", async () => {
    const download = held(() => overlapReranker);
    const reranker = async ({ onProgress }) => {
      onProgress({ model: "the reranker", stage: "download", done: 20e6, total: 80e6 });
      return download.reply();
    };
    const page = await open(
      await deskWith(
        {},
        { model: undefined },
        { models: { reranker, chat: async () => Promise.reject(new ModelError("No hub.")) } },
      ),
    );
    await shows(page, "Your files and texts stay on this machine");
    await button(page, "Try it with the example sources").click();
    await button(page, "Remove launch.md").waitFor();
    await button(page, "Write").click();
    await shows(page, "Downloading the reranker: 20 of 80 MB");
    download.release();
    await button(page, "Hand on…").waitFor();
    expect(await page.getByRole("textbox", { name: "The text" }).innerText()).toContain("Voyager");
  });

  test("the outline comes first and then the draft, and a stop, a reload and a restart lose nothing", async () => {
    const [researcher, judge] = [held(HONEST.researcher), held(HONEST.judge)];
    const desk = await deskWith(
      { researcher: researcher.reply, judge: judge.reply },
      { port: await portOfThisProcess() },
    );
    const page = await withBridge(desk);
    await page.getByLabel("Audience").fill("engineers");
    // Only a long text is planned from so short a source. Each of its two sections has a writer.
    await page.getByLabel("Length in words").fill("5000");
    await start(page);
    await shows(page.getByRole("list", { name: "Outline" }), "What does the bridge carry?");
    await shows(page, /110 tokens · \d/);
    const stop = await button(page, "Stop").boundingBox();
    await button(page, "Stop").click();
    await button(page, "Resume").waitFor();
    await page.mouse.click(stop.x + stop.width / 2, stop.y + stop.height / 2);
    expect(await button(page, "Resume").isEnabled()).toBe(true);
    researcher.release();
    await page.reload();
    await button(page, "Resume").click();
    expect(await sentenceIn(page, REWORDED.p2s1).getAttribute("class")).toContain("unchecked");

    const id = runIn(page);
    await desk.close();
    await shows(page, "server doesn't answer");
    judge.release();
    await desk.reopen();
    await page.goto(`${desk.address()}#/runs/${id}`);
    await button(page, "Resume").click();
    await shows(page, "Approved");
    const first = desk.calls.filter(({ role }) => role === "planner" || role === "writer");
    expect(first.map(({ role, input }) => [role, input.audience])).toEqual([
      ["planner", "engineers"],
      ["writer", "engineers"],
      ["writer", "engineers"],
    ]);
  });

  test("the draft is shown as unchecked before the editor replies, and the check as a count", async () => {
    const [editor, reviewer] = [held(HONEST.editor), held(HONEST.reviewer)];
    const writer = () => drafted(paragraph(...Object.keys(REWORDED).map(reworded)));
    const page = await withBridge(await deskWith({ writer, editor: editor.reply, reviewer: reviewer.reply }));
    await start(page);
    const [warning, progress] = [page.getByText("Unchecked draft"), page.getByLabel("Progress")];
    await warning.waitFor();
    await expect
      .poll(() => page.locator(".sentence.unchecked").allInnerTexts(), soon)
      .toEqual(expect.arrayContaining(Object.values(REWORDED)));
    expect(await button(page, "Hand on…").count()).toBe(0);

    editor.release();
    await shows(progress, "6 of 6 checked");
    expect(await progress.getByRole("listitem").allInnerTexts()).not.toContain("");
    for (const text of Object.values(REWORDED)) expect(await progress.innerText()).not.toContain(text);
    reviewer.release();
    await button(page, "Hand on…").waitFor();
    expect(await warning.count()).toBe(0);
  });

  test("the outline can be edited and approved, and then the draft", async () => {
    const writer = () => drafted("## Opening", reworded("p1s1"), "## Traffic", reworded("p2s1"));
    const desk = await deskWith({ writer });
    const page = await withBridge(desk);
    await page.getByLabel("Let me approve").check();
    await start(page);
    await page
      .getByRole("textbox", { name: "The outline" })
      .fill("## Opening\nWhen it opened.\n\n## Traffic\nWhat it carries.");
    await button(page, "Approve and write").click();
    await button(page, "Approve the draft").click();
    const headings = page.getByRole("textbox", { name: "The text" }).locator("h2");
    await headings.first().waitFor();
    expect(await headings.allInnerTexts()).toEqual(["Opening", "Traffic"]);
  });

  test("a run that fails says why, and a refused request keeps what was typed", async () => {
    const page = await withBridge(await deskWith({ writer: () => Promise.reject(new Error("The credit is spent.")) }));
    await page.getByLabel("Language").fill("no such tongue");
    await start(page);
    await shows(page.getByRole("alert"), "language");
    await page.reload();
    await page.getByLabel("Language").fill("");
    expect(await page.getByLabel("Request").inputValue()).toBe(TASK);
    await button(page, "Write").click();
    await shows(page.getByRole("alert"), "The credit is spent.");
    expect(await page.getByRole("alert").innerText()).not.toContain("copydesk");
    await expect.poll(() => button(page, "Resume").count(), soon).toBe(1);
  });

  test("a pasted or uploaded text is checked, and a button steps through what fails", async () => {
    const page = await withBridge(await deskWith(), "check");
    await page.getByLabel("Text to check").fill([INVENTION, FACTS.p1s1, "It cost 9 million pounds."].join("\n\n"));
    await button(page, "Check").click();
    for (const words of ["wizards", "9 million", "wizards"]) {
      await button(page, "Next failed (2)").click();
      await expect.poll(() => page.locator(".sentence.chosen").innerText(), soon).toContain(words);
    }
    await page.getByRole("link", { name: "Start" }).click();
    await page.getByRole("link", { name: "Check a text" }).click();
    await page.getByLabel("Check a file").setInputFiles(fileOf({ name: "memo.txt", text: FACTS.p2s1 }));
    await shows(page, "Approved");
  });

  test("the history has runs from the command line, and finds, reopens and deletes them", async () => {
    const desk = await deskWith();
    const [kept] = [await desk.written({ task: "The bridge for tourists" }), await desk.written()];
    const page = await open(desk, "history");
    await page.getByRole("link", { name: "tourists" }).waitFor();
    await page.getByLabel("Search the history").fill("BRIEFING lanes");
    await page.getByRole("link", { name: "tourists" }).waitFor({ state: "detached" });
    await page.getByRole("link", { name: TASK }).click();
    await sentenceIn(page, REWORDED.p2s1).waitFor();
    await page.getByRole("link", { name: "History" }).click();
    await button(page, `Delete ${TASK}`).click();
    await page.getByRole("link", { name: TASK }).waitFor({ state: "detached" });
    expect(await desk.services.store.runIds()).toEqual([kept]);
  });
});

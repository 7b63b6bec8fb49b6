import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { ABSENCE, FINDS_AN_ABSENCE } from "../support/absence.ts";
import { FACTS, INVENTION, REWORDED } from "../support/bridge.ts";
import { portOfThisProcess } from "../support/ports.ts";
import { changes, drafted, HONEST, idOf, instead, reworded, table } from "../support/replies.ts";
import { openingWith } from "./editing.ts";
import { button, held, inChromium, runIn, saved, select, sentenceIn, shows, soon, withoutPause } from "./support.ts";

describe.skipIf(!CHROMIUM)("editing at the desk", () => {
  const opened = openingWith(inChromium());
  const editorText = (page) => page.getByRole("textbox", { name: "The text" }).innerText();
  async function append(page, words) {
    await select(page, REWORDED.p2s2, { after: true });
    await page.keyboard.insertText(words);
  }

  test("a new sentence shows as unchecked, is checked at the pause, and alone goes to the judge", async () => {
    const { page, desk, texts } = await opened();
    await withoutPause(page, async () => {
      await append(page, ` ${REWORDED.p3s2}`);
      await expect.poll(() => page.locator(".sentence.unchecked").allInnerTexts(), soon).toEqual([REWORDED.p3s2]);
    });
    await saved(desk, page);
    expect(await sentenceIn(page, REWORDED.p3s2).getAttribute("class")).toContain("supported");
    await shows(page.locator(".source mark"), FACTS.p3s2);
    const all = await texts();
    const judged = desk.calls
      .filter(({ role }) => role === "judge")
      .flatMap(({ input }) => input.sentences.map((each) => each.sentence));
    expect(judged.filter((text) => all.includes(text))).toEqual([REWORDED.p3s2]);
  });

  test("a failed edit stays, says why, shows the source, and offers a fix to dismiss or accept", async () => {
    const { page, desk, resultOf } = await opened({ fixer: () => ({ sentence: REWORDED.p2s1 }) });
    await withoutPause(page, async () => {
      await select(page, "Each day");
      await page.keyboard.press("Control+b");
      await select(page, "160,000");
      await page.keyboard.type("190,000");
      await shows(page.locator(".ruling"), "You have changed it");
    });
    await button(page, "Next failed (1)").click();
    await shows(page.locator(".ruling"), "So it reads.");
    await shows(page.locator(".source mark"), FACTS.p2s1);
    expect(await page.locator(".flag").getAttribute("data-text")).toMatch(/Unsupported|Contradicted/);
    await button(page, "Suggest a fix").click();
    await button(page, "Dismiss").click();
    await button(page, "Suggest a fix").waitFor();
    expect(await editorText(page)).toContain("190,000");
    expect(await desk.services.store.runIds()).toHaveLength(2);
    await button(page, "Suggest a fix").click();
    await button(page, "Accept").click();
    await saved(desk, page);
    expect(await resultOf()).toMatchObject({
      status: "approved",
      final_output: expect.stringContaining("**Each day** 160,000"),
    });
  });

  test("an absence stays confirmed through an edit, and a person can type one", async () => {
    const { page, desk, resultOf } = await opened(FINDS_AN_ABSENCE);
    await select(page, REWORDED.p2s1, { after: true });
    await page.keyboard.insertText(` ${ABSENCE}`);
    await saved(desk, page);
    expect(await page.locator(".sentence.not_stated").allInnerTexts()).toEqual([ABSENCE, ABSENCE]);
    expect((await resultOf()).status).toBe("approved");
  });

  test("a list takes a new item, and a cell new words", async () => {
    const writer = () => drafted(`1. ${reworded("p1s1")}`, table(["Daily use"], [reworded("p2s1")]));
    const { page, desk, resultOf } = await opened({ writer });
    await select(page, REWORDED.p1s1, { after: true });
    await page.keyboard.press("Enter");
    await page.keyboard.insertText(REWORDED.p1s3);
    await select(page, REWORDED.p2s1);
    await page.keyboard.insertText(REWORDED.p2s2);
    await saved(desk, page);
    expect(await page.locator(".ProseMirror ol > li").count()).toBe(2);
    const { final_output, status } = await resultOf();
    for (const words of [`2. ${REWORDED.p1s3}`, `| ${REWORDED.p2s2}`]) expect(final_output).toContain(words);
    expect([status, await page.locator(".sentence.unchecked").count()]).toEqual(["approved", 0]);
  });

  test("what is typed during a check is neither lost nor moved", async () => {
    let judge = HONEST.judge;
    const { page, desk, texts } = await opened({ judge: (input) => judge(input) });
    const slow = held(HONEST.judge);
    judge = slow.reply;
    await append(page, ` ${REWORDED.p3s2}`);
    await shows(page, "Checking your edits");
    await page.keyboard.type(` ${INVENTION.slice(0, 20)}`);
    slow.release();
    await page.locator(".sentence.supported", { hasText: REWORDED.p3s2 }).waitFor();
    await page.keyboard.type(INVENTION.slice(20));
    await saved(desk, page);
    expect((await texts()).slice(-2)).toEqual([REWORDED.p3s2, INVENTION]);
  });

  test("typing outlives a server that is down, and a reload", async () => {
    const { page, desk, first, texts } = await opened({}, { port: await portOfThisProcess() });
    await sentenceIn(page, REWORDED.p2s2).waitFor();
    await desk.close();
    await append(page, ` ${INVENTION}`);
    await shows(page.getByRole("alert"), "kept in this browser");
    await desk.reopen();
    await page.goto(`${desk.address()}#/runs/${first}`);
    await button(page, "Next failed (1)").waitFor();
    await saved(desk, page);
    expect((await texts()).at(-1)).toBe(INVENTION);
  });

  test("two tabs each keep their own words, and are told of the other's", async () => {
    const { page, desk, first, texts } = await opened();
    const other = await page.context().newPage();
    await other.goto(`${desk.origin}/#/runs/${first}`);
    await append(other, ` ${INVENTION}`);
    await saved(desk, other);
    await page.bringToFront();
    await append(page, ` ${REWORDED.p3s2}`);
    await saved(desk, page);
    for (const tab of [page, other]) await shows(tab, "Both versions are kept");
    expect([(await texts()).at(-1), (await texts(runIn(other))).at(-1)]).toEqual([REWORDED.p3s2, INVENTION]);
    expect(await editorText(other)).not.toContain(REWORDED.p3s2);
  });

  const deleting =
    (...texts) =>
    ({ draft }) =>
      changes(...texts.map((text) => instead(idOf(draft, text))));

  test("a change is shown as a diff, and any version can be gone back to", async () => {
    const { page, first, texts } = await opened({ reviser: deleting(REWORDED.p1s3) });
    await page.getByLabel("Ask for a change").fill("Shorter");
    await button(page, "Change the text").click();
    expect(await page.getByRole("article", { name: "Changes" }).locator("del").innerText()).toContain(REWORDED.p1s3);
    await page.getByRole("link", { name: "Open this version" }).click();
    await sentenceIn(page, REWORDED.p2s2).waitFor();
    expect(await editorText(page)).not.toContain(REWORDED.p1s3);
    await button(page, /Versions/).click();
    await page.getByRole("link", { name: "First version" }).click();
    await button(page, "Go back to this one").click();
    await expect.poll(() => runIn(page), soon).not.toBe(first);
    await button(page, /Versions\s*3/).waitFor();
    expect(await texts()).toEqual(await texts(first));
  });

  test("a change to a selection can touch a person's own words in it, and nothing outside it", async () => {
    const { page, desk, texts } = await opened({ reviser: deleting(REWORDED.p1s3, INVENTION) });
    await append(page, ` ${INVENTION}`);
    await saved(desk, page);
    await select(page, "secret committee");
    await page.getByLabel("Ask for a change").fill("Drop this");
    await button(page, "Change the selection").click();
    await page.getByRole("link", { name: "Open this version" }).click();
    await page.waitForURL(/\/runs\/[^/]+$/);
    expect((await texts()).slice(1)).toEqual([REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1, REWORDED.p2s2]);
  });
});

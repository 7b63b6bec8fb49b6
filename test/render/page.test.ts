import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { drafted, HONEST, paragraph, sentence } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";
import { CHROMIUM, QUIET } from "./browser.ts";

describe.skipIf(!CHROMIUM)("the evidence page, in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  });
  afterAll(() => browser.close());

  async function open(device = {}, job = {}, script = {}, run = write) {
    const out = join(scratch(), "page.html");
    const usual = run === write && { task: TASK, sources: [BRIDGE], model: "compatible:scripted" };
    await run(setUp({ ...HONEST, ...script }).services, { ...usual, out, ...job });
    const page = await browser.newPage(device);
    onTestFinished(() => page.close());
    const url = pathToFileURL(out).href;
    const noise = [];
    page.on("request", (request) => request.url() !== url && noise.push(request.url()));
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    await page.goto(url);
    return { page, noise, marked: () => page.locator("#panel mark").allInnerTexts() };
  }

  test("choosing a sentence shows its quotation in its passage, with no request and no error", async () => {
    const { page, noise, marked } = await open();
    expect(await marked()).toEqual([]);
    await page.getByRole("button", { name: REWORDED.p2s1 }).click();
    expect(await marked()).toEqual([FACTS.p2s1]);
    const panel = await page.locator("#panel").innerText();
    for (const words of [FACTS.p2s2, "Supported", "So it reads.", "chat model", "bridge.md", "Traffic, line 9"])
      expect(panel).toContain(words);
    expect(noise).toEqual([]);
  });

  test("Tab, Enter, the arrows and Escape work it", async () => {
    const { page, marked } = await open();
    for (const key of ["Tab", "Enter", "ArrowDown", "ArrowRight", "ArrowUp"]) await page.keyboard.press(key);
    expect(await marked()).toEqual([FACTS.p1s1]);
    expect(await page.getByRole("button", { expanded: true }).innerText()).toContain(REWORDED.p1s1);
    await page.keyboard.press("Escape");
    expect(await marked()).toEqual([]);
    expect(await page.locator(":focus").innerText()).toContain(REWORDED.p1s1);
  });

  test("on a phone a tap opens a sheet below the sentence, and nothing scrolls sideways", async () => {
    const { page } = await open({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
    const sentence = page.getByRole("button", { name: REWORDED.p2s2 });
    await sentence.tap();
    const [sheet, chosen] = [await page.locator("#panel").boundingBox(), await sentence.boundingBox()];
    expect(Math.round(sheet.y + sheet.height)).toBe(640);
    expect(chosen.y + chosen.height).toBeLessThan(sheet.y);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  });

  const LONG = {
    name: "bridge.md",
    text: BRIDGE.text.replace(FACTS.p2s1, `${"The tolls are paid at a booth. ".repeat(35)}${FACTS.p2s1}`),
  };
  const quoting = { sources: [LONG], model: "none", task: "How many vehicles does the bridge carry a day?" };

  test.each([
    [1366, 625],
    [360, 640],
  ])("at %i by %i the verdict, the file and the marked words are all in view", async (width, height) => {
    const { page } = await open({ viewport: { width, height } }, quoting);
    await page.getByRole("button", { name: "160,000" }).click();
    const top = (await page.locator("#panel").boundingBox()).y;
    for (const part of ["#panel", "#panel .badge", "#panel cite", "#panel mark"]) {
      const box = await page.locator(part).first().boundingBox();
      expect([part, box.y >= top, box.y + box.height <= height + 1]).toEqual([part, true, true]);
    }
  });

  test("a click between two lines chooses the sentence, and the arrows work after a click on a button", async () => {
    const { page, marked } = await open({ viewport: { width: 360, height: 900 } });
    const words = page.getByRole("button", { name: REWORDED.p1s1 });
    const [first, second] = await words.evaluate((each) => [...each.getClientRects()].map((line) => line.toJSON()));
    await page.mouse.click(first.left + 20, (first.bottom + second.top) / 2);
    expect(await marked()).toEqual([FACTS.p1s1]);
    expect(await page.locator("#position").textContent()).toBe("Sentence 1 of 4");
    await page.getByLabel("Next sentence").click();
    await page.keyboard.press("ArrowDown");
    expect(await marked()).toEqual([FACTS.p2s1]);
  });

  test("a passage is shown once for all its quotations, and the title is no sentence", async () => {
    const writer = () => drafted(paragraph(sentence(REWORDED.p1s1, "p1s1", "p1s3")));
    const { page, marked } = await open({}, {}, { writer });
    expect(await page.locator(".overview .eyebrow").textContent()).toBe("1 sentence · 1 source");
    await page.getByRole("button", { name: REWORDED.p1s1 }).click();
    expect(await marked()).toEqual([FACTS.p1s1, FACTS.p1s3]);
    expect(await page.locator("#panel blockquote").allInnerTexts()).toEqual([
      `${FACTS.p1s1} ${FACTS.p1s2} ${FACTS.p1s3}`,
    ]);
  });

  test("a button steps through the failed sentences of a check, and round again", async () => {
    const text = [INVENTION, FACTS.p1s1, "It cost 9 million pounds."].join("\n\n");
    const { page } = await open({}, { text, sources: [BRIDGE], model: "none" }, {}, check);
    for (const words of ["wizards", "9 million", "wizards"]) {
      await page.getByRole("button", { name: "Next failed (2)" }).click();
      expect(await page.getByRole("button", { expanded: true }).innerText()).toContain(words);
    }
  });

  test("with no script a citation leads to its evidence, and in print the evidence is there", async () => {
    const still = await open({ javaScriptEnabled: false });
    await still.page.locator("article sup a").first().click();
    expect(await still.page.locator(":target mark").innerText()).toBe(FACTS.p1s1);

    const { page } = await open();
    const quotation = page.locator("#evidence mark", { hasText: FACTS.p1s1 });
    expect(await quotation.isVisible()).toBe(false);
    await page.emulateMedia({ media: "print" });
    await expect.poll(() => quotation.isVisible(), { timeout: 30_000 }).toBe(true);
  });

  test("a script in a source, its name or the task stays text", async () => {
    const script = "</title><script>console.log(1)</script><img src=x onerror=console.log(2)>";
    const source = { name: `"><b>bridge.txt`, text: `The Harbour Bridge sign reads ${script} in red paint.` };
    const job = { task: `Harbour Bridge sign ${script}`, sources: [source], model: "none" };
    const { page, noise, marked } = await open({}, job);
    await page.getByRole("button", { name: "red paint" }).click();
    expect(await marked()).toEqual([source.text]);
    expect(await page.locator("h1").innerText()).toContain(script);
    expect(await page.locator("#panel cite").innerText()).toBe(source.name);
    expect([await page.locator("script").count(), await page.locator("img").count(), noise]).toEqual([1, 0, []]);
  });
});

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";
import { CHROMIUM, QUIET } from "./browser.ts";

describe.skipIf(!CHROMIUM)("the evidence page, in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  });
  afterAll(() => browser.close());

  async function open(device = {}, job = {}) {
    const out = join(scratch(), "page.html");
    await write(setUp(HONEST).services, { task: TASK, sources: [BRIDGE], model: "compatible:scripted", out, ...job });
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

  test("with no script a citation leads to its evidence, and in print the evidence is there", async () => {
    const still = await open({ javaScriptEnabled: false });
    await still.page.locator("article sup a").first().click();
    expect(await still.page.locator(":target mark").innerText()).toBe(FACTS.p1s1);

    const { page } = await open();
    const quotation = page.locator("#evidence mark", { hasText: FACTS.p1s1 });
    expect(await quotation.isVisible()).toBe(false);
    await page.emulateMedia({ media: "print" });
    expect(await quotation.isVisible()).toBe(true);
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

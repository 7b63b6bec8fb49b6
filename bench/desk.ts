// How the desk feels: typing in a long text, a cited page of a long PDF, and what an edit costs.
import { readFile } from "node:fs/promises";
import { chromium, type Page } from "playwright-core";
import { serveDesk } from "../app/desk/server.ts";
import { write } from "../app/jobs/write.ts";
import { createServices } from "../src/services.ts";
import { countWords } from "../src/text/words.ts";
import { CHROMIUM, QUIET } from "../test/render/browser.ts";
import { measureEdits, TASK } from "./edits.ts";
import { percentile } from "./percentile.ts";
import { startStandIn } from "./stand-in.ts";

const JUDGE_MS = 500;
/** Before the first click. */
const READING_MS = 2000;
const EDITS = 9;
const TYPED = "And here a person types a whole new sentence of their own, one key at a time";

/** From each key's event to the end of the frame that shows it. */
const TIMER = `window.times = []; addEventListener("keydown", ({ timeStamp }) =>
  requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp))), true)`;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function showPage(page: Page, sentence: number): Promise<number> {
  const words = page.locator(".text .sentence").nth(sentence);
  await words.scrollIntoViewIfNeeded();
  return timed(async () => {
    await words.click();
    await page.waitForFunction(`document.querySelector(".pdf-page:not([data-seen])")?.toggleAttribute("data-seen")`);
  });
}

async function measureInBrowser(pdf: string, task: string): Promise<void> {
  const model = await startStandIn(0);
  const services = createServices({ ...process.env, COPYDESK_COMPATIBLE_URL: model.url });
  const desk = await serveDesk(services, { port: 0 });
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  try {
    const sources = [{ name: "report.pdf", bytes: await readFile(pdf) }];
    const { run_id, sentences } = await write(services, { task, sources, words: 2800, model: "compatible:stand-in" });
    console.log(`${countWords(sentences.map(({ text }) => text).join(" "))} words in ${sentences.length} sentences`);
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, bypassCSP: true });
    await page.goto(`${desk.address}#/runs/${run_id}`);
    await page.waitForTimeout(READING_MS);
    const pages: number[] = [];
    for (const sentence of [1, 20, 40, 60, 80]) pages.push(await showPage(page, sentence));
    console.log(
      `a cited page: ${percentile(0, pages.slice(0, 1))} ms for the first, then at most ${percentile(1, pages.slice(1))} ms`,
    );

    model.delay = JUDGE_MS;
    await page.evaluate(TIMER);
    for (let edit = 0; edit < EDITS; edit++) {
      await page.keyboard.type(edit === 0 ? TYPED : " more", { delay: 60 });
      await page.waitForEvent("requestfinished", (each) => each.url().endsWith("/typed"));
      await page.getByText("Saved", { exact: true }).waitFor();
    }
    const keys: number[] = await page.evaluate("times");
    console.log(
      `a key is shown after: ${percentile(0.5, keys)} ms at the median, ${percentile(0.95, keys)} ms at the 95th percentile`,
    );
  } finally {
    await browser.close();
    await desk.close();
    await services.close();
    model.close();
  }
}

export async function run([pdf = "", task = TASK]: string[]): Promise<void> {
  await measureInBrowser(pdf, task);
  // Chromium has gone by now, and takes none of the server's time.
  await measureEdits(pdf, task);
}

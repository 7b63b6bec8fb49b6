// A large table at the desk: what polling it costs while it fills, how it scrolls and sorts, and what a correction costs.
import { chromium, type Page } from "playwright-core";
import { serveDesk } from "../app/desk/server.ts";
import { table } from "../app/jobs/questions.ts";
import { createServices, type Services } from "../src/services.ts";
import { CHROMIUM, QUIET } from "../test/render/browser.ts";
import { startStandIn } from "./stand-in.ts";

const TERMS = ["fee", "deposit", "cap", "penalty", "rebate", "bonus", "levy", "premium"];
const COLUMNS = [...TERMS, "fee in the first year", "cap for each claim"].map((name) => ({ name, type: "amount" }));
const FRAMES = 300;
const CORRECTIONS = 10;

const contract = (number: number): { name: string; text: string } => ({
  name: `contract-${number}.md`,
  text: `# Supply Agreement\n\n${TERMS.map((term, at) => `The ${term} is £${1000 + ((number * 7919) % 9973) + at}.`)
    .filter((_, at) => at !== number % TERMS.length)
    .join("\n\n")}\n`,
});

function spread(values: readonly number[], unit: string): string {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): string => (sorted[Math.floor(share * (sorted.length - 1))] ?? 0).toFixed(1);
  return `${at(0.5)} ${unit} at the median, ${at(0.95)} at the 95th percentile, ${at(1)} at most`;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started);
}

/** The time of each frame, while the grid scrolls by so many pixels in each. */
const frameTimes = (page: Page, pixels: number): Promise<number[]> =>
  page.evaluate(`(async () => {
    const grid = document.querySelector(".grid");
    const times = [];
    grid.scrollTop = 0;
    let last = await new Promise(requestAnimationFrame);
    while (times.length < ${FRAMES}) {
      grid.scrollTop += ${pixels};
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  })()`);

/** From each click or key to the end of the frame that shows it. */
const TIMER = `window.times = []; for (const type of ["keydown", "click"]) addEventListener(type, ({ timeStamp }) =>
  requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp))), true)`;

async function responseTimes(page: Page, steps: () => Promise<unknown>): Promise<string> {
  await page.evaluate("times.length = 0");
  await steps();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))");
  return spread(await page.evaluate("times"), "ms");
}

async function storedBytes({ database }: Services): Promise<number> {
  const sql =
    "SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
  return (await database.query<{ bytes: number }>(sql))[0]?.bytes ?? 0;
}

/** Watches the table fill. The run shares the server's thread, so a poll also waits for that. */
async function measurePolls(page: Page, address: string, work: Promise<unknown>): Promise<void> {
  await page.goto(address);
  await work;
  await page.getByText("every cell checked").waitFor();
  const polls: { size: number; ms: number }[] = await page.evaluate(`performance.getEntriesByType("resource")
    .filter(({ name }) => name.includes("/grid?")).map((each) => ({ size: each.encodedBodySize, ms: each.duration }))`);
  const sizes = polls.map(({ size }) => size / 1000);
  const times = polls.map(({ ms }) => ms);
  console.log(`${polls.length} polls while it fills: ${spread(sizes, "KB")}; ${spread(times, "ms")}`);
}

async function measureGrid(page: Page): Promise<void> {
  const opening = await timed(() => page.reload().then(() => page.locator(".grid td").first().waitFor()));
  console.log(`the finished table opens in ${opening} ms`);
  for (const pixels of [40, 340])
    console.log(`a frame, scrolling ${pixels} px in each: ${spread(await frameTimes(page, pixels), "ms")}`);
  await page.evaluate(TIMER);
  const sorting = await responseTimes(page, async () => {
    for (const name of TERMS) await page.getByRole("button", { name, exact: true }).click();
  });
  console.log(`sorting: ${sorting}`);
  const moving = await responseTimes(page, async () => {
    for (let step = 0; step < 60; step++) await page.keyboard.press("ArrowDown", { delay: 30 });
  });
  console.log(`an arrow key: ${moving}`);
  const find = page.getByLabel("Find in the table");
  console.log(
    `a key in the filter: ${await responseTimes(page, () => find.pressSequentially("contract-1", { delay: 100 }))}`,
  );
}

async function measureCorrections(page: Page, services: Services): Promise<void> {
  const costs: { ms: number; kilobytes: number }[] = [];
  await page.reload();
  for (let number = 0; number <= CORRECTIONS; number++) {
    const cell = page.locator(`.grid tr[aria-rowindex="${number + 2}"] td`).first();
    await cell.click();
    await page.getByRole("button", { name: "Correct", exact: true }).click();
    await page.keyboard.type(`£${number + 1}`);
    const before = await storedBytes(services);
    const corrected = cell.getByText("Yours");
    const ms = await timed(() => page.keyboard.press("Enter").then(() => corrected.waitFor()));
    costs.push({ ms, kilobytes: ((await storedBytes(services)) - before) / 1000 });
  }
  const [first, ...later] = costs;
  const times = later.map(({ ms }) => ms);
  const sizes = later.map(({ kilobytes }) => kilobytes);
  console.log(
    `the first correction, with a model that answers at once: ${first?.ms} ms, ${first?.kilobytes} KB stored`,
  );
  console.log(`each later one: ${spread(times, "ms")}; ${spread(sizes, "KB")}`);
}

export async function run([rows = "2000"]: string[]): Promise<void> {
  const model = await startStandIn(0);
  const services = createServices({ ...process.env, COPYDESK_COMPATIBLE_URL: model.url });
  const desk = await serveDesk(services, { port: 0 });
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, bypassCSP: true });
    page.setDefaultTimeout(60_000);
    await page.addInitScript("performance.setResourceTimingBufferSize(100000)");
    const sources = Array.from({ length: Number(rows) }, (_, number) => contract(number));
    const options = {
      columns: COLUMNS,
      sources,
      model: "compatible:stand-in",
      run: "grid",
      tokenBudget: 1_000_000_000,
    };
    let work: Promise<unknown> = Promise.resolve();
    await new Promise<void>((begun, failed) => {
      work = table(services, { ...options, onEvent: ({ type }) => (type === "started" ? begun() : undefined) }).catch(
        failed,
      );
    });
    console.log(`${rows} rows by ${COLUMNS.length} columns`);
    await measurePolls(page, `${desk.address}#/runs/grid`, work);
    await measureGrid(page);
    await measureCorrections(page, services);
  } finally {
    await browser.close();
    await desk.close();
    await services.close();
    model.close();
  }
}

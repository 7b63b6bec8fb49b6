import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { serveDesk } from "../../app/desk/server.ts";
import { write } from "../../app/jobs/write.ts";
import { CHROMIUM, QUIET } from "../render/browser.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

export const MODEL = "compatible:scripted";
/** For `expect.poll`, which would give up after a second. */
export const soon = { timeout: 30_000 };
const HOUR_MS = 3_600_000;
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** The real server, with a scripted model. `reviser` answers the writer's later turns. */
export async function deskWith({ reviser, ...script } = {}, options = {}, setting = {}) {
  const first = script.writer ?? HONEST.writer;
  const writer = (input) => (input.draft && reviser ? reviser(input) : first(input));
  const { services, calls } = setUp({ ...HONEST, ...script, writer }, setting);
  let server = await serveDesk(services, { port: 0, model: MODEL, ...options });
  onTestFinished(() => server.close());
  const { origin, port } = new URL(server.address);
  const token = () => new URL(server.address).searchParams.get("token");
  return {
    services,
    calls,
    origin,
    port,
    address: () => server.address,
    token,
    ask: (path, method = "GET", body = undefined) =>
      fetch(`${origin}/api${path}`, {
        method,
        headers: { authorization: `Bearer ${token()}` },
        body: typeof body === "string" ? body : JSON.stringify(body),
      }),
    /** As the command line would. */
    written: async (more = {}) =>
      (await write(services, { task: TASK, sources: [BRIDGE], model: MODEL, ...more })).run_id,
    close: () => server.close(),
    /** Give such a desk `portOfThisProcess()`, so that nothing takes its port while it is closed. */
    async reopen() {
      server = await serveDesk(services, { port: Number(port), model: MODEL, ...options });
    },
  };
}

/** Gives the function that opens a page. A test fails on an error in it, or on a request to an origin that it didn't name. */
export function inChromium() {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
  });
  afterAll(() => browser.close());

  return async (desk, place = "", device = {}, otherOrigins = []) => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...device });
    const noise = [];
    const origins = [desk.origin, ...otherOrigins];
    context.on("request", (request) => origins.includes(new URL(request.url()).origin) || noise.push(request.url()));
    context.on("weberror", (error) => noise.push(error.error().stack));
    // Chromium itself adds an inline style where a marked sentence is typed over, and the editor does without it.
    context.on(
      "console",
      (message) => /^(?!Applying inline style).*Content Security/.test(message.text()) && noise.push(message.text()),
    );
    context.on("dialog", (dialog) => dialog.accept());
    onTestFinished(async () => {
      await context.close();
      expect(noise).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(`${desk.address()}#/${place}`);
    return page;
  };
}

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const sentenceIn = (page, words) => page.locator(".text .sentence", { hasText: words }).first();
export const shows = (place, words) => place.getByText(words).first().waitFor();
export const fileOf = ({ name, text }) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
export const runIn = (page) => page.url().split("/runs/")[1];

/** Selects words in the editor, or with `after` puts the caret behind them. */
export async function select(page, words, { after = false } = {}) {
  const editor = page.getByRole("textbox", { name: "The text" });
  await sentenceIn(page, words).waitFor();
  await editor.focus();
  // In one step, since a redraw replaces the sentence's nodes, and puts back the selection that the editor knows.
  await editor.evaluate(
    (element, [words, after]) => {
      const sentences = [...element.querySelectorAll(".sentence")];
      const text = sentences.find(({ textContent }) => textContent.includes(words)).firstChild;
      const start = text.data.indexOf(words);
      getSelection().setBaseAndExtent(text, after ? start + words.length : start, text, start + words.length);
      document.dispatchEvent(new Event("selectionchange"));
    },
    [words, after],
  );
}

/** Stops the page's clock meanwhile, so that the editor sees no pause and sends nothing, however slow the steps are. */
export async function withoutPause(page, steps) {
  // The clock can only be stopped at a time that is still to come.
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + HOUR_MS);
  await steps();
  await page.clock.resume();
}

/** Waits until the server has all that was typed, and the page and its address show that version. */
export async function saved(desk, page) {
  // "Saved" alone proves nothing: it still stands just after a key, and is back before the address changes.
  const unsent = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("unsent ")));
  await expect.poll(unsent, soon).toEqual([]);
  await shows(page.getByRole("status"), "Saved");
  async function laterVersions() {
    const id = runIn(page);
    const versions = await (await desk.ask(`/runs/${id}/versions`)).json();
    return versions.filter(({ parent }) => parent === id);
  }
  await expect.poll(laterVersions, soon).toEqual([]);
}

/** A reply that waits until the test lets it go. */
export function held(reply) {
  let release = () => {};
  const gate = new Promise((done) => {
    release = done;
  });
  onTestFinished(() => release());
  return { release, reply: (input) => gate.then(() => reply(input)) };
}

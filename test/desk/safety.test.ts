import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { portOfThisProcess } from "../support/ports.ts";
import { copydesk, serve } from "../support/servers.ts";
import { scratch } from "../support/team.ts";
import { button, deskWith, inChromium, shows } from "./support.ts";

/** Unlike fetch, it sends any Host and any path as given. */
async function statusOf({ port }, path, headers = {}, method = "GET") {
  const sent = request({ host: "127.0.0.1", port, path, method, headers, agent: false }).end();
  const [response] = await once(sent, "response");
  sent.destroy();
  return response.statusCode;
}

async function withCollection(desk) {
  const { id } = await (await desk.ask("/collections", "POST", { name: "Papers" })).json();
  await desk.ask(`/collections/${id}?name=bridge.md`, "PUT", BRIDGE.text);
  return id;
}

test("`serve` prints its address, and ends cleanly on a signal", async () => {
  const served = copydesk(["serve", "--port", "0", "--model", "none"]);
  onTestFinished(() => served.child.kill("SIGKILL"));
  const address = `${(await once(served.child.stdout, "data"))[0]}`.trim();
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  const page = await fetch(address);
  expect(await page.text()).toContain("<title>Copydesk</title>");
  expect(page.headers.get("content-security-policy")).toContain("default-src 'none'");
  expect(page.headers.get("referrer-policy")).toBe("no-referrer");
  expect(page.headers.get("set-cookie")).toBeNull();
  const second = await copydesk(["serve", "--port", new URL(address).port]);
  expect([second.code, second.stderr]).toEqual([2, expect.stringContaining("Name another with --port")]);
  served.child.kill("SIGTERM");
  expect((await served).code).toBe(0);
});

test("a request needs this host and this origin", async () => {
  const desk = await deskWith();
  const authorization = `Bearer ${desk.token()}`;
  for (const path of ["/", "/api/runs", "/pdfjs/package.json"]) {
    expect(await statusOf(desk, path, { authorization })).toBe(200);
    for (const foreign of [{ host: `desk.example:${desk.port}` }, { origin: "http://127.0.0.1:2" }, { origin: "null" }])
      expect(await statusOf(desk, path, { authorization, ...foreign })).toBe(403);
  }
});

test("data needs the token, however its path is spelled, and the page's own files don't", async () => {
  const desk = await deskWith();
  const token = desk.token();
  for (const path of ["/api/setup", "/api/runs", "/%61pi/runs", "/pdfjs/../api/runs"]) {
    expect(await statusOf(desk, path, { authorization: `Bearer ${token}` }), path).toBe(200);
    expect(await statusOf(desk, `${path}?token=${token}`), path).toBe(200);
    for (const headers of [{}, { authorization: `Bearer ${token}x` }, { cookie: `copydesk-${desk.port}=${token}` }])
      expect(await statusOf(desk, path, headers), path).toBe(401);
  }
  expect(await statusOf(desk, "/api/examples", {}, "POST")).toBe(401);
  for (const path of ["/", "/pdfjs/package.json"]) expect(await statusOf(desk, path)).toBe(200);
});

test("the browser can name no path, no address and no model", async () => {
  const desk = await deskWith();
  const [collection, file] = [await withCollection(desk), join(scratch(), "outline.md")];
  writeFileSync(file, "## Private\n");
  for (const extra of [
    { sources: [file] },
    { outline: file },
    { out: `${file}.docx` },
    { model: `local:${file}` },
    { web: true },
  ])
    expect((await desk.ask("/runs", "POST", { task: TASK, collection, ...extra })).status).toBe(400);
  expect((await desk.ask("/runs", "POST", { task: TASK, collection: `../collections/${collection}` })).status).toBe(
    404,
  );
  expect(
    (await desk.ask(`/runs/${await desk.written({ pause: true })}/resume`, "POST", { outline: file })).status,
  ).toBe(400);
  for (const path of ["/../../package.json", "/%2e%2e/%2e%2e/package.json", "/pdfjs/..%2fhono/package.json"])
    expect([400, 404]).toContain(await statusOf(desk, path));

  const { home } = desk.services.settings();
  const added = await desk.ask(
    `/collections/${collection}?name=${encodeURIComponent("../../escape.md")}`,
    "PUT",
    "A ferry sails.",
  );
  expect([(await added.json()).name, existsSync(join(home, "escape.md"))]).toEqual(["escape.md", false]);
  expect(readdirSync(join(home, "collections"))).toEqual([collection]);
});

test("an upload past a limit is refused before it is sent whole, or by its reader", async () => {
  const desk = await deskWith();
  const path = `/collections/${await withCollection(desk)}?name=long.md`;
  const headers = { authorization: `Bearer ${desk.token()}`, "content-length": 101 * 2 ** 20 };
  expect(await statusOf(desk, `/api${path}`, headers, "PUT")).toBe(413);
  const refusal = await desk.ask(path, "PUT", "word ".repeat(1_100_000));
  expect([refusal.status, await refusal.text()]).toEqual([400, expect.stringMatching(/^long.md: too large/)]);
});

test("the page learns who gets the sources, and never a key", async () => {
  const env = {
    COPYDESK_COMPATIBLE_URL: "http://me:secret-1@127.0.0.1:2/secret-2/v1",
    COPYDESK_COMPATIBLE_KEY: "secret-3",
  };
  const desk = await deskWith({}, {}, { env });
  const id = await desk.written();
  const replies = await Promise.all(
    ["/setup", "/runs", `/runs/${id}`].map(async (path) => (await desk.ask(path)).text()),
  );
  expect(JSON.parse(replies[0])).toMatchObject({ host: "127.0.0.1:2" });
  expect(replies.join()).not.toContain("secret");
});

describe.skipIf(!CHROMIUM)("in a browser", () => {
  const open = inChromium();

  test("a server on another port gets the token neither in a cookie nor as the referrer", async () => {
    const desk = await deskWith();
    const received = [];
    const elsewhere = await serve(({ url, headers }, _, response) => {
      received.push({ url, headers });
      response.setHeader("content-type", "text/html").end("<p>Hello");
    });
    const page = await open(desk, "", {}, [elsewhere]);
    await shows(page, "What should it write?");
    expect(page.url()).not.toContain("token");
    await page.evaluate((url) => location.assign(url), elsewhere);
    await shows(page, "Hello");
    expect(received).not.toEqual([]);
    expect(JSON.stringify(received)).not.toContain(desk.token());
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.referrer]))).not.toContain(
      desk.token(),
    );
    expect(await page.context().cookies()).toEqual([]);
  });

  test("a reload and a new tab need no token in their address, and an outdated address doesn't lock them out", async () => {
    const desk = await deskWith();
    const page = await open(desk);
    await page.reload();
    await shows(page, "What should it write?");
    const tab = await page.context().newPage();
    expect((await tab.goto(`${desk.origin}/?token=outdated`)).status()).toBe(401);
    await tab.goto(desk.origin);
    await shows(tab, "What should it write?");
  });

  test("after a restart, opening the new address also lets the open tabs in again", async () => {
    const desk = await deskWith({}, { port: await portOfThisProcess() });
    await desk.written();
    const page = await open(desk);
    await shows(page, "What should it write?");
    await desk.close();
    await desk.reopen();
    const tab = await page.context().newPage();
    await tab.goto(desk.address());
    await page.getByRole("link", { name: "History" }).click();
    await button(page, `Delete ${TASK}`).waitFor();
  });

  test("a page on another port can't use the desk", async () => {
    const desk = await deskWith();
    const page = await open(desk);
    const elsewhere = await serve((_, __, response) => response.setHeader("content-type", "text/html").end("<p>Hello"));
    const context = await page
      .context()
      .browser()
      .newContext({ storageState: await page.context().storageState() });
    onTestFinished(() => context.close());
    const other = await context.newPage();
    await other.goto(elsewhere);
    const sent = { method: "POST", mode: "no-cors", credentials: "include", body: '{"name":"Theirs"}' };
    await other.evaluate(
      ([url, options]) => fetch(url, options).catch(() => {}),
      [`${desk.origin}/api/collections`, sent],
    );
    expect(await (await desk.ask("/collections")).json()).toEqual([]);
    expect(page.url()).not.toContain("token");
  });

  test("without the token it gets a refusal that says what to do", async () => {
    const desk = await deskWith();
    const page = await open(desk);
    await page.evaluate(() => localStorage.clear());
    for (const place of ["write", "history", `runs/${await desk.written()}`]) {
      await page.goto(`${desk.origin}/#/${place}`);
      await page.reload();
      await shows(page.getByRole("alert"), "Open the address that the desk showed");
    }
  });
});

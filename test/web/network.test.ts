import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { listFiles } from "../../src/models/embedded/hub.ts";
import { createModels } from "../../src/models/models.ts";
import { readSettings } from "../../src/settings.ts";
import { createFetcher } from "../../src/sources/web/fetch.ts";
import { gather } from "../../src/sources/web/gather.ts";
import { waitAfter } from "../../src/sources/web/rate.ts";
import { FACTS, TASK } from "../support/bridge.ts";
import { HONEST, planned } from "../support/replies.ts";
import { sendJson, serve, standIn } from "../support/servers.ts";
import { runTeam } from "../support/team.ts";

/** It looks public, and is only ever named to the test's own proxy. */
const OUTER = "93.184.216.34";

vi.mock("node:dns", async (original) => ({
  ...(await original()),
  lookup(name, _, done) {
    const address = { "inner.test": "127.0.0.1", "outer.test": OUTER }[name];
    done(address ? null : new Error("ENOTFOUND"), address && [{ address, family: 4 }]);
  },
}));

/** A proxy that passes everything to one loopback server, whatever it is asked for. */
async function proxyTo(origin) {
  const asked = [];
  const upstream = () => connect(Number(new URL(origin).port), "127.0.0.1");
  const server = createServer((request) => {
    asked.push(request.url);
    const socket = upstream();
    const headers = Object.entries({ ...request.headers, connection: "close" }).map(
      ([name, value]) => `${name}: ${value}\r\n`,
    );
    socket.write(`${request.method} ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    request.pipe(socket, { end: false });
    socket.pipe(request.socket);
  }).on("connect", (request, socket) => {
    asked.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .on("error", () => {})
      .pipe(upstream())
      .pipe(socket);
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.closeAllConnections();
    server.close();
  });
  return asked;
}

test("providers go through the proxy, unless they are on this machine", async () => {
  const { origin, url } = await standIn(() => "{}");
  const asked = await proxyTo(origin);
  const request = { role: "r", messages: [{ role: "user", content: "x" }], schema: {}, maxTokens: 50 };
  const env = {
    ...{
      OPENAI_API_KEY: "k",
      OPENAI_BASE_URL: "http://a.test/v1",
      ANTHROPIC_API_KEY: "k",
      ANTHROPIC_BASE_URL: "http://b.test",
    },
    ...{ OLLAMA_BASE_URL: "http://c.test", COPYDESK_COMPATIBLE_URL: url },
  };
  for (const model of ["openai:", "anthropic:", "ollama:", "compatible:m"])
    expect((await (await createModels(() => readSettings(env)).chat(model, {})).complete(request)).text).toBe("{}");
  expect(asked.map((each) => new URL(each).host)).toEqual(["a.test", "b.test", "c.test"]);
});

test("downloads go through the proxy", async () => {
  const asked = await proxyTo(await serve((_, __, response) => sendJson(response, [])));
  vi.stubEnv("HF_ENDPOINT", "http://hub.test");
  await listFiles("some/model", undefined).catch(() => {});
  expect(asked[0]).toContain("http://hub.test/api/models/some/model");
});

test("a page that a search found goes through the proxy by its checked address, and a private one not at all", async () => {
  const hosts = [];
  const origin = await serve((request, _, response) => hosts.push(request.headers.host) && response.end("hello"));
  const asked = await proxyTo(origin);
  const get = (url) => createFetcher({ allowedHosts: [] })(url, { trusted: false });
  await get("http://outer.test/a");
  await expect(get(origin.replace("127.0.0.1", "inner.test"))).rejects.toThrow("private address");
  await expect(get(origin)).rejects.toThrow("private address");
  await expect(get("http://unknown.test/")).rejects.toThrow("can't be resolved here");
  expect([asked, hosts]).toEqual([[`${OUTER}:80`], ["outer.test"]]);
});

/** SearXNG, and the site that it finds. */
async function site(paths, handle, env = {}) {
  const requests = [];
  const url = await serve((request, _, response) => {
    requests.push(request);
    if (request.url.startsWith("/search"))
      return sendJson(response, { results: paths.map((path) => ({ url: url + path })) });
    return handle(request.url, response);
  });
  const all = { COPYDESK_SEARXNG_URL: url, COPYDESK_ALLOW_HOSTS: "127.0.0.1", ...env };
  return { requests, env: all, found: () => gather(readSettings(all), [{ question: "q", keywords: "q" }], undefined) };
}

test("robots.txt is obeyed for what a search found, after a redirect too, and the user's contact is sent", async () => {
  const { found, requests } = await site(
    ["/open", "/closed/a", "/moved"],
    (path, response) =>
      path === "/moved"
        ? response.writeHead(302, { location: "/closed/b" }).end()
        : response.end(path === "/robots.txt" ? "User-agent: *\nDisallow: /closed" : "Text."),
    { COPYDESK_CONTACT: "desk@example.org" },
  );
  const { pages, warnings } = await found();
  expect([pages.length, warnings.map(({ message }) => message.includes("robots.txt forbids"))]).toEqual([
    1,
    [true, true],
  ]);
  expect(
    requests
      .map(({ url }) => url)
      .slice(1)
      .sort(),
  ).toEqual(["/moved", "/open", "/robots.txt"]);
  expect(requests[0].headers["user-agent"]).toMatch(/^Copydesk\/\S+ \(desk@example.org\)/);
});

test("a site that gives empty pages to parallel fetches is tried again, one at a time", async () => {
  let open = 0;
  const { found } = await site(["/a", "/b", "/c"], (path, response) => {
    if (path === "/robots.txt") return response.writeHead(404).end();
    const isAlone = open++ === 0;
    setTimeout(() => response.end(open-- === 1 && isAlone ? `<p>Page ${path}</p>` : "<html></html>"), 200);
  });
  const { pages, warnings } = await found();
  expect([pages.length, warnings]).toEqual([3, []]);
});

test("when the model's queries are nonsense, the task's own words are searched too", async () => {
  const url = await serve((request, _, response) => {
    if (!request.url.startsWith("/search"))
      return response.end(request.url === "/bridge" ? `<p>${FACTS.p1s1}</p>` : "");
    sendJson(response, { results: request.url.includes("Harbour") ? [{ url: `${url}/bridge` }] : [] });
  });
  const env = { COPYDESK_SEARXNG_URL: url, COPYDESK_ALLOW_HOSTS: "127.0.0.1" };
  const planner = () => planned([{ question: "string", queries: ["string"] }]);
  const { result } = await runTeam(
    { ...HONEST, planner },
    { task: TASK, sources: [], web: true },
    { maxRevisions: 0 },
    { env },
  );
  expect(result.final_output).toContain("opened in 1932");
});

test("SearXNG's failed engines are a failed search, and not an empty one", async () => {
  const url = await serve((_, __, response) =>
    sendJson(response, { results: [], unresponsive_engines: [["brave", "CAPTCHA"]] }),
  );
  const { warnings } = await gather(
    readSettings({ COPYDESK_SEARXNG_URL: url }),
    [{ question: "q", keywords: "q" }],
    undefined,
  );
  expect(warnings).toMatchObject([{ code: "search_failed", message: expect.stringContaining("brave: CAPTCHA") }]);
});

test("a Retry-After of Wikimedia's length is waited for, and not given up", async () => {
  const url = await serve((_, __, response) => response.writeHead(429, { "retry-after": "39" }).end());
  await expect(
    createFetcher({ allowedHosts: [], signal: AbortSignal.timeout(1000) })(url, { trusted: true }),
  ).rejects.toThrow(/abort/i);
});

test("the eleventh request in a minute waits for the first to be a minute old", () => {
  const ten = Array.from({ length: 10 }, (_, at) => at * 1000);
  expect([waitAfter(ten.slice(1), 10, 10_000), waitAfter(ten, 10, 10_000), waitAfter(ten, 200, 10_000)]).toEqual([
    0, 50_000, 0,
  ]);
});

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildCheck } from "../../graphs/check.ts";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import {
  after,
  changes,
  found,
  HONEST,
  idOf,
  no,
  paragraph,
  point,
  reworded,
  sentence,
  YES,
} from "../support/replies.ts";
import { sendJson, serve } from "../support/servers.ts";
import { runTeam, scratch, setUp } from "../support/team.ts";

const PAGE = `<html><head><title>The Harbour Bridge</title></head><body><p>${FACTS.p1s1}</p></body></html>`;
const SNIPPET = "The Harbour Bridge is made of snippets.";
const html = (response) => response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(PAGE);
const brief = (input, env, options) =>
  runTeam({}, { sources: [], web: true, ...input }, { model: "none" }, { env, ...options });
const evidenceIn = (result) => result.sentences.flatMap(({ evidence }) => evidence);

async function wikipedia(articles) {
  const searches = [];
  const url = await serve((request, _, response) => {
    const { searchParams } = new URL(request.url, "http://127.0.0.1");
    if (searchParams.get("list") === "search") {
      searches.push(searchParams.get("srsearch"));
      const titles = Object.keys(articles).filter((title) =>
        title.split(" ").some((word) => searches.at(-1).includes(word)),
      );
      return sendJson(response, { query: { search: titles.map((title) => ({ ns: 0, title, snippet: SNIPPET })) } });
    }
    const title = searchParams.get("titles");
    sendJson(response, { query: { pages: [{ title, lastrevid: 77, extract: articles[title] }] } });
  });
  return { env: { COPYDESK_WIKIPEDIA_URL: url }, url, searches };
}

test("a URL is read as a page or a PDF, and cited with the time it was fetched", async () => {
  const pdf = readFileSync("examples/sources/golden-record.pdf");
  const url = await serve((request, _, response) =>
    request.url === "/a" ? html(response) : response.writeHead(200, { "content-type": "application/pdf" }).end(pdf),
  );
  const input = { sources: [`${url}/a`, `${url}/b`], web: false };
  expect(evidenceIn((await brief(input)).result)).toEqual([
    {
      source: `${url}/a`,
      title: "The Harbour Bridge",
      location: expect.stringMatching(/fetched \d{4}-\d\d-\d\dT/),
      quote: FACTS.p1s1,
      span: { start: 0, end: 64 },
    },
  ]);
  expect(evidenceIn((await brief({ ...input, task: "The Golden Record" })).result)[0]).toMatchObject({
    source: `${url}/b`,
    location: expect.stringContaining("page 1"),
  });
});

test("a URL that fails is named, and the other sources are used", async () => {
  const url = await serve((_, __, response) => response.writeHead(500).end());
  const { result } = await brief({ sources: [url, BRIDGE], web: false });
  expect(result).toMatchObject({
    status: "needs_review",
    warnings: [{ code: "source_unreadable", message: `${url}: the server answered 500` }],
  });
});

test("with only local files, nothing goes to a search service", async () => {
  const { env, searches } = await wikipedia({});
  await runTeam(HONEST, {}, {}, { env });
  expect(searches).toEqual([]);
});

describe("Wikipedia", () => {
  test("is cited by permalink and section, from the article and never from the snippet", async () => {
    const { env, url } = await wikipedia({
      "Harbour Bridge": `${FACTS.p1s1}\n\n\n== Traffic ==\n${FACTS.p2s1}\n\n\n== References ==\nThe Harbour Bridge, a book.`,
    });
    const { result } = await brief({}, env);
    expect(evidenceIn(result).map(({ quote }) => quote)).toEqual([FACTS.p1s1, FACTS.p2s1]);
    expect(evidenceIn(result)[1]).toMatchObject({
      source: `${url}/w/index.php?title=Harbour_Bridge&oldid=77`,
      location: expect.stringContaining("Traffic"),
    });
  });

  test("is searched again for the planner's and the reviewer's questions, and earlier notes keep their ids", async () => {
    const toll = "The toll was abolished in 1990.";
    const { env, searches } = await wikipedia({ "road toll": toll });
    const add = ({ draft }) =>
      changes(after(idOf(draft, REWORDED.p2s2), paragraph(sentence(toll, "p4s1"), reworded("p1s1"))));
    const script = {
      ...HONEST,
      researcher: [HONEST.researcher, found([point(1, "p4")])],
      writer: [HONEST.writer, add],
      reviewer: [no({ problem: "Tolls?", missing_evidence: "When was the toll abolished?" }), YES],
    };
    const { result, path } = await runTeam(script, { web: true }, {}, { env });
    expect(path.join(" ")).toBe("router researcher writer reviewer researcher writer reviewer publisher");
    expect([result.status, result.final_output.includes(toll), searches.length]).toEqual(["approved", true, 4]);
  });

  test("finding nothing ends as insufficient evidence", async () => {
    expect((await brief({}, (await wikipedia({})).env)).result).toMatchObject({
      status: "insufficient_evidence",
      final_output: "",
    });
  });

  test("an error that arrives with status 200 is a fault, unless there are other sources", async () => {
    const env = {
      COPYDESK_WIKIPEDIA_URL: await serve((_, __, response) =>
        sendJson(response, { error: { code: "x", info: "Search is busy" } }),
      ),
    };
    await expect(brief({}, env)).rejects.toThrow("Wikipedia could not be searched: Search is busy.");
    expect((await brief({ sources: [BRIDGE] }, env)).codes).toEqual(["search_failed"]);
  });
});

describe("SearXNG", () => {
  async function searxng() {
    const fetched = [];
    const page = await serve((request, _, response) => fetched.push(request.url) && html(response));
    const url = await serve((request, _, response) =>
      request.url.includes("format=json")
        ? sendJson(response, { results: [{ url: `${page}/p`, title: "t", content: SNIPPET }] })
        : response.writeHead(400).end(),
    );
    return { page, url, fetched };
  }

  test("a result's page is fetched and cited, since its snippet lacks the fact", async () => {
    const { page, url } = await searxng();
    const { result } = await brief({}, { COPYDESK_SEARXNG_URL: url, COPYDESK_ALLOW_HOSTS: new URL(page).host });
    expect(evidenceIn(result)).toMatchObject([{ source: `${page}/p`, quote: FACTS.p1s1 }]);
  });

  test("a private result is not fetched, and its snippet doesn't stand in", async () => {
    const { url, fetched } = await searxng();
    const { result } = await brief({}, { COPYDESK_SEARXNG_URL: url });
    expect([result.status, fetched, result.warnings[0].message]).toEqual([
      "insufficient_evidence",
      [],
      expect.stringContaining("private address"),
    ]);
  });

  test("a 403 says how to switch JSON on", async () => {
    await expect(
      brief({}, { COPYDESK_SEARXNG_URL: await serve((_, __, response) => response.writeHead(403).end()) }),
    ).rejects.toThrow(/search\.formats/);
  });
});

describe("Tavily", () => {
  test("is asked for whole pages, with its key", async () => {
    const asked = [];
    const url = await serve((request, bytes, response) => {
      asked.push([
        request.method,
        request.url,
        request.headers.authorization,
        JSON.parse(bytes.toString()).include_raw_content,
      ]);
      sendJson(response, { results: [{ url: `${url}/page`, title: "t", content: SNIPPET, raw_content: BRIDGE.text }] });
    });
    const { result } = await brief({}, { TAVILY_API_KEY: "tvly-1", COPYDESK_TAVILY_URL: url });
    expect(asked).toEqual([["POST", "/search", "Bearer tvly-1", true]]);
    expect(evidenceIn(result)[0]).toMatchObject({ source: `${url}/page`, quote: FACTS.p1s1 });
  });

  test("a plan's limit is named", async () => {
    const url = await serve((_, __, response) => response.writeHead(432).end());
    await expect(brief({}, { TAVILY_API_KEY: "k", COPYDESK_TAVILY_URL: url })).rejects.toThrow(/plan's limit/);
  });
});

describe("a served graph", () => {
  function rooted() {
    const [outside, root] = [join(scratch(), "secret.md"), join(scratch(), "root")];
    mkdirSync(root);
    writeFileSync(outside, "The Harbour Bridge has a secret.");
    writeFileSync(join(root, "bridge.md"), BRIDGE.text);
    symlinkSync(outside, join(root, "link.md"));
    return { outside, root, options: { served: true, env: { COPYDESK_ROOTS: root } } };
  }
  const write = (sources, options) => runTeam({}, { task: TASK, sources }, { model: "none" }, options);

  test("reads below its roots, and follows no link out of them", async () => {
    const { outside, root, options } = rooted();
    expect((await write([root], options)).result.final_output).not.toContain("secret");
    for (const source of [outside, join(root, "link.md"), `${root}/../x`])
      await expect(write([source], options)).rejects.toThrow(/COPYDESK_ROOTS/);
  });

  test("checks no file outside them", async () => {
    const { outside, options } = rooted();
    await expect(
      buildCheck(setUp({}, options).services).invoke({ files: [outside], sources: [BRIDGE] }),
    ).rejects.toThrow(/COPYDESK_ROOTS/);
  });

  test("fetches no private address", async () => {
    const url = await serve(() => expect.unreachable("fetched"));
    await expect(write([url], rooted().options)).rejects.toThrow(/private address/);
  });
});

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import { Client } from "@langchain/langgraph-sdk";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { portOfThisProcess } from "../support/ports.ts";
import { ANSWERING, CAP } from "../support/questions.ts";
import { changes, HONEST, idOf, instead, rulings } from "../support/replies.ts";
import { AGREEABLE, editing, FIX, git, NODE, repositoryOf, TAP } from "../support/repositories.ts";
import { standIn } from "../support/servers.ts";

const STUDIO = "https://smith.langchain.com";

// One server serves all these tests, since it takes ten seconds to start.
const cwd = mkdtempSync(join(tmpdir(), "copydesk-"));
const repo = join(cwd, "repository");
const port = await portOfThisProcess();
const apiUrl = `http://127.0.0.1:${port}`;
const client = new Client({ apiUrl, apiKey: null });
/** With the headers that Studio's page sends. */
const studio = new Client({
  apiUrl,
  apiKey: null,
  defaultHeaders: { origin: STUDIO, "sec-fetch-site": "cross-site", "x-auth-scheme": "langsmith" },
});

let server = null;
let model = null;
/** The server knows one address for its model. This leads it to the stand-in of the test under way. */
const relay = createServer((socket) =>
  pipeline(socket, connect(new URL(model.url).port, "127.0.0.1"), socket, () => {}),
);

// It serves a copy of the project, so that the developer's .env and stored threads play no part.
beforeAll(async () => {
  await once(relay.listen(0, "127.0.0.1"), "listening");
  for (const path of ["app", "assets", "graphs", "nodes", "src", "langgraph.json", "package.json", "tsconfig.json"])
    cpSync(path, join(cwd, path), { recursive: true });
  symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
  server = spawn("npm", ["run", "studio", "--", "--no-browser", "--host", "127.0.0.1", "--port", String(port)], {
    cwd,
    detached: true,
    stdio: "ignore",
    env: {
      ...process.env,
      NODE_ENV: undefined,
      COPYDESK_HOME: join(cwd, ".home"),
      COPYDESK_CACHE: join(cwd, ".cache"),
      COPYDESK_COMPATIBLE_URL: `http://127.0.0.1:${relay.address().port}/v1`,
      COPYDESK_REPO: repo,
      COPYDESK_TEST: TAP,
    },
  });
  await vi.waitFor(async () => expect((await fetch(`${apiUrl}/ok`)).ok).toBe(true), { timeout: 90_000, interval: 300 });
});

afterAll(() => {
  process.kill(-server.pid, "SIGKILL");
  relay.close();
  rmSync(cwd, { recursive: true, force: true });
});

/** Unlike fetch, it sends any Host, and can ask for a WebSocket. */
async function send(method, path, headers, body = undefined) {
  const sent = request({ host: "127.0.0.1", port, method, path, headers, agent: false }).end(JSON.stringify(body));
  const [response, socket] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  (socket ?? sent).destroy();
  return response;
}

test("the dev server describes its forms, streams a run, revises or starts afresh on a thread, pauses, checks, and keeps to its roots", {
  timeout: 240_000,
}, async () => {
  const writer = ({ draft }) => (draft ? changes(instead(idOf(draft, REWORDED.p2s2))) : HONEST.writer({}));
  model = await standIn({ ...HONEST, writer, router: () => ({ route: "direct" }) });

  const [{ assistant_id }] = await client.assistants.search({ graphId: "team" });
  const schemas = await client.assistants.getSchemas(assistant_id);
  expect(Object.keys(schemas.input_schema.properties)).toEqual([
    "task",
    "sources",
    "web",
    "route",
    "words",
    "audience",
    "style",
    "language",
    "outline",
    "template",
    "like",
    "citations",
    "revise",
    "after",
  ]);
  expect(schemas.input_schema.required).toEqual(["task"]);
  expect(schemas.output_schema.properties).toHaveProperty("final_output");
  const context = schemas.context_schema ?? schemas.config_schema;
  expect(context.properties).toHaveProperty("model");
  expect(context.required ?? []).toEqual([]);
  const [coding] = await client.assistants.search({ graphId: "code" });
  const forms = await client.assistants.getSchemas(coding.assistant_id);
  const fields = Object.keys({
    ...forms.input_schema.properties,
    ...(forms.context_schema ?? forms.config_schema).properties,
  });
  expect(fields.filter((name) => ["objective", "model", "repo", "test", "coder"].includes(name))).toEqual([
    "objective",
    "model",
  ]);
  for (const field of Object.values({ ...schemas.input_schema.properties, ...context.properties }))
    expect(field.description).toBeTruthy();

  const { thread_id } = await client.threads.create();
  const options = { context: { model: "compatible:m", offline: true } };
  const chunks = [];
  const streamMode = ["custom", "values", "messages-tuple"];
  for await (const chunk of client.runs.stream(thread_id, "team", {
    context: { ...options.context, ...EVERY_ROLE },
    input: { task: TASK, sources: [BRIDGE] },
    streamMode,
  }))
    chunks.push(chunk);
  for (const event of [{ role: "planner" }, { role: "editor" }, { type: "draft" }])
    expect(chunks).toContainEqual(expect.objectContaining({ event: "custom", data: expect.objectContaining(event) }));
  expect(chunks.findLast(({ event }) => event === "values").data).toMatchObject({
    status: "approved",
    final_output: expect.stringContaining(REWORDED.p1s1),
  });

  const { run_id } = chunks.findLast(({ event }) => event === "values").data;
  const revised = await client.runs.wait(thread_id, "team", { ...options, input: { task: "Shorter", revise: true } });
  expect(revised).toMatchObject({ parent: run_id, status: "approved" });
  expect(revised.sentences.map(({ text }) => text).slice(1)).toEqual([REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1]);

  const followed = await client.runs.wait(thread_id, "team", { ...options, input: { task: "And?", after: true } });
  expect(followed).toMatchObject({ parent: revised.run_id, route: "researched" });

  const second = await client.runs.wait(thread_id, "team", { ...options, input: { task: "Say hello" } });
  expect(second).toMatchObject({ route: "direct", status: "unverified" });
  expect(second.parent).toBeUndefined();
  expect((await client.threads.getState(thread_id)).values.research_notes).toEqual([]);

  await client.runs.wait(thread_id, "team", {
    context: { ...options.context, pause: true },
    input: { task: TASK, sources: [BRIDGE] },
  });
  for (const awaiting of ["plan", "draft"]) {
    expect((await client.threads.getState(thread_id)).tasks[0].interrupts[0].value).toMatchObject({
      status: "paused",
      awaiting,
    });
    await client.runs.wait(thread_id, "team", { command: { resume: "approve" } });
  }
  expect((await client.threads.getState(thread_id)).values.status).toBe("approved");

  const checked = await client.runs.wait(null, "check", {
    ...options,
    input: { text: REWORDED.p1s1, sources: [BRIDGE] },
  });
  expect(checked).toMatchObject({ status: "approved", sentences: [{ verdict: "supported" }] });
  await expect(
    client.runs.wait(null, "team", { ...options, input: { task: TASK, sources: [resolve("examples/sources")] } }),
  ).rejects.toThrow(/COPYDESK_ROOTS/);
});

test("Studio lists all its graphs, and runs each", { timeout: 240_000 }, async () => {
  const topic = "When was the Harbour Bridge opened?";
  const german = "Nach acht Jahren Bauzeit wurde die Harbour Bridge 1932 eröffnet.";
  const faithful = rulings(({ original, translation }) =>
    original === REWORDED.p1s1 && translation === german ? "supported" : "unsupported",
  );
  const roles = {
    ...HONEST,
    judge: (input) => (input.sentences[0].original ? faithful : HONEST.judge)(input),
    translator: ({ sentences }) => ({ translations: sentences.map(({ id }) => ({ id, text: german })) }),
    ideator: () => ({ topics: [{ topic, ids: ["p1s1"] }] }),
  };
  model = await standIn(roles);
  cpSync(repositoryOf(NODE), repo, { recursive: true });
  const run = (graph, input) =>
    studio.runs.wait(null, graph, { input, context: { model: "compatible:m", offline: true } });

  const graphs = (await studio.assistants.search()).map(({ graph_id }) => graph_id);
  expect(graphs.sort()).toEqual(["check", "code", "fill", "ideas", "table", "team", "translate"]);
  expect(await run("team", { task: TASK, sources: [BRIDGE] })).toMatchObject({ status: "approved" });
  expect(await run("check", { text: REWORDED.p1s1, sources: [BRIDGE] })).toMatchObject({ status: "approved" });
  expect(await run("translate", { text: REWORDED.p1s1, language: "de" })).toMatchObject({
    status: "approved",
    final_output: expect.stringContaining(german),
  });
  expect(await run("ideas", { sources: [BRIDGE], count: 1 })).toMatchObject({ ideas: [{ topic }] });

  Object.assign(roles, ANSWERING);
  const made = await run("table", { columns: [CAP], sources: CONTRACTS.slice(0, 1) });
  expect(made.rows).toMatchObject([{ cells: [{ text: "£250,000" }] }]);
  Object.assign(roles, HONEST);

  // The coding team has a planner and a reviewer of its own.
  Object.assign(roles, AGREEABLE, { coder: () => editing(FIX) });
  const changed = await run("code", { objective: "Fix add" });
  expect(changed.status).toBe("approved");
  expect(git(repo, "show", `${changed.branch}:${FIX.file}`)).toContain(FIX.new);
});

test("the dev server serves Studio and programs, and no other web page", { timeout: 240_000 }, async () => {
  model = await standIn(HONEST);
  const { thread_id } = await client.threads.create();
  const thread = `/threads/${thread_id}`;
  const json = { "content-type": "application/json" };
  const run = {
    assistant_id: "team",
    input: { task: TASK, sources: [BRIDGE] },
    context: { model: "compatible:m", offline: true },
  };
  const statusOf = async (...given) => (await send(...given)).statusCode;
  const openSocket = (headers) =>
    statusOf("GET", `${thread}/stream/events`, {
      ...headers,
      connection: "Upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": Buffer.alloc(16).toString("base64"),
    });
  const preflight = (origin) => send("OPTIONS", "/threads", { origin, "access-control-request-method": "POST" });

  const otherPages = [
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:2" },
    { origin: "null" },
    { origin: `${STUDIO}.other.example` },
    { origin: STUDIO.replace("https", "http") },
    // Unless told otherwise, the server lets this header skip its authentication.
    { origin: "https://other.example", "x-auth-scheme": "langsmith" },
    // A picture or a link sends no origin.
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
    // A page that has rebound its name to this machine sends its origin only with some methods.
    { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` },
    { host: `rebound.example:${port}` },
    { host: `127.0.0.1.rebound.example:${port}` },
  ];
  for (const headers of otherPages) {
    const page = JSON.stringify(headers);
    for (const type of ["text/plain", "application/json", "application/x-www-form-urlencoded", "multipart/form-data"])
      expect(await statusOf("POST", `${thread}/runs/wait`, { ...headers, "content-type": type }, run), page).toBe(403);
    for (const path of [thread, "/info"]) expect(await statusOf("GET", path, headers), page).toBe(403);
    expect(await statusOf("POST", "/internal/truncate", { ...headers, ...json }, { threads: true }), page).toBe(403);
    expect(await openSocket(headers), page).toBe(403);
  }
  expect((await preflight("https://other.example")).headers).not.toHaveProperty("access-control-allow-origin");
  expect(await client.runs.list(thread_id)).toEqual([]);
  expect(model.requests).toEqual([]);

  for (const region of ["", "eu.", "aws.", "apac."]) {
    const origin = `https://${region}smith.langchain.com`;
    expect((await preflight(origin)).headers["access-control-allow-origin"]).toBe(origin);
    const { statusCode, headers } = await send("GET", thread, { origin });
    expect(statusCode).toBe(200);
    // The SDK reads a run's id and a list's length from these.
    expect(headers["access-control-expose-headers"]).toBe("content-location,x-pagination-total");
  }
  expect(await statusOf("GET", "/info", { origin: STUDIO })).toBe(200);
  expect(await openSocket({ origin: STUDIO })).toBe(101);
  expect(await statusOf("GET", thread, { origin: STUDIO, host: "tunnel.example" })).toBe(200);
  for (const name of ["localhost", "127.0.0.1", "[::1]"])
    expect(await statusOf("GET", thread, { host: `${name}:${port}` }), name).toBe(200);
  expect(await statusOf("GET", thread, { "sec-fetch-site": "none" })).toBe(200);
});

test("the CLI builds its image on Node 24", async () => {
  const { stdout } = await promisify(execFile)("node_modules/.bin/langgraphjs", ["dockerfile", "-"]);
  expect(stdout).toMatch(/^FROM langchain\/langgraphjs-api:24$/m);
});

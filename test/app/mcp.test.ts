import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { questionnaireForm } from "../support/forms.ts";
import { MCP_CLIENTS, REVISION_2026, VERSION_1 } from "../support/mcp-clients.ts";
import { ANSWERING, CAP } from "../support/questions.ts";
import { HONEST } from "../support/replies.ts";
import { COMMAND, copydesk, serve, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

const sources = [BRIDGE.name];
const withModel = ({ url }) => ({ COPYDESK_MODEL: "compatible:m", COPYDESK_COMPATIBLE_URL: url });

/** A server in a folder that holds the bridge. Any line on its stdout that is not protocol fails the test. */
async function connect({ createClient, Transport, callTool }, env = {}) {
  const cwd = scratch();
  writeFileSync(join(cwd, BRIDGE.name), BRIDGE.text);
  const client = createClient();
  const faults = [];
  client.onerror = (error) => error.message.includes("progress notification") || faults.push(error);
  const transport = new Transport({
    command: process.execPath,
    args: [...COMMAND, "mcp"],
    cwd,
    env: {
      ...process.env,
      COPYDESK_HOME: join(cwd, ".home"),
      COPYDESK_CACHE: join(cwd, ".cache"),
      COPYDESK_MODEL: "none",
      ...env,
    },
  });
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  // From here on, the client holds each result to its tool's output schema.
  const { tools } = await client.listTools();
  const call = (name, given, options) => callTool(client, { name, arguments: given }, options);
  return { cwd, client, transport, tools, call };
}

test.for(MCP_CLIENTS)(
  "the tools give structured results and readable text, and change no file: $name",
  async (release) => {
    const { cwd, client, tools, call } = await connect(release);
    expect(client.getInstructions()).toContain("COPYDESK_ROOTS");
    expect(tools.map(({ name }) => name)).toEqual(["write", "revise", "refresh", "check", "table", "fill", "search"]);

    const written = await call("write", { task: TASK, sources });
    expect(written.structuredContent).toMatchObject({ status: "needs_review", route: "researched" });
    expect(written.content[0].text).toContain(FACTS.p1s1);
    expect(written.content[0].text).toMatch(/^needs_review: /m);

    const { run_id: run } = written.structuredContent;
    expect((await call("revise", { run, instruction: "Who inspects the arch?" })).structuredContent.parent).toBe(run);
    expect((await call("revise", { run, edits: [{ sentence: "s2", text: "It fell." }] })).isError).toBe(true);

    const wrong = FACTS.p2s1.replace("160,000", "90,000");
    writeFileSync(join(cwd, "draft.md"), wrong);
    const checked = await call("check", { files: ["draft.md"], sources });
    expect(checked.isError).toBeUndefined();
    expect(checked.structuredContent.sentences).toMatchObject([{ verdict: "contradicted", line: 1 }]);
    expect(checked.content[0].text).toContain(FACTS.p2s1);
    const fixed = await call("check", { files: ["draft.md"], sources, fix: true });
    expect(fixed.structuredContent.final_output).toContain("160,000");
    expect(readFileSync(join(cwd, "draft.md"), "utf8")).toBe(wrong);

    const found = await call("search", { query: "paint", sources: [BRIDGE], limit: 1 });
    expect(found.structuredContent.passages).toHaveLength(1);
    expect(found.content[0].text).toContain(FACTS.p3s1);
  },
);

test("a table, its refresh and a filled form come back inside the reply, and no file is saved", async () => {
  const { cwd, call } = await connect(REVISION_2026, withModel(await standIn(ANSWERING)));
  const [contract] = CONTRACTS;
  writeFileSync(join(cwd, "alder.md"), contract.text);
  writeFileSync(join(cwd, "form.xlsx"), questionnaireForm(["What is the liability cap?"]));
  const files = () => readdirSync(cwd).filter((name) => !name.startsWith("."));
  const before = files();
  const textIn = ({ content }) =>
    Object.values(unzipSync(Buffer.from(content.at(-1).resource.blob, "base64")))
      .map((part) => strFromU8(part))
      .join();

  const made = await call("table", { columns: [CAP], sources: ["alder.md"] });
  expect(textIn(made)).toContain("<v>250000</v>");
  expect(textIn(await call("fill", { form: "form.xlsx", sources: ["alder.md"] }))).toContain("£250,000");
  writeFileSync(join(cwd, "alder.md"), contract.text.replace("250,000", "300,000"));
  const refreshed = await call("refresh", { run: made.structuredContent.run_id });
  expect(refreshed.structuredContent.changes).toHaveLength(1);
  expect(textIn(refreshed)).toContain("<v>300000</v>");
  expect(files()).toEqual(before);
});

test("no call reads outside the roots, fetches a private address, or writes a file", async () => {
  const { cwd, call } = await connect(REVISION_2026);
  const outside = join(scratch(), "private.md");
  writeFileSync(outside, BRIDGE.text);
  symlinkSync(outside, join(cwd, "link.md"));
  writeFileSync(join(cwd, ".hidden.md"), BRIDGE.text);
  let fetched = 0;
  const url = await serve((_, __, response) => response.end(`${++fetched}`));
  const refusal = async (name, given) => {
    const { isError, content } = await call(name, given);
    expect(isError, JSON.stringify(given)).toBe(true);
    return content[0].text;
  };

  for (const [name, given] of Object.entries({
    write: { task: TASK },
    check: { text: TASK },
    search: { query: TASK },
  })) {
    for (const path of [outside, "link.md", ".hidden.md", "../*.md"])
      expect(await refusal(name, { ...given, sources: [path] })).toContain("COPYDESK_ROOTS");
    expect(await refusal(name, { ...given, sources: [url] })).toContain("No source could be read");
    expect(await refusal(name, { ...given, sources: [{ snapshot: "abc" }] })).toContain("validation");
    for (const option of [{ out: "x.md" }, { pause: true }, { model: "none" }])
      expect(await refusal(name, { ...given, sources, ...option })).toContain("Unrecognized key");
  }
  for (const file of [outside, "link.md", ".hidden.md"])
    expect(await refusal("check", { files: [file], sources })).toContain("COPYDESK_ROOTS");
  expect(await refusal("check", { files: [{ stored: "abc" }], sources })).toContain("validation");
  expect(fetched).toBe(0);
});

describe.for([VERSION_1, REVISION_2026])("with the client $name", (release) => {
  test("progress names each role, and goes on while a model is silent", async () => {
    const seen = [];
    const repeats = () => seen.filter(({ message }) => message.startsWith("writer: the first draft")).length;
    const model = await standIn(HONEST, async ({ role }) => {
      while (role === "writer" && repeats() < 3) await sleep(50);
    });
    const { call } = await connect(release, withModel(model));
    const { structuredContent } = await call(
      "write",
      { task: TASK, sources },
      { onprogress: (each) => seen.push(each) },
    );
    expect(structuredContent.status).toBe("approved");
    expect(repeats()).toBeGreaterThanOrEqual(3);
    expect(seen.map(({ message }) => message)).toContainEqual(expect.stringContaining("not yet checked"));
    expect(seen.map(({ message }) => message)).toContain(`supported: ${REWORDED.p1s1}`);
    expect(seen.map(({ progress }) => progress)).toEqual(seen.map((_, at) => at + 1));
  });

  test("cancelling a call drops its request to the model, and the server goes on", async () => {
    const stop = new AbortController();
    let dropped = false;
    const model = await standIn(HONEST, (_, response) => {
      response.on("close", () => (dropped = true));
      stop.abort();
      return true;
    });
    const { call } = await connect(release, withModel(model));
    await expect(call("write", { task: TASK, sources }, { signal: stop.signal })).rejects.toThrow(/abort/i);
    await vi.waitUntil(() => dropped, 20_000);
    expect((await call("search", { query: "paint", sources })).structuredContent.covered).toBe(true);
    expect(model.requests).toHaveLength(1);
  });

  test.for([
    ["closing stdin", ({ client }) => client.close()],
    ["a signal", ({ transport }) => process.kill(transport.pid, "SIGTERM")],
  ])("%s stops a run under way, which the command line then resumes", async ([, stop]) => {
    const model = await standIn(HONEST, (_, __, count) => count === 1);
    const server = await connect(release, withModel(model));
    const messages = [];
    const onprogress = ({ message }) => messages.push(message);
    const outcome = server.call("write", { task: TASK, sources }, { onprogress }).catch((error) => error);
    await vi.waitUntil(() => model.requests.length === 1, 60_000);
    const started = await vi.waitUntil(() => messages.find((message) => message.startsWith("run ")), 60_000);
    await stop(server);
    expect((await outcome).message).toMatch(/closed/i);

    const run = started.slice("run ".length);
    const resumed = await copydesk(["resume", run, "--json"], { cwd: server.cwd, env: withModel(model) });
    expect(JSON.parse(resumed.stdout)).toMatchObject({ run_id: run, status: "approved" });
  });
});

test("no schema names a dialect, and each can be read as draft-07 or as 2020-12", async () => {
  const { tools } = await connect(VERSION_1);
  for (const schema of tools.flatMap(({ inputSchema, outputSchema }) => [inputSchema, outputSchema])) {
    expect(schema).not.toHaveProperty("$schema");
    // 2020-12 writes a tuple with this keyword, and a client that reads draft-07 would refuse its items.
    expect(JSON.stringify(schema)).not.toContain("prefixItems");
  }
});

test("a message that is too large is reported once, and ends the server", async () => {
  const served = copydesk(["mcp"]);
  onTestFinished(() => served.child.kill("SIGKILL"));
  // The server may be gone before all is written.
  served.child.stdin.on("error", () => {});
  served.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await once(served.child.stdout, "data");
  served.child.stdin.write("x".repeat(11 * 2 ** 20));
  const { code, stderr } = await served;
  expect(code).toBe(0);
  expect(stderr).toMatch(/^copydesk: .*maximum size.*\n$/);
});

test("the server ends when stdin closes, and on a signal", async () => {
  const closed = copydesk(["mcp"]);
  closed.child.stdin.end();
  expect(await closed).toEqual({ code: 0, stdout: "", stderr: "" });

  const signalled = copydesk(["mcp"]);
  signalled.child.stdout.once("data", () => signalled.child.kill("SIGTERM"));
  signalled.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  expect((await signalled).code).toBe(0);
});

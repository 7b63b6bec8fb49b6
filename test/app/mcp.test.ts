import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { COMMAND, copydesk, serve, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

const sources = [BRIDGE.name];
const withModel = ({ url }) => ({ COPYDESK_MODEL: "compatible:m", COPYDESK_COMPATIBLE_URL: url });

/** A server in a folder that holds the bridge. Any line on its stdout that is not protocol fails the test. */
async function connect(env = {}, command = COMMAND) {
  const cwd = scratch();
  writeFileSync(join(cwd, BRIDGE.name), BRIDGE.text);
  const client = new Client({ name: "test", version: "1" });
  const faults = [];
  client.onerror = (error) => error.message.includes("progress notification") || faults.push(error);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...command, "mcp"],
      cwd,
      env: {
        ...process.env,
        COPYDESK_HOME: join(cwd, ".home"),
        COPYDESK_CACHE: join(cwd, ".cache"),
        COPYDESK_MODEL: "none",
        ...env,
      },
    }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  // From here on, the client holds each result to its tool's output schema.
  const { tools } = await client.listTools();
  const call = (name, given, options) => client.callTool({ name, arguments: given }, undefined, options);
  return { cwd, tools, call };
}

test("the four tools give structured results and readable text, and change no file", async () => {
  const { cwd, tools, call } = await connect({}, [resolve("dist/app/cli/main.js")]);
  expect(tools.map(({ name }) => name)).toEqual(["write", "revise", "check", "search"]);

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
});

test("no call reads outside the roots, fetches a private address, or writes a file", async () => {
  const { cwd, call } = await connect();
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

test("progress names each role, and goes on while a model is silent", async () => {
  const seen = [];
  const repeats = () => seen.filter(({ message }) => message.startsWith("planner")).length;
  const model = await standIn(HONEST, async ({ role }) => {
    while (role === "planner" && repeats() < 3) await sleep(50);
  });
  const { call } = await connect(withModel(model));
  const { structuredContent } = await call("write", { task: TASK, sources }, { onprogress: (each) => seen.push(each) });
  expect(structuredContent.status).toBe("approved");
  expect(repeats()).toBeGreaterThanOrEqual(3);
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
  const { call } = await connect(withModel(model));
  await expect(call("write", { task: TASK, sources }, { signal: stop.signal })).rejects.toThrow(/abort/i);
  await vi.waitUntil(() => dropped, 20_000);
  expect((await call("search", { query: "paint", sources })).structuredContent.covered).toBe(true);
  expect(model.requests).toHaveLength(1);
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

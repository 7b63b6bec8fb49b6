import { spawn } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { Client } from "@langchain/langgraph-sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { HONEST, idOf } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

async function freePort() {
  const server = createServer();
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return port;
}

/** Serves a copy of the project, so that the developer's .env and stored threads play no part. */
async function startStudio(env) {
  const [cwd, port] = [scratch(), await freePort()];
  for (const path of ["assets", "graphs", "nodes", "src", "langgraph.json", "package.json", "tsconfig.json"])
    cpSync(path, join(cwd, path), { recursive: true });
  symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
  const server = spawn("npm", ["run", "studio", "--", "--no-browser", "--host", "127.0.0.1", "--port", String(port)], {
    cwd,
    detached: true,
    stdio: "ignore",
    env: {
      ...process.env,
      NODE_ENV: undefined,
      COPYDESK_HOME: join(cwd, ".home"),
      COPYDESK_CACHE: join(cwd, ".cache"),
      ...env,
    },
  });
  onTestFinished(() => void process.kill(-server.pid, "SIGKILL"));
  const apiUrl = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${apiUrl}/ok`)).ok).toBe(true), { timeout: 90_000, interval: 300 });
  return new Client({ apiUrl, apiKey: null });
}

test("the dev server describes its forms, streams a run, revises or starts afresh on a thread, pauses, checks, and keeps to its roots", {
  timeout: 240_000,
}, async () => {
  const writer = ({ draft }) =>
    draft ? { changes: [{ id: idOf(draft, REWORDED.p2s2), sentences: [] }], additions: [] } : HONEST.writer();
  const { url } = await standIn({ ...HONEST, writer, router: () => ({ route: "direct" }) });
  const client = await startStudio({ COPYDESK_COMPATIBLE_URL: url });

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
    "citations",
    "revise",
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
    ...options,
    input: { task: TASK, sources: [BRIDGE] },
    streamMode,
  }))
    chunks.push(chunk);
  expect(chunks).toContainEqual(
    expect.objectContaining({ event: "custom", data: expect.objectContaining({ role: "editor" }) }),
  );
  expect(chunks.findLast(({ event }) => event === "values").data).toMatchObject({
    status: "approved",
    final_output: expect.stringContaining(REWORDED.p1s1),
  });

  const { run_id } = chunks.findLast(({ event }) => event === "values").data;
  const revised = await client.runs.wait(thread_id, "team", { ...options, input: { task: "Shorter", revise: true } });
  expect(revised).toMatchObject({ parent: run_id, status: "approved" });
  expect(revised.sentences.map(({ text }) => text).slice(1)).toEqual([REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1]);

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

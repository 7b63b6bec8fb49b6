import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { showProgress } from "../../app/cli/progress.ts";
import { batch } from "../../app/jobs/batch.ts";
import { doctor } from "../../app/jobs/doctor.ts";
import { worker } from "../../app/jobs/queue.ts";
import { withProgress } from "../../app/mcp/progress.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { newDatabase, SERVER } from "../support/postgres.ts";
import { answer, provider } from "../support/providers.ts";
import { copydesk } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

/** Asks for one second and then for two, which is more than Copydesk's own random wait. */
function failing(times) {
  let failures = 0;
  return (_, response) =>
    ++failures <= times &&
    answer(response, { error: { message: "Overloaded" } }, 500, { "retry-after": `${failures}` });
}
const retry = (role, attempt) =>
  `The ${role}'s call to compatible:m failed (500 Overloaded). Attempt ${attempt} of 5 starts in ${attempt - 1} s.`;

function listener(code) {
  const messages = [];
  return { messages, onEvent: (event) => event.code === code && messages.push(event.message) };
}

function taskFile() {
  const file = join(scratch(), "tasks.jsonl");
  writeFileSync(file, JSON.stringify({ task: TASK }));
  return file;
}

describe("a retry says what failed, which attempt comes and when", () => {
  test("in the run's events, and leaves no mark on a result that then comes", async () => {
    const { run, services } = await provider(failing(2));
    const { messages, onEvent } = listener("model_retry");
    const result = await run("compatible:m", { onEvent });
    expect(messages).toEqual([retry("writer", 2), retry("writer", 3)]);
    expect(result).toMatchObject({ status: "approved", warnings: [] });
    expect((await services.store.events(result.run_id)).filter(({ code }) => code === "model_retry")).toHaveLength(2);
  });

  test("in the terminal", async () => {
    const { services } = await provider(failing(1));
    const cwd = scratch();
    writeFileSync(join(cwd, "bridge.md"), BRIDGE.text);
    const env = { COPYDESK_COMPATIBLE_URL: services.settings().compatible.url };
    const { code, stderr } = await copydesk(["write", TASK, "-s", "bridge.md", "--model", "compatible:m"], {
      cwd,
      env,
    });
    expect([code, stderr]).toEqual([0, expect.stringContaining(`retry       ${retry("writer", 2)}\n`)]);
  });

  test("to an MCP client", async () => {
    const { run } = await provider(failing(1));
    const messages = [];
    const call = { _meta: { progressToken: 1 }, notify: async ({ params }) => messages.push(params.message) };
    await withProgress(call, (onEvent) => run("compatible:m", { onEvent }));
    expect(messages).toContainEqual(expect.stringContaining(retry("writer", 2)));
  });

  test("under doctor", async () => {
    const { services } = await provider(failing(1), {}, () => ({ ready: true }));
    const { messages, onEvent } = listener("model_retry");
    const { ok } = await doctor(services, { model: "compatible:m", onEvent });
    expect([ok, messages]).toEqual([true, [retry("doctor", 2)]]);
  });

  test("in a batch", async () => {
    const { services } = await provider(failing(1));
    const { messages, onEvent } = listener("model_retry");
    const options = { file: taskFile(), out: scratch(), sources: [BRIDGE], model: "compatible:m", onEvent };
    expect(await batch(services, options)).toMatchObject({ rows: [{ status: "approved" }], warnings: [] });
    expect(messages).toEqual([retry("writer", 2)]);
  });

  test.skipIf(!SERVER)("in the batch that a worker is writing for, and in no other", async () => {
    const failOnce = failing(1);
    const { services } = await provider(
      ({ body }, response) => {
        if (body.model === "m") return failOnce(body, response);
        // The other batch is still listening when the retry is announced.
        return first.then(() => false);
      },
      { COPYDESK_DATABASE_URL: await newDatabase() },
    );
    const [own, other] = [listener("model_retry"), listener("model_retry")];
    const start = (model, { onEvent }) =>
      batch(services, { file: taskFile(), out: scratch(), sources: [BRIDGE], model, onEvent });
    const stop = new AbortController();
    const working = worker(services, new Map(), { signal: stop.signal, grace: 0 });
    const first = start("compatible:m", own);
    await Promise.all([first, start("compatible:other", other)]);
    stop.abort();
    await working;
    expect([own.messages[0], other.messages]).toEqual([retry("writer", 2), []]);
  });
});

test("a silent call says that it is still waiting, and then that it timed out", async () => {
  const { run } = await provider((_, __, count) => count === 1, { COPYDESK_CALL_TIMEOUT: "4" });
  const warnings = [];
  const result = await run("compatible:m", { onEvent: (event) => event.type === "warning" && warnings.push(event) });
  expect(warnings[0]).toMatchObject({
    code: "model_waiting",
    message:
      "Still waiting after 1 s for the writer's call to compatible:m. Attempt 1 of 5 times out after 4 s of silence.",
  });
  expect(warnings.find(({ code }) => code === "model_retry").message).toContain(
    "gave no whole reply in 4 s. Attempt 2",
  );
  expect(result).toMatchObject({ status: "approved", warnings: [] });
});

test("the terminal shows a retry each time, and one line for calls that wait together", () => {
  let printed = "";
  const { show } = showProgress({ write: (text) => (printed += text) });
  const warning = (code) => show({ type: "warning", code, message: code });
  for (const code of ["model_waiting", "model_waiting", "model_retry", "model_retry", "model_waiting"]) warning(code);
  expect(printed.match(/^\w+/gm)).toEqual(["waiting", "retry", "retry", "waiting"]);
});

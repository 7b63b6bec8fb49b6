import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { copydesk, sendJson, serve, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

async function traced(collect) {
  const cwd = scratch();
  writeFileSync(join(cwd, "bridge.md"), BRIDGE.text);
  const env = {
    LANGSMITH_TRACING: "true",
    LANGSMITH_API_KEY: "test",
    LANGSMITH_ENDPOINT: await serve(collect),
    COPYDESK_COMPATIBLE_URL: (await standIn(HONEST)).url,
    COPYDESK_COMPATIBLE_KEY: "secret-key",
  };
  return copydesk(["write", TASK, "-s", "bridge.md", "--model", "compatible:m", "--offline"], { cwd, env });
}

test("a run is one trace, with a span for each node and model call, all ended before the exit", async () => {
  const spans = new Map();
  let uploaded = "";
  await traced((request, bytes, response) => {
    if (request.url.endsWith("/info"))
      return sendJson(response, { batch_ingest_config: { use_multipart_endpoint: false } });
    uploaded += bytes;
    const { post = [], patch = [] } = JSON.parse(bytes.toString());
    for (const span of [...post, ...patch]) spans.set(span.id, { ...spans.get(span.id), ...span });
    sendJson(response, {});
  });

  const all = [...spans.values()];
  const roots = all.filter((span) => !span.parent_run_id);
  expect(roots.map(({ name }) => name)).toEqual(["copydesk"]);
  expect(all.filter((span) => span.trace_id !== roots[0].id || !span.end_time)).toEqual([]);
  const nodes = all.filter((span) => span.parent_run_id === roots[0].id).map(({ name }) => name);
  expect(nodes).toEqual(
    expect.arrayContaining(["router", "planner", "researcher", "writer", "editor", "reviewer", "publisher"]),
  );
  const calls = all
    .filter((span) => span.run_type === "llm")
    .map((span) => `${spans.get(span.parent_run_id).name} > ${span.name}`);
  expect(calls.toSorted()).toEqual([
    "editor > editor model",
    "planner > planner model",
    "researcher > researcher model",
    "reviewer > judge model",
    "reviewer > reviewer model",
    "writer > writer model",
  ]);
  expect(uploaded).not.toContain("secret-key");
});

test("a collector that never answers doesn't cost the result", async () => {
  expect(await traced(() => {})).toMatchObject({ code: 0, stdout: expect.stringContaining("1932") });
});

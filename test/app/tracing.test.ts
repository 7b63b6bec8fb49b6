import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ChatOpenAI } from "@langchain/openai";
import { expect, test } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { KEY, provider } from "../support/providers.ts";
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
  };
  const everyRole = ["--models", "planner=compatible:m", "--models", "editor=compatible:m"];
  return copydesk(["write", TASK, "-s", "bridge.md", "--model", "compatible:m", "--offline", ...everyRole], {
    cwd,
    env,
  });
}

test("a run is one trace, with a span for each node and model call, all ended before the exit", async () => {
  const spans = new Map();
  await traced((request, bytes, response) => {
    if (request.url.endsWith("/info"))
      return sendJson(response, { batch_ingest_config: { use_multipart_endpoint: false } });
    const { post = [], patch = [] } = JSON.parse(bytes.toString());
    for (const span of [...post, ...patch]) spans.set(span.id, { ...spans.get(span.id), ...span });
    sendJson(response, {});
  });

  const all = [...spans.values()];
  const roots = all.filter((span) => !span.parent_run_id);
  expect(roots.map(({ name }) => name)).toEqual(["copydesk"]);
  expect(all.filter((span) => span.trace_id !== roots[0].id || !span.end_time)).toEqual([]);
  const nodes = all.filter((span) => span.parent_run_id === roots[0].id).map(({ name }) => name);
  expect(nodes).toEqual(expect.arrayContaining(["router", "researcher", "writer", "editor", "reviewer", "publisher"]));
  const calls = all
    .filter((span) => span.run_type === "llm")
    .map((span) => `${spans.get(span.parent_run_id).name} > ${span.name}`);
  expect(calls.toSorted()).toEqual([
    "editor > editor model",
    "planner > planner model",
    "reader > researcher model",
    "reviewer > judge model",
    "reviewer > reviewer model",
    "writer > writer model",
  ]);
});

test("a collector that never answers doesn't cost the result", async () => {
  expect(await traced(() => {})).toMatchObject({ code: 0, stdout: expect.stringContaining("1932") });
});

test.each([
  ["openai:", "openai", "gpt-6-luna"],
  ["anthropic:", "anthropic", "claude-sonnet-5-6"],
  ["gemini:", "google_genai", "gemini-3.8-flash"],
  ["openrouter:", "openrouter", "anthropic/claude-sonnet-5.5"],
  ["azure:mine", "azure", "mine"],
  ["ollama:", "ollama", "llama3.1"],
  ["compatible:llama:8b", "compatible", "llama:8b"],
])("a call to %s is traced once, under its own provider", async (model, name, modelName) => {
  const { services } = await provider();
  const spans = [];
  const callbacks = [{ handleChatModelStart: (...given) => spans.push(given[6]), awaitHandlers: true }];
  await buildTeam(services).invoke({ task: TASK, sources: [BRIDGE] }, { context: { model, ...EVERY_ROLE }, callbacks });
  expect(spans).toEqual(Array(6).fill(expect.objectContaining({ ls_provider: name, ls_model_name: modelName })));
});

test("a user's own model keeps its callbacks, and its span has its name, tags and metadata", async () => {
  const { services } = await provider();
  const [spans, ownSpans] = [[], []];
  const recorder = (into) => ({
    handleChatModelStart: (...given) => into.push(given.slice(5, 7)),
    awaitHandlers: true,
  });
  const own = new ChatOpenAI({
    model: "own",
    apiKey: KEY,
    configuration: { baseURL: services.settings().openai.url },
    callbacks: [recorder(ownSpans)],
    tags: ["mine"],
    metadata: { team: "ours" },
  });
  await buildTeam(services).invoke(
    { task: TASK, sources: [BRIDGE] },
    { context: { model: services.models.adopt("model", own), ...EVERY_ROLE }, callbacks: [recorder(spans)] },
  );
  const span = [["mine"], expect.objectContaining({ ls_provider: "openai", ls_model_name: "own", team: "ours" })];
  expect([spans, ownSpans]).toEqual([Array(6).fill(span), Array(6).fill(span)]);
});

import { describe, expect, onTestFinished, test, vi } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { createModels } from "../../src/models/models.ts";
import { createServices } from "../../src/services.ts";
import { readSettings } from "../../src/settings.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { drafted, HONEST, paragraph, reworded } from "../support/replies.ts";
import { sendJson, standIn } from "../support/servers.ts";
import { overlapReranker, scratch } from "../support/team.ts";

const KEY = "sk-secret-1234";

function objectsIn(schema) {
  const children = [
    ...Object.values(schema.properties ?? {}),
    ...(schema.anyOf ?? []),
    ...(schema.items ? [schema.items] : []),
  ];
  return [...(schema.type === "object" ? [schema] : []), ...children.flatMap(objectsIn)];
}

function strict({ headers, format }) {
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
  if (format.schema) expect(format.strict).toBe(true);
}

/** Roles whose first reply is empty, so that each is asked again with its schema enforced. */
function afterOneRepair(roles) {
  const entries = Object.entries(roles).map(([name, reply]) => [name, vi.fn(reply).mockReturnValueOnce("")]);
  return Object.fromEntries(entries);
}

describe.each([
  ["openai:", "/v1/responses", "gpt-6-luna", ({ url }) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url }), strict],
  [
    "compatible:llama:8b",
    "/v1/chat/completions",
    "llama:8b",
    ({ url }) => ({ COPYDESK_COMPATIBLE_KEY: KEY, COPYDESK_COMPATIBLE_URL: url }),
    strict,
  ],
  [
    "anthropic:",
    "/v1/messages",
    "claude-sonnet-5-6",
    ({ origin }) => ({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: origin }),
    ({ headers, format }) =>
      expect([
        headers["x-api-key"] ?? headers.authorization.replace("Bearer ", ""),
        /"m(?:in|ax)imum"/.test(JSON.stringify(format)),
      ]).toEqual([KEY, false]),
  ],
  [
    "ollama:",
    "/api/chat",
    "llama3.1",
    ({ origin }) => ({ OLLAMA_HOST: new URL(origin).host }),
    ({ body }) => expect(body.options.num_ctx).toBe(16_384),
  ],
])("%s", (model, path, name, envFor, expectItsOwnRules) => {
  const isOllama = model === "ollama:";
  async function write(roles) {
    const { requests, ...server } = await standIn(roles);
    const services = createServices(
      { COPYDESK_HOME: scratch(), ...envFor(server) },
      { reranker: async () => overlapReranker },
    );
    onTestFinished(() => services.close());
    return {
      requests,
      result: await buildTeam(services).invoke(
        { task: TASK, sources: [BRIDGE] },
        { context: { model, ...EVERY_ROLE } },
      ),
    };
  }
  async function call(intercept, patience = { attempts: 3, timeoutMs: 60_000 }) {
    const { requests, ...server } = await standIn(() => "{}", intercept);
    const settings = { ...readSettings(envFor(server)), patience: { firstDelayMs: 1, ...patience } };
    const chat = await createModels(() => settings).chat(model, {});
    const request = { role: "r", messages: [{ role: "user", content: "x" }], schema: {}, maxTokens: 50 };
    return { requests, outcome: await chat.complete(request).catch((error) => error) };
  }
  const failing = (times, status, error, headers) => (_, response, count) =>
    count <= times && !sendJson(response, { error: isOllama ? error.message : error }, status, headers);

  test("runs the whole graph, with schemas that strict mode accepts", async () => {
    const { result, requests } = await write(afterOneRepair(HONEST));
    expect(result).toMatchObject({ status: "approved", usage: { calls: 12, input_tokens: 1200, output_tokens: 120 } });
    for (const request of requests) {
      expectItsOwnRules(request);
      expect([request.path, request.body.model, request.body.temperature]).toEqual([path, name, undefined]);
    }
    const held = requests.filter(({ format }) => format.schema);
    expect(new Set(held.map(({ role }) => role))).toEqual(
      new Set(["planner", "researcher", "editor", "judge", "reviewer"]),
    );
    for (const { format } of held) {
      expect(format.schema.type).toBe("object");
      expect(JSON.stringify(format.schema)).not.toMatch(/"(?:default|oneOf|allOf|\$ref)":/);
      for (const object of objectsIn(format.schema)) {
        expect(object).toMatchObject({ additionalProperties: false, required: Object.keys(object.properties) });
      }
    }
  });

  test("gives up a reply that is not JSON for repair, without retrying it", async () => {
    const replies = ["Sorry, no.", `Here:\n\`\`\`json\n${JSON.stringify(HONEST.planner())}\n\`\`\``];
    const { result } = await write({ ...HONEST, planner: () => replies.shift() });
    expect(result).toMatchObject({ status: "approved", warnings: [], usage: { calls: 7 } });
  });

  test("never has a cut-off reply published", async () => {
    const writer = () => ({ cutOff: drafted(paragraph(reworded("p1s1"))) });
    await expect(write({ ...HONEST, writer })).rejects.toThrow(/writer can't go on.*cut off/);
  });

  test.each([
    ["a 429", failing(2, 429, { message: "Slow down" })],
    ["a 429 with Retry-After", failing(2, 429, { message: "Slow down" }, { "retry-after": "0.05" })],
    ["a 503", failing(2, 503, { message: "Busy" })],
  ])("retries after %s", async (_, intercept) => {
    const { outcome, requests } = await call(intercept);
    expect([outcome.text, requests.length]).toEqual(["{}", 3]);
  });

  test("retries after a body that never ends", async () => {
    const stalling = (_, response, count) =>
      count <= 2 && response.writeHead(200, { "content-type": "application/json" }).write("{") !== null;
    // On a busy machine a good reply may come too late as well, which only costs another attempt.
    const { outcome, requests } = await call(stalling, { attempts: 15, timeoutMs: 500 });
    expect(outcome.text).toBe("{}");
    expect(requests.length).toBeGreaterThan(2);
  });

  test("says what to do when its server is not there", async () => {
    const settings = readSettings(envFor({ origin: "http://127.0.0.1:2", url: "http://127.0.0.1:2/v1" }));
    const chat = await createModels(() => settings).chat(model, {});
    const request = { role: "r", messages: [{ role: "user", content: "x" }], schema: {}, maxTokens: 50 };
    await expect(chat.complete(request)).rejects.toThrow(isOllama ? /ollama serve/ : /can't be reached .* Check /);
  });

  test("says what to do about a model that it doesn't have", async () => {
    const { outcome, requests } = await call(failing(9, 404, { message: "model not found" }));
    expect([outcome.message, requests.length]).toEqual([
      expect.stringContaining(isOllama ? "ollama pull llama3.1" : "Check its name"),
      1,
    ]);
  });

  // Ollama has no keys and no quota.
  if (isOllama) return;
  test.each([
    [401, { message: `Wrong key ${KEY}` }, /refused the key .*\[key\].* Check \w+_KEY/],
    model === "anthropic:"
      ? [400, { message: "Your credit balance is too low" }, /no quota left/]
      : [429, { message: "Pay up", code: "insufficient_quota" }, /no quota left/],
  ])("fails at once on a %i that won't pass, and keeps the key out of the message", async (status, error, message) => {
    const { outcome, requests } = await call(failing(9, status, error));
    expect(outcome.message).toMatch(message);
    expect(outcome.message).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });
});

test("compatible: is never sent OpenAI's key or organisation", async () => {
  for (const name of ["OPENAI_API_KEY", "OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"])
    vi.stubEnv(name, KEY);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { url, requests } = await standIn(() => "{}");
  const chat = await createModels(() => readSettings({ ...process.env, COPYDESK_COMPATIBLE_URL: url })).chat(
    "compatible:m",
    {},
  );
  await chat.complete({ role: "r", messages: [{ role: "user", content: "x" }], schema: {}, maxTokens: 50 });
  expect(JSON.stringify(requests[0].headers)).not.toContain(KEY);
});

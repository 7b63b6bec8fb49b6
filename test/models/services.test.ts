import { describe, expect, test } from "vitest";
import { BRIDGE } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { answer, provider } from "../support/providers.ts";
import { HONEST } from "../support/replies.ts";
import { textOfReply } from "../support/team.ts";

// Each test makes the stand-in behave as one provider's own documents say that it does.

const capOf = ({ body }) =>
  body.max_output_tokens ?? body.max_completion_tokens ?? body.max_tokens ?? body.options.num_predict;
const message = (content, rest = {}) => ({ type: "message", role: "assistant", content: [content], ...rest });
const said = (text) => ({ type: "output_text", text, annotations: [] });
const responseOf = (output, rest = {}) => ({ id: "r", object: "response", status: "completed", output, ...rest });
const claudes = (text, rest) => ({
  id: "m",
  type: "message",
  role: "assistant",
  content: [{ type: "text", text }],
  stop_reason: "end_turn",
  usage: { input_tokens: 10, output_tokens: 1 },
  ...rest,
});

describe("thinking counts against the output cap", () => {
  const cutOff = {
    "/v1/responses": responseOf([], { status: "incomplete" }),
    "/v1/messages": claudes("", { stop_reason: "max_tokens" }),
    "/api/chat": { message: { role: "assistant", content: "" }, done: true, done_reason: "length" },
  };
  const thinking = (tokens) => (call, response) =>
    capOf(call) < tokens &&
    answer(
      response,
      cutOff[call.path] ?? { choices: [{ finish_reason: "length", message: { role: "assistant", content: "" } }] },
    );

  test.each([
    ["openai:", 20_000, ({ reasoning }) => reasoning.effort],
    ["anthropic:", 20_000, ({ output_config }) => output_config.effort],
    ["gemini:", 20_000, ({ reasoning_effort }) => reasoning_effort],
    ["openrouter:", 20_000, ({ reasoning }) => reasoning.effort],
    ["azure:mine", 20_000, ({ reasoning_effort }) => reasoning_effort],
  ])("%s leaves room for it, and each role has its effort", async (model, tokens, effortOf) => {
    const { run, requests } = await provider(thinking(tokens));
    expect(await run(model, EVERY_ROLE)).toMatchObject({ status: "approved", warnings: [], usage: { calls: 6 } });
    const efforts = () => Object.fromEntries(requests.splice(0).map(({ role, body }) => [role, effortOf(body)]));
    expect(efforts()).toMatchObject({ planner: "low", writer: "medium", judge: "medium" });
    await run(model, { ...EVERY_ROLE, effort: "high" });
    expect(new Set(Object.values(efforts()))).toEqual(new Set(["high"]));
  });

  test.each(["ollama:", "compatible:m"])("%s leaves a quarter of its window, for the router too", async (model) => {
    const { run } = await provider(thinking(4000), {}, { ...HONEST, router: () => ({ route: "direct" }) });
    expect((await run(model, { sources: [], task: "Say hello" })).usage.calls).toBe(2);
    expect(await run(model)).toMatchObject({ status: "approved", warnings: [] });
  });

  test("a token budget below the usual room still works, and still holds", async () => {
    const { run, requests } = await provider();
    expect((await run("openai:", { tokenBudget: 20_000 })).status).toBe("approved");
    expect(Math.max(...requests.map(capOf))).toBeLessThan(20_000);
  });

  test("a model that takes no effort is asked without one from then on", async () => {
    const error = {
      message: "Unsupported parameter: 'reasoning.effort' is not supported with this model.",
      code: "unsupported_parameter",
    };
    const { run, requests } = await provider(
      ({ body }, response) => body.reasoning && answer(response, { error }, 400),
    );
    expect([(await run("openai:gpt-4.1")).status, requests.length]).toEqual(["approved", 4]);
  });
});

describe("OpenAI", () => {
  test("stores nothing, takes the schemas in strict mode, and reports what it cached", async () => {
    const isStrict = (node) =>
      typeof node !== "object" ||
      node === null ||
      (Object.values(node).every(isStrict) &&
        !("default" in node) &&
        (node.type !== "object" ||
          (node.additionalProperties === false && `${node.required}` === `${Object.keys(node.properties)}`)));
    const usage = {
      input_tokens: 100,
      output_tokens: 10,
      total_tokens: 110,
      input_tokens_details: { cached_tokens: 64 },
    };
    const { run, requests } = await provider(({ format, role, input }, response) =>
      isStrict(format.schema)
        ? answer(response, responseOf([message(said(textOfReply(HONEST[role](input))))], { usage }))
        : answer(response, { error: { message: "Invalid schema" } }, 400),
    );
    expect((await run("openai:", EVERY_ROLE)).usage).toMatchObject({ calls: 6, cached_tokens: 6 * 64 });
    for (const { body } of requests) expect(body.store).toBe(false);
    expect(requests[0].format.strict).toBe(true);
  });

  test("has its commentary left out of the answer", async () => {
    const { run } = await provider(({ role, input }, response) =>
      answer(
        response,
        responseOf([
          message(said('I will use {"x": 1}.'), { phase: "commentary" }),
          message(said(textOfReply(HONEST[role](input))), { phase: "final_answer" }),
        ]),
      ),
    );
    expect(await run("openai:")).toMatchObject({ status: "approved", usage: { calls: 3 } });
  });

  test("stops a run at once for spent credit, under any code, and never makes a gap of it", async () => {
    const error = {
      message: "You have no credits remaining.",
      type: "insufficient_quota",
      code: "credit_balance_exhausted",
    };
    const { run, requests } = await provider(
      ({ role }, response) => role === "researcher" && answer(response, { error }, 429),
    );
    await expect(run("openai:", EVERY_ROLE)).rejects.toThrow("has no quota left (429 You have no credits remaining.)");
    expect(requests).toHaveLength(2);
  });

  test.each([
    ["sources that were handed over", {}, ["writer"]],
    // One had too much room to think, and one too much to read.
    ["a plan and a reading", EVERY_ROLE, ["planner", "researcher"]],
  ])(
    "is sent no request twice that is too large for the account, and the run reads less at a time: %s",
    async (_, options, refused) => {
      const log = Array.from(
        { length: 1000 },
        (_, at) => `## Day ${at}\n\nOn day ${at} the ferry left pier ${at} late.`,
      ).join("\n\n");
      const sizeOf = (call) => Math.max(capOf(call), Math.ceil(JSON.stringify(call.body.input).length / 4));
      const researcher = (input) =>
        JSON.stringify(input.sources).includes("1932") ? HONEST.researcher() : { points: [] };
      const { run, requests } = await provider(
        (call, response) =>
          sizeOf(call) > 12_000 &&
          answer(
            response,
            {
              error: {
                message: `Request too large for m in organization o on tokens per min (TPM): Limit 12000, Requested ${sizeOf(call)}.`,
                code: "rate_limit_exceeded",
              },
            },
            429,
          ),
        {},
        { ...HONEST, researcher },
      );
      const result = await run("openai:", { sources: [BRIDGE, { name: "log.md", text: log }], ...options });
      expect(result).toMatchObject({ status: "approved", warnings: [{ code: "reading_budget_shrunk" }] });
      expect(requests.filter((call) => sizeOf(call) > 12_000).map(({ role }) => role)).toEqual(refused);
    },
  );
});

describe.each([
  ["openai:", responseOf([message({ type: "refusal", refusal: "I can't help with bridges." })])],
  [
    "azure:mine",
    {
      choices: [
        { finish_reason: "stop", message: { role: "assistant", content: null, refusal: "I can't help with bridges." } },
      ],
    },
  ],
  [
    "anthropic:",
    claudes("", {
      stop_reason: "refusal",
      stop_details: { type: "refusal", explanation: "I can't help with bridges." },
    }),
  ],
])("a refusal by %s", (model, refusal) => {
  const refusing = (name) => provider(({ role }, response) => role === name && answer(response, refusal));
  const callsBy = (name, requests) => requests.filter(({ role }) => role === name);

  test.each(["researcher", "writer"])("stops the run in its words at the %s, and is not asked again", async (name) => {
    const { run, requests } = await refusing(name);
    await expect(run(model, EVERY_ROLE)).rejects.toThrow("I can't help with bridges.");
    expect(callsBy(name, requests)).toHaveLength(1);
  });

  test("passes the editor over, with a warning in its words", async () => {
    const { run, requests } = await refusing("editor");
    expect(await run(model, EVERY_ROLE)).toMatchObject({
      warnings: [{ code: "model_refused", message: expect.stringContaining("I can't help with bridges.") }],
      gaps: [],
    });
    expect(callsBy("editor", requests)).toHaveLength(1);
  });
});

describe("Anthropic", () => {
  test("reports what it read from its cache", async () => {
    const usage = { input_tokens: 10, output_tokens: 1, cache_read_input_tokens: 500 };
    const { run } = await provider(({ role, input }, response) =>
      answer(response, claudes(textOfReply(HONEST[role](input)), { usage })),
    );
    expect((await run("anthropic:")).usage).toMatchObject({ input_tokens: 3 * 510, cached_tokens: 3 * 500 });
  });

  test("has a reply discarded that it could not hold to the schema", async () => {
    const failed = claudes(JSON.stringify(HONEST.planner()), { stop_reason: "schema_enforcement_failed" });
    const { run } = await provider(({ role }, response) => role === "planner" && answer(response, failed));
    await expect(run("anthropic:", EVERY_ROLE)).rejects.toThrow("could not hold it to the schema");
  });
});

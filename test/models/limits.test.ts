import { ChatOpenAI } from "@langchain/openai";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { role } from "../../src/models/role.ts";
import { BRIDGE } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { answer, KEY, provider } from "../support/providers.ts";
import { HONEST } from "../support/replies.ts";
import { RUN, textOfReply } from "../support/team.ts";

describe("a model's window", () => {
  test.each([
    ["openai:", 1_050_000],
    ["openai:gpt-6-luna", 1_050_000],
    ["anthropic:", 1_000_000],
    ["gemini:", 1_048_576],
    ["openrouter:", 1_000_000],
    ["openai:gpt-5.4", 1_050_000],
    ["openai:gpt-4", 8192],
    ["anthropic:claude-opus-5-5", 1_000_000],
    ["anthropic:claude-haiku-4-5", 200_000],
    ["openai:unheard-of", 128_000],
    ["openrouter:unheard/of", 128_000],
  ])("is, for %s, %i tokens", async (model, window) => {
    const { services } = await provider();
    expect((await services.models.chat(model, {})).window).toBe(window);
  });

  test("is what a user's own model says that it is", async () => {
    const { models } = (await provider()).services;
    const windowOf = async (model) =>
      (await models.chat(models.adopt("model", new ChatOpenAI({ model, apiKey: KEY })), {})).window;
    expect([await windowOf("gpt-4o"), await windowOf("unheard-of")]).toEqual([128_000, 32_000]);
  });

  test("lets the default model read what --read-tokens asks for, and by default no more than is cheap", async () => {
    const day = (at) =>
      `## Day ${at}\n\n${`On day ${at} the ferry left its pier late, and came back later. `.repeat(16)}`;
    const log = { name: "log.md", text: Array.from({ length: 1000 }, (_, at) => day(at)).join("\n\n") };
    const { run, requests } = await provider(undefined, {}, HONEST);
    const longestPrompt = () => Math.max(...requests.splice(0).map(({ body }) => JSON.stringify(body.input).length));
    const { warnings } = await run("openai:", { sources: [BRIDGE, log], readTokens: 600_000 });
    expect([longestPrompt() > log.text.length, warnings]).toEqual([true, []]);
    await run("openai:", { sources: [BRIDGE, log] });
    expect(longestPrompt() / 3.2).toBeLessThan(272_000);
  });

  test.each([
    ["compatible:m", {}, /300,000 is cut to 22,400.*32,000 tokens.*COPYDESK_WINDOW/],
    ["openai:", { tokenBudget: 100_000 }, /300,000 is cut to 40,000.*--token-budget/],
  ])("or a token budget that cuts --read-tokens is named: %s %j", async (model, options, words) => {
    const { run } = await provider();
    expect(await run(model, { readTokens: 300_000, ...options })).toMatchObject({
      status: "approved",
      warnings: [{ code: "read_tokens_cut", message: expect.stringMatching(words) }],
    });
    expect((await run(model, options)).warnings).toEqual([]);
  });
});

describe("a schema with bounds", () => {
  const error = {
    message: "Provider returned error",
    metadata: { raw: "output_config.format.schema: For 'integer' type, properties maximum, minimum are not supported" },
  };
  const hasBounds = ({ format }) => /"(?:m(?:in|ax)(?:imum|Items|Length)|exclusiveM\w+)":/.test(JSON.stringify(format));

  test.each([
    ["openrouter:", false],
    ["compatible:claude", true],
  ])("costs %s no strict JSON", async (model, learnsIt) => {
    // A reviewer's schema has bounds, and its repair is held to them.
    const reviews = ["Fine.", HONEST.reviewer()];
    const { run, requests } = await provider(
      (call, response) => call.format.strict && hasBounds(call) && answer(response, { error }, 400),
      {},
      { ...HONEST, reviewer: () => reviews.shift() },
    );
    expect((await run(model)).status).toBe("approved");
    expect(requests.findLast(({ role }) => role === "reviewer").format.strict).toBe(true);
    expect(requests.some(hasBounds)).toBe(learnsIt);
  });

  test.each(["anthropic:", "openrouter:"])("still tells %s those bounds", async (model) => {
    const { services, requests } = await provider(undefined, {}, () => ({ names: ["Ada"] }));
    const namer = role({
      name: "namer",
      instructions: "Name.",
      output: z.object({ names: z.array(z.string()).max(37) }),
    });
    await services.ask(namer, "x", { run: { ...RUN, model }, runtime: {} });
    expect([hasBounds(requests[0]), JSON.stringify(requests[0].body)]).toEqual([
      false,
      expect.stringMatching(/\b37\b/),
    ]);
  });
});

describe("an effort that the model refuses", () => {
  const effortOf = ({ body }) => body.reasoning?.effort ?? body.reasoning_effort;
  const unsupported = (effort) => `Unsupported value: '${effort}' is not supported with the 'gpt-6-luna' model.`;

  test.each([
    ["openai:", "minimal", "low", ["minimal"], unsupported],
    ["azure:mine", "max", "high", ["max", "xhigh"], unsupported],
    [
      "gemini:",
      "none",
      "low",
      ["none", "minimal"],
      (effort) => `Thinking level ${effort.toUpperCase()} is not supported.`,
    ],
    [
      "openrouter:",
      "none",
      "minimal",
      ["none"],
      () => "Reasoning is mandatory for this endpoint and cannot be disabled.",
    ],
  ])("gives way to the nearest that it takes: %s %s", async (model, effort, nearest, refused, words) => {
    const { run, requests } = await provider(
      (call, response) =>
        refused.includes(effortOf(call)) && answer(response, { error: { message: words(effortOf(call)) } }, 400),
    );
    const said = [];
    const result = await run(model, { effort, onEvent: ({ message }) => message && said.push(message) });
    expect(result).toMatchObject({ status: "approved", warnings: [] });
    expect(requests.map(effortOf)).toEqual([...refused, ...Array(3).fill(nearest)]);
    expect(said.at(-1)).toContain(`sent again with the effort ${nearest}`);
  });

  test("costs no other role its own", async () => {
    const { run, requests } = await provider(
      (call, response) => effortOf(call) === "low" && answer(response, { error: { message: unsupported("low") } }, 400),
    );
    expect((await run("openai:", EVERY_ROLE)).status).toBe("approved");
    expect(effortOf(requests[0])).toBe("low");
    expect(effortOf(requests.find(({ role }) => role === "writer"))).toBe("medium");
  });
});

test("a model that can't stop thinking has room for it under --effort none", async () => {
  const cutOff = { type: "message", role: "assistant", content: [], stop_reason: "max_tokens", usage: {} };
  const { run } = await provider(({ body }, response) => body.max_tokens < 20_000 && answer(response, cutOff));
  expect(await run("anthropic:", { effort: "none" })).toMatchObject({ status: "approved", usage: { calls: 3 } });
});

test("thinking that is counted only in the total is counted as output", async () => {
  const { run } = await provider(({ role, input }, response) =>
    answer(response, {
      choices: [{ finish_reason: "stop", message: { role: "assistant", content: textOfReply(HONEST[role](input)) } }],
      usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 610 },
    }),
  );
  expect((await run("gemini:")).usage).toMatchObject({ input_tokens: 3 * 100, output_tokens: 3 * 510 });
});

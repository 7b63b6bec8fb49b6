import { setImmediate as turn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { EVERY_ROLE } from "../support/every-role.ts";
import { answer, KEY, provider } from "../support/providers.ts";
import { HONEST } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";

// Gateways and local servers each depart in their own way from the API that they offer.

test("a server that answers one call at a time doesn't time out on its queue", async () => {
  const queue = [];
  const { services, requests } = await provider(
    () => new Promise((release) => queue.push(release)),
    { COPYDESK_CALL_TIMEOUT: "2.5" },
    () => "{}",
  );
  const chat = await services.models.chat("ollama:", {});
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const request = { role: "r", messages: [{ role: "user", content: "x" }], schema: {}, maxTokens: 50 };
  let answered = 0;
  const calls = Array.from({ length: 12 }, () => chat.complete(request).then(() => answered++));
  while (queue.length < 12) await turn();
  for (const [before, release] of queue.slice().entries()) {
    vi.advanceTimersByTime(2000);
    release(false);
    while (answered === before) await turn();
  }
  await Promise.all(calls);
  expect(requests).toHaveLength(12);
});

test.each([
  [
    "gemini:",
    [{ error: { code: 400, message: "API key not valid.", status: "INVALID_ARGUMENT" } }],
    400,
    /refused the key \(400 API key not valid.\). Check GEMINI_API_KEY/,
  ],
  [
    "openrouter:",
    { error: { code: 402, message: "Insufficient credits" } },
    200,
    /no quota left \(402 Insufficient credits\)/,
  ],
  [
    "openrouter:",
    { choices: [{ error: { code: 400, message: "Provider returned error", metadata: { raw: "Too odd" } } }] },
    200,
    /Provider returned error: Too odd/,
  ],
  ["compatible:m", { detail: "No such route" }, 422, /No such route/],
])("an error of %s is shown in its own words, after one request", async (model, body, status, expected) => {
  const { run, requests } = await provider((_, response) => answer(response, body, status));
  await expect(run(model)).rejects.toThrow(expected);
  expect(requests).toHaveLength(1);
});

test.each([
  ["azure:mine", 3],
  ["compatible:thinker", 4],
])("%s gets max_completion_tokens where it wants that", async (model, count) => {
  const error = {
    message:
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  };
  const { run, requests } = await provider(({ body }, response) => body.max_tokens && answer(response, { error }, 400));
  expect([(await run(model)).status, requests.length]).toEqual(["approved", count]);
});

/** A compatible server is held to a schema only for a repair. */
function withOneRepair() {
  const reviews = ["Fine.", HONEST.reviewer()];
  return { ...HONEST, reviewer: () => reviews.shift() };
}

test("no schema has a list of types, which LM Studio refuses", async () => {
  const { run, requests } = await provider(undefined, {}, withOneRepair());
  await run("compatible:m");
  const schemas = JSON.stringify(requests.map(({ format }) => format));
  expect(schemas).toContain('"type":"null"');
  expect(schemas).not.toContain('"type":[');
});

test("a server with no JSON schemas, nor JSON mode, still works", async () => {
  const error = { message: "response_format is not supported" };
  const { run, requests } = await provider(
    ({ body }, response) => body.response_format && answer(response, { error }, 400),
    {},
    withOneRepair(),
  );
  expect((await run("compatible:plain")).status).toBe("approved");
  const reviews = requests.filter(({ role }) => role === "reviewer");
  expect(reviews.map(({ body }) => body.response_format?.type)).toEqual([
    undefined,
    "json_schema",
    "json_object",
    undefined,
  ]);
});

test("a hosted model that takes no JSON schema is told the shape in words", async () => {
  const error = { message: "json_schema is not supported by this model" };
  const { run, requests } = await provider(({ format }, response) => format.strict && answer(response, { error }, 400));
  expect((await run("openrouter:plain", EVERY_ROLE)).status).toBe("approved");
  const plans = requests.filter(({ role }) => role === "planner");
  expect(plans.map(({ body }) => JSON.stringify(body.messages).includes("needs_all"))).toEqual([false, true]);
});

test.each([
  ["openai:", "OPENAI_BASE_URL", "/v1", "/v1/responses"],
  ["anthropic:", "ANTHROPIC_BASE_URL", "", "/v1/messages"],
  ["compatible:m", "COPYDESK_COMPATIBLE_URL", "/v1/", "/v1/chat/completions"],
  ["ollama:", "OLLAMA_BASE_URL", "", "/api/chat"],
])("the password and the query in the address of %s go with each request", async (model, variable, base, path) => {
  const { origin, requests } = await standIn(HONEST);
  const { run } = await provider(undefined, { [variable]: `${origin.replace("//", "//me:p%40ss@")}${base}?key=a%2Bb` });
  expect((await run(model)).status).toBe("approved");
  expect(requests[0]).toMatchObject({
    path: `${path}?key=a%2Bb`,
    headers: { authorization: `Basic ${btoa("me:p@ss")}` },
  });
});

test("a key that is a common word is left alone in a text", async () => {
  const { run } = await provider(undefined, { COPYDESK_COMPATIBLE_KEY: "Bridge" });
  expect((await run("compatible:m")).final_output).toContain("Harbour Bridge");
});

test("Azure gets its key in its own header, at the v1 address of an endpoint copied from the portal", async () => {
  const { origin, requests } = await standIn(HONEST);
  const copied = `${origin}/openai/deployments/mine/chat/completions?api-version=2025-01-01-preview`;
  await (await provider(undefined, { AZURE_OPENAI_ENDPOINT: copied })).run("azure:mine");
  expect(requests[0]).toMatchObject({ path: "/openai/v1/chat/completions", headers: { "api-key": KEY } });
});

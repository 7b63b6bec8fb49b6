import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { role } from "../../src/models/role.ts";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { answer, provider } from "../support/providers.ts";
import { drafted, HONEST, paragraph, reworded } from "../support/replies.ts";
import { RUN, setUp } from "../support/team.ts";

/** Its draft is long enough for an editor. */
const TEAM = { ...HONEST, writer: () => drafted(paragraph(...Object.keys(REWORDED).map(reworded))) };
const LIMITS = ["max_tokens", "max_output_tokens"];

/** A request's body as JSON, with its messages cut after the marker. A reply's limit is no part of a cache's key. */
function upToTheMarker({ body }, marker) {
  const { input, messages = input, ...settings } = body;
  const turns = JSON.stringify(messages).split(marker);
  expect(turns, "one marker").toHaveLength(2);
  return {
    settings: JSON.stringify(settings, (key, value) => (LIMITS.includes(key) ? undefined : value)),
    turns: turns[0],
  };
}

describe.each([
  ["openai:", '"prompt_cache_breakpoint":{"mode":"explicit"}'],
  ["anthropic:", '"cache_control":{"type":"ephemeral"}'],
  ["openrouter:", '"cache_control":{"type":"ephemeral"}'],
])("the requests to %s", (model, marker) => {
  test.each([
    ["by default", {}],
    ["at a chosen effort", { effort: "high" }],
    ["with a user's own instructions", { instructions: { writer: "Be brief.", reviewer: "{default} Be strict." } }],
  ])("are the same for all four roles up to the cache marker, which follows the sources: %s", async (_, options) => {
    const { run, requests } = await provider(undefined, {}, TEAM);
    expect((await run(model, options)).status).toBe("approved");
    expect(requests.map(({ role }) => role).sort()).toEqual(["editor", "judge", "reviewer", "writer"]);

    const [first, ...others] = requests.map((request) => upToTheMarker(request, marker));
    expect(others).toEqual([first, first, first]);
    for (const fact of Object.values(FACTS)) expect(first.turns).toContain(fact);
    expect(first.turns).not.toContain(TASK);
  });

  test("share that opening with a researcher who reads everything", async () => {
    const { run, requests } = await provider(undefined, {}, TEAM);
    await run(model, EVERY_ROLE);
    const openingOf = (name) =>
      upToTheMarker(
        requests.find(({ role }) => role === name),
        marker,
      );
    expect(openingOf("researcher")).toEqual(openingOf("writer"));
  });

  test("have each schema once, and the sources once", async () => {
    const { run, requests } = await provider(undefined, {}, TEAM);
    await run(model, EVERY_ROLE);
    // The name of a field that only this role's reply has. In a JSON schema, it is followed by a colon only as a property.
    const fields = {
      planner: "needs_all",
      researcher: "points",
      editor: "needs",
      judge: "verdicts",
      reviewer: "score",
    };
    for (const { role, body } of requests) {
      const count = (words) => JSON.stringify(body).replaceAll('\\"', '"').split(words).length - 1;
      for (const [owner, field] of Object.entries(fields))
        expect(count(`"${field}":`), `${field} for the ${role}`).toBe(owner === role ? 1 : 0);
      if (role !== "planner") expect(count(FACTS.p3s1), role).toBe(1);
    }
    expect(requests).toHaveLength(6);
  });
});

describe("OpenAI", () => {
  test("is told to cache only at the marker, under a key that follows the sources", async () => {
    const { run, requests } = await provider();
    await run("openai:");
    await run("openai:", { task: "Describe the bridge" });
    await run("openai:", { sources: [{ ...BRIDGE, text: `${BRIDGE.text}\nIt is grey.` }] });
    for (const { body } of requests) expect(body.prompt_cache_options).toEqual({ mode: "explicit" });
    const [first, same, other] = requests
      .filter(({ role }) => role === "writer")
      .map(({ body }) => body.prompt_cache_key);
    expect([same === first, other === first]).toEqual([true, false]);
  });

  test("has a model that takes no marker asked without one from then on", async () => {
    const error = { message: "Unknown parameter: 'prompt_cache_options'." };
    const { run, requests } = await provider(
      ({ body }, response) =>
        /prompt_cache_(?:options|breakpoint)/.test(JSON.stringify(body)) && answer(response, { error }, 400),
    );
    expect([(await run("openai:gpt-4.1")).status, requests.length]).toEqual(["approved", 4]);
  });
});

describe("calls that start together on long sources", () => {
  const counter = role({ name: "counter", instructions: "Count.", output: z.object({ n: z.number() }) });
  const prefix = { system: "Read.", shared: "word ".repeat(5000), own: "" };

  /** The first call gets its reply only once it is released. */
  function withFirstHeld() {
    let release = () => {};
    const first = new Promise((done) => {
      release = () => done({ n: 1 });
    });
    const { services, calls } = setUp({ counter: vi.fn(() => ({ n: 2 })).mockReturnValueOnce(first) });
    const ask = (id, options) =>
      services.ask(counter, { id }, { run: { ...RUN, id }, runtime: {}, prefix, ...options });
    return { ask, calls, release };
  }

  test("let one go first, so that the others find the cache warm", async () => {
    const { ask, calls, release } = withFirstHeld();
    const together = [ask("a"), ask("b"), ask("c")];
    await vi.waitUntil(() => calls.length > 0, 60_000);
    await ask("on other sources", { prefix: undefined });
    expect(calls.map(({ input }) => input.id)).toEqual(["a", "on other sources"]);
    release();
    expect((await Promise.all(together)).map(({ reply }) => reply.n)).toEqual([1, 2, 2]);
  });

  test("can be stopped while they wait for another run's call", async () => {
    const { ask, calls, release } = withFirstHeld();
    const first = ask("a");
    await vi.waitUntil(() => calls.length > 0, 60_000);
    const signal = AbortSignal.abort(new Error("stop"));
    await expect(ask("b", { runtime: { signal } })).rejects.toThrow("stop");
    release();
    await first;
  });
});

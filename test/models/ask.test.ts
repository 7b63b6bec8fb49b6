import { expect, test, vi } from "vitest";
import { z } from "zod";
import { createAsk } from "../../src/models/ask.ts";
import { role } from "../../src/models/role.ts";
import { RUN, setUp } from "../support/team.ts";

const counter = role({ name: "counter", instructions: "Count.", output: z.object({ n: z.number() }) });
const options = (run = {}, rest = {}) => ({ run: { ...RUN, ...run }, runtime: {}, maxTokens: 100, ...rest });

test.each([
  ["prose", 'Here you are: {"n": 3} Enjoy.'],
  ["a code fence", 'Use {braces}:\n```json\n{"n": 3}\n```'],
  ["thinking", '<think>Maybe {"n": 2}?</think>{"n": 3}'],
])("JSON inside %s needs no repair", async (_, text) => {
  expect(await setUp({ counter: [text] }).services.ask(counter, "x", options())).toEqual({
    reply: { n: 3 },
    warnings: [],
  });
});

test("a reply that breaks the schema is repaired once, with its fault, and both calls count", async () => {
  const { services, calls } = setUp({ counter: [{ n: "three" }, { n: 3 }] });
  expect((await services.ask(counter, "x", options())).reply).toEqual({ n: 3 });
  expect(calls[1].messages.at(-1).content).toContain("n: Invalid input");
  expect(await services.store.usage(RUN.id)).toEqual({
    calls: 2,
    input_tokens: 200,
    output_tokens: 20,
    cached_tokens: 0,
  });
});

test("a finished call is answered from the log, in another process too, but not in another run", async () => {
  const { services } = setUp({ counter: [{ n: 1 }, { n: 2 }] });
  await services.ask(counter, "x", options());
  const restarted = createAsk(services.store, (name) => services.models.chat(name, {}));
  expect((await restarted(counter, "x", options())).reply).toEqual({ n: 1 });
  expect((await restarted(counter, "x", options({ id: "other" }))).reply).toEqual({ n: 2 });
});

test("parallel calls share one limit", async () => {
  let [now, most] = [0, 0];
  const slow = async () => {
    most = Math.max(most, ++now);
    await expect.poll(() => most, { timeout: 30_000 }).toBeGreaterThanOrEqual(3);
    await new Promise((done) => setTimeout(done, 10));
    now--;
    return { n: 1 };
  };
  const { services } = setUp({ counter: slow });
  await Promise.all([..."abcdefg"].map((input) => services.ask(counter, input, options({ maxParallelCalls: 3 }))));
  expect(most).toBe(3);
});

test("parallel calls share one budget, which holds tokens back for the check", async () => {
  const { services } = setUp({ counter: () => ({ n: 1 }) });
  const run = { tokenBudget: 1000 };
  const answers = await Promise.all([..."abcdefghijkl"].map((input) => services.ask(counter, input, options(run))));
  const { input_tokens, output_tokens } = await services.store.usage(RUN.id);
  expect(input_tokens + output_tokens).toBe(660);
  expect(answers.at(-1)).toMatchObject({ reply: undefined, warnings: [{ code: "budget_spent" }] });
  expect((await services.ask(counter, "check", options(run, { forTheCheck: true }))).reply).toEqual({ n: 1 });
});

test("a budget doesn't have the call log added up again for each of many calls", async () => {
  const { services } = setUp({ counter: () => ({ n: 1 }) });
  const usage = vi.spyOn(services.store, "usage");
  await Promise.all([..."abcdefghijkl"].map((input) => services.ask(counter, input, options({ tokenBudget: 1e6 }))));
  expect(usage).toHaveBeenCalledOnce();
});

test("a prompt that doesn't fit the window is not sent", async () => {
  expect((await setUp().services.ask(counter, "word ".repeat(40_000), options())).warnings).toMatchObject([
    { code: "prompt_too_long" },
  ]);
});

test("an aborted run makes no call", async () => {
  const runtime = { signal: AbortSignal.abort(new Error("stop")) };
  await expect(setUp().services.ask(counter, "x", options({}, { runtime }))).rejects.toThrow("stop");
});

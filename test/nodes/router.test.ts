import { expect, test } from "vitest";
import { castTeam } from "../../graphs/roles.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { setUp, unavailable } from "../support/team.ts";

const route = (script, state, context = {}, options = {}) =>
  castTeam(setUp(script, options).services).router({ task: TASK, ...state }, { context });
const codes = (update) => update.warnings.value.map(({ code }) => code);

test("sources mean the researched route, with no model call, and leave only a reference in state", async () => {
  const update = await route({}, { sources: [BRIDGE] });
  expect(update.route).toBe("researched");
  expect(update.sources).toEqual([{ snapshot: expect.stringMatching(/^[0-9a-f]{64}$/) }]);
});

test("without sources the model picks the route", async () => {
  expect((await route({ router: [{ route: "reviewed" }] }, {})).route).toBe("reviewed");
});

test("a model can't pick the researched route: after one repair the run stops, and blames the model", async () => {
  const router = [{ route: "researched" }, { route: "researched" }];
  await expect(route({ router }, {})).rejects.toThrow(/router.*compatible:scripted/);
});

test("keyless, a task without sources goes straight to the writer, with no call", async () => {
  expect((await route({}, {}, { steps: "small" })).route).toBe("direct");
});

test("keyless, it warns of a language and of instructions that no model will follow", async () => {
  const state = { sources: [BRIDGE], language: "de" };
  const instructions = { editor: "Be brief." };
  expect(codes(await route({}, state, { instructions }))).toEqual([]);
  expect(codes(await route({}, state, { instructions, steps: "small" }))).toEqual([
    "language_unsupported",
    "instructions_unused",
  ]);
});

test("a route that the user named needs no call, and unread sources are mentioned", async () => {
  const update = await route({}, { route: "planned", sources: [BRIDGE] });
  expect([update.route, codes(update)]).toEqual(["planned", ["sources_unused"]]);
});

test("the researched route is refused without sources", async () => {
  await expect(route({}, { route: "researched" })).rejects.toThrow(/needs sources/);
});

test("the context is copied into state, with its defaults", async () => {
  const { run } = await route({}, { sources: [BRIDGE] }, { run: "mine", tokenBudget: 900 });
  expect(run).toMatchObject({ id: "mine", tokenBudget: 900, maxRevisions: 2, judge: "model", steps: "large" });
});

test("the length comes from the task unless it is given", async () => {
  const state = { task: "Write a 1,200-word briefing on bridges", route: "direct" };
  expect((await route({}, state, { steps: "small" })).words).toBe(1200);
  expect((await route({ router: [{ words_asked: 1200, route: "direct" }] }, { task: state.task })).words).toBe(1200);
  expect((await route({}, { ...state, words: 90 })).words).toBe(90);
});

test("an embedded model works in small steps under the embedded judge", async () => {
  const { run } = await route({}, { sources: [BRIDGE] }, {}, { name: "local:tiny" });
  expect(run).toMatchObject({ steps: "small", judge: "local" });
});

test("defaults that can't be loaded give way to safe choices, each with its cause", async () => {
  const update = await route({}, { sources: [BRIDGE] }, {}, { models: { chat: unavailable, reranker: unavailable } });
  expect(update.run).toMatchObject({ model: "none", judge: "rules", reranker: false });
  expect(update.warnings.value.map(({ message }) => message)).toEqual([
    expect.stringContaining("no hub"),
    expect.stringContaining("no hub"),
  ]);

  const noJudge = await route(
    {},
    { sources: [BRIDGE] },
    {},
    { name: "local:tiny", models: { entailment: unavailable } },
  );
  expect(noJudge.run.judge).toBe("rules");
});

test.each([
  [{ model: "local:" }, { chat: unavailable }],
  [{ judge: "local" }, { entailment: unavailable }],
])("a model that the user named must load: %o", async (context, models) => {
  await expect(route({}, { sources: [BRIDGE] }, context, { models })).rejects.toThrow(/no hub/);
});

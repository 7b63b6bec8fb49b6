import { expect, test } from "vitest";
import { castTeam } from "../../graphs/roles.ts";
import { BRIDGE } from "../support/bridge.ts";
import { planned } from "../support/replies.ts";
import { setUp, snapshotted, stateOf } from "../support/team.ts";

async function scout({ plan, ...state }, found = {}) {
  const { services } = setUp();
  const asked = [];
  async function withWeb(_, queries) {
    asked.push(...queries.map(({ question }) => question));
    return { id: "after", documents: [{}], warnings: [], ...found };
  }
  const node = castTeam({ ...services, sources: { withWeb } }).research.scout;
  const sources = await snapshotted(services, BRIDGE);
  const questions = plan?.parts ?? [];
  const update = await node(stateOf({ sources, plan, questions, searched: [], run: { steps: "small" }, ...state }), {});
  return { ...update, asked };
}

test("keyless, before the plan it searches for the task, without its instruction words", async () => {
  expect(await scout({ plan: null })).toMatchObject({
    asked: ["the Harbour Bridge"],
    sources: [{ snapshot: "after" }],
  });
});

test("after it, only for questions that are new, each with its subject", async () => {
  const plan = { parts: ["The Harbour Bridge", "What did it cost?"], subject: "Harbour Bridge" };
  expect((await scout({ plan, searched: ["the Harbour Bridge"] })).asked).toEqual([
    "Harbour Bridge: What did it cost?",
  ]);
});

test("a failed search is a fault only if there is nothing else to read", async () => {
  const warnings = [{ code: "search_failed", message: "Down." }];
  expect((await scout({ plan: null }, { warnings })).warnings).toEqual(warnings);
  await expect(scout({ plan: null }, { warnings, documents: [] })).rejects.toThrow("Down.");
});

test("with a capable planner it waits for the plan, and searches for each section's first two queries and the task", async () => {
  const run = { steps: "large" };
  const { sections } = planned([{ question: "Cost?", queries: ["bridge cost", "bridge loan", "bridge toll"] }]);
  expect((await scout({ plan: null, run })).asked).toEqual([]);
  expect((await scout({ plan: { parts: ["Cost?"], sections }, run })).asked).toEqual([
    "bridge cost",
    "bridge loan",
    "Write a briefing on the Harbour Bridge",
  ]);
});

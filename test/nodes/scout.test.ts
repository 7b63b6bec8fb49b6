import { expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { planned } from "../support/replies.ts";
import { stateOf } from "../support/team.ts";

async function scout(state, found = {}) {
  const asked = [];
  async function withWeb(_, queries) {
    asked.push(...queries.map(({ question }) => question));
    return { id: "after", documents: [{}], warnings: [], ...found };
  }
  const update = await teamNodes({ sources: { withWeb } }).scout(
    stateOf({ sources: [{ snapshot: "before" }], searched: [], run: { steps: "small" }, ...state }),
    {},
  );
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
  expect((await scout({ plan: null }, { warnings })).notices).toEqual(warnings);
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

import { expect, test } from "vitest";
import { scoutNode } from "../../nodes/scout.ts";
import { stateOf } from "../support/team.ts";

async function scout(state, found = {}) {
  const asked = [];
  const withWeb = async (_, queries) =>
    asked.push(...queries.map(({ question }) => question)) && { id: "after", documents: [{}], warnings: [], ...found };
  const update = await scoutNode({ sources: { withWeb } })(
    stateOf({ sources: [{ snapshot: "before" }], searched: [], ...state }),
    {},
  );
  return { ...update, asked };
}

test("before the plan it searches for the task, without its instruction words", async () => {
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

import { describe, expect, test } from "vitest";
import { USE_NEW_SOURCES } from "../../src/team/inheritance.ts";
import { TASK } from "../support/bridge.ts";
import { LONG, runNode } from "../support/nodes.ts";

const asking = (text, revising = { words: 100 }) => ({ request: { text, headings: ["Traffic"], revising } });
const replan = (planner, state) => runNode("replanner", { planner }, { ...asking("Add the upkeep"), ...state });
const UPKEEP = { question: "Who paints it?", queries: ["paint coat"], open: ["p3"] };

test("sources that the writer sees whole need no research and no call, and count as read", async () => {
  expect(await replan([])).toMatchObject({ questions: [], readings: [{ passages: [1, 2, 3] }] });
});

test.each([
  ["long sources", LONG],
  ["the web", { web: true }],
  ["a sheet", { sources: [{ name: "tolls.csv", text: "lane,toll\nNorth,3\nSouth,4" }] }],
])("with %s the model says what to look for, and the plan keeps its parts", async (_, state) => {
  const { plan, questions, calls } = await replan([{ research: [UPKEEP] }], state);
  expect(calls[0].input).toMatchObject({ request: "Add the upkeep", headings: ["Traffic"] });
  expect(questions).toEqual([UPKEEP.question]);
  expect(plan).toMatchObject({ parts: ["The bridge"], followUps: [UPKEEP] });
});

test("a change of wording needs no research", async () => {
  expect((await replan([{ research: [] }], LONG)).questions).toEqual([]);
});

test("sources that were added are read, whatever the model thinks of them", async () => {
  const { plan } = await replan([{ research: [] }], { ...LONG, ...asking("Update it", { words: 100, firstAdded: 4 }) });
  expect(plan.followUps).toMatchObject([{ question: TASK, open: [expect.stringMatching(/^p4-p\d+$/)] }]);
});

test("replies that stay unusable stop the run, and blame the model", async () => {
  await expect(replan(["No.", "Still no."], LONG)).rejects.toThrow(/planner.*compatible:scripted/);
});

describe("keyless", () => {
  const run = { steps: "small" };

  test("a request is one more question under its own heading, with a warning", async () => {
    expect(await replan([], { run, ...asking("Who paints it?") })).toMatchObject({
      questions: ["Who paints it?"],
      plan: { followUps: [{ heading: "Who paints it?" }] },
      warnings: [{ code: "feedback_limited" }],
    });
  });

  test("new sources are asked the plan's own questions", async () => {
    const { questions, warnings } = await replan([], { run, ...asking(USE_NEW_SOURCES) });
    expect([questions, warnings]).toEqual([["The bridge"], undefined]);
  });
});

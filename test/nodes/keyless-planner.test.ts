import { expect, test } from "vitest";
import { runNode } from "../support/nodes.ts";

const plan = (script, state) => runNode("planner", script, { plan: null, ...state });
const run = { steps: "small" };

test("code splits the task and names its subject, with no warning", async () => {
  const update = await plan({}, { task: "When was the Harbour Bridge opened, and what did it cost?", run });
  expect(update.plan).toMatchObject({
    parts: ["When was the Harbour Bridge opened?", "What did it cost?"],
    subject: "Harbour Bridge",
  });
  expect(update.warnings).toBeUndefined();
});

test("an uncovered task gets no questions", async () => {
  const update = await plan({}, { task: "Write a 500-word briefing on penguin migration", run });
  expect(update.plan.parts).toEqual([]);
  expect(update.gaps).toEqual([{ question: "Penguin migration" }]);
});

test("two subjects are researched apart if the sources know only one", async () => {
  const update = await plan({}, { task: "Write about the Harbour Bridge and the Eiffel Tower", run });
  expect(update.plan.parts).toEqual(["The Harbour Bridge", "The Eiffel Tower"]);
});

test.each(["Summarize the whole meeting.", "List the action items.", "What are the key points?"])(
  "%s names no subject, and so asks for a digest",
  async (task) => {
    expect((await plan({}, { task, run })).plan.parts).toEqual([""]);
  },
);

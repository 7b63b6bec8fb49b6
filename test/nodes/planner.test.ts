import { expect, test } from "vitest";
import { plannerNode } from "../../nodes/planner.ts";
import { BRIDGE } from "../support/bridge.ts";
import { setUp, snapshotted, stateOf } from "../support/team.ts";

async function plan(script, state) {
  const { services, calls } = setUp(script);
  const update = await plannerNode(services)(stateOf({ sources: await snapshotted(services, BRIDGE), ...state }), {});
  return { ...update, calls };
}

test("it sees an outline of the sources, and its questions lose their repeats", async () => {
  const update = await plan({ planner: [{ goal: "g", questions: ["Who paid?", " Who paid? ", "", "What crosses?"] }] });
  expect(update.plan.parts).toEqual(["Who paid?", "What crosses?"]);
  expect(update.calls[0].input.outline).toContainEqual(expect.stringContaining("The Harbour Bridge > Traffic"));
});

test("an uncovered task gets no questions and no model call", async () => {
  const update = await plan({}, { task: "Write a 500-word briefing on penguin migration" });
  expect(update.plan.parts).toEqual([]);
  expect(update.unanswered).toEqual([{ question: "Penguin migration" }]);
});

test("the uncovered half of a task is a gap, whatever the model asks", async () => {
  const task = "When was the Harbour Bridge opened, and how do Antarctic penguins migrate?";
  const update = await plan({ planner: [{ goal: "g", questions: ["When was it opened?"] }] }, { task });
  expect(update.unanswered).toEqual([{ question: "How do Antarctic penguins migrate?" }]);
});

test("so is the uncovered one of two subjects", async () => {
  const update = await plan(
    { planner: [{ goal: "g", questions: ["When was it opened?"] }] },
    { task: "Write about the Harbour Bridge and the Eiffel Tower" },
  );
  expect(update.unanswered).toEqual([{ question: "The Eiffel Tower" }]);
});

test("after two invalid replies the task is the only question", async () => {
  const update = await plan({ planner: ["No.", "Still no."] });
  expect(update.plan.parts).toEqual(["The Harbour Bridge"]);
  expect(update.notices).toMatchObject([{ code: "invalid_reply" }]);
});

test("in small steps code splits the task and names its subject, with no warning", async () => {
  const update = await plan(
    {},
    { task: "When was the Harbour Bridge opened, and what did it cost?", run: { steps: "small" } },
  );
  expect(update.plan).toMatchObject({
    parts: ["When was the Harbour Bridge opened?", "What did it cost?"],
    subject: "Harbour Bridge",
  });
  expect(update.notices).toBeUndefined();
});

test("without sources it lays out steps", async () => {
  const update = await plan({ planner: [{ goal: "g", steps: ["Idea", "Example"] }] }, { route: "planned" });
  expect(update.plan.parts).toEqual(["Idea", "Example"]);
});

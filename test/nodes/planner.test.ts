import { describe, expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { planned } from "../support/replies.ts";
import { setUp, snapshotted, stateOf } from "../support/team.ts";

async function plan(script, state, sources = [BRIDGE]) {
  const { services, calls } = setUp(script);
  const update = await teamNodes(services).planner(
    stateOf({ plan: null, sources: await snapshotted(services, ...sources), ...state }),
    {},
  );
  return { ...update, calls };
}

describe("with a capable model", () => {
  test("it sees the catalog, and its sections lose their repeats", async () => {
    const update = await plan({ planner: [planned(["Who paid?", " Who paid? ", "", "What crosses?"])] });
    expect(update.plan).toMatchObject({ parts: ["Who paid?", "What crosses?"], reading: "whole" });
    expect(update.calls[0].input.catalog.sources).toMatchObject([
      { name: "bridge.md", title: "The Harbour Bridge", contents: ["Building (p1)", "Traffic (p2)", "Upkeep (p3)"] },
    ]);
  });

  test.each(["List the action items.", "Write a 500-word briefing on penguin migration"])(
    "code neither refuses nor finds a gap in: %s",
    async (task) => {
      const update = await plan({ planner: [planned(["What is there?"])] }, { task });
      expect(update.plan.parts).toEqual(["What is there?"]);
      expect(update.unanswered).toBeUndefined();
    },
  );

  test("the sections share the length that the model read in the task", async () => {
    const sections = [
      { question: "Built?", words: 300 },
      { question: "Used?", words: 100 },
    ];
    const task = "Summarise this 5,000-word report in 100 words";
    const update = await plan({ planner: [planned(sections, { words_asked: 100 })] }, { task });
    expect(update.words).toBe(100);
    expect(update.plan.sections.map(({ words }) => words)).toEqual([75, 25]);
  });

  test("--words overrules that length", async () => {
    const update = await plan({ planner: [planned(["Built?"], { words_asked: 100 })] }, { words: 250 });
    expect([update.words, update.plan.sections[0].words]).toEqual([250, 250]);
  });

  test("after two invalid replies the task is the only section", async () => {
    const update = await plan({ planner: ["No.", "Still no."] });
    expect(update.plan.parts).toEqual([TASK]);
    expect(update.notices).toMatchObject([{ code: "invalid_reply" }]);
  });

  test("without sources it lays out steps", async () => {
    const update = await plan({ planner: [{ goal: "g", steps: ["Idea", "Example"] }] }, { route: "planned" });
    expect(update.plan.parts).toEqual(["Idea", "Example"]);
  });
});

describe("keyless", () => {
  const run = { steps: "small" };

  test("code splits the task and names its subject, with no warning", async () => {
    const update = await plan({}, { task: "When was the Harbour Bridge opened, and what did it cost?", run });
    expect(update.plan).toMatchObject({
      parts: ["When was the Harbour Bridge opened?", "What did it cost?"],
      subject: "Harbour Bridge",
    });
    expect(update.notices).toBeUndefined();
  });

  test("an uncovered task gets no questions", async () => {
    const update = await plan({}, { task: "Write a 500-word briefing on penguin migration", run });
    expect(update.plan.parts).toEqual([]);
    expect(update.unanswered).toEqual([{ question: "Penguin migration" }]);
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
});

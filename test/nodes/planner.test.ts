import { describe, expect, test } from "vitest";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { LONG, runNode } from "../support/nodes.ts";
import { planned } from "../support/replies.ts";

const start = (script, state) => runNode("planner", script, { plan: null, ...state });
/** A pause is one of the things that get short sources a plan. */
const plan = (script, state) => start(script, { run: { pause: true }, ...state });

const sheetOf = (rows) => ({
  name: "tolls.csv",
  text: ["lane,toll", ...Array.from({ length: rows }, (_, n) => `Lane ${n},${n + 3}`)].join("\n"),
});
const OUTLINE = { text: "## Building\n\nWhen it was built.\n\n## Traffic\n\nWhat crosses it." };

describe("short sources", () => {
  test.each([
    ["a text", [BRIDGE]],
    ["a small sheet", [sheetOf(24)]],
  ])("are handed over with no call, and count as read: %s", async (_, sources) => {
    const { plan, questions, readings } = await start({}, { sources });
    expect([plan.reading, plan.parts, questions]).toEqual(["hand over", [TASK], []]);
    expect(readings[0].passages).toHaveLength(readings[0].of.passages);
  });

  test("are handed over under the user's outline", async () => {
    const { plan } = await start({}, { outline: OUTLINE });
    expect(plan).toMatchObject({ reading: "hand over", sections: [{ heading: "Building" }, { heading: "Traffic" }] });
  });

  test.each([
    ["the user pauses", { run: { pause: true } }],
    ["the planner has a model", { run: { models: { planner: "compatible:scripted" } } }],
    ["the researcher has instructions", { run: { instructions: { researcher: "Mind the dates." } } }],
    ["the text is long", { words: 2000 }],
    ["the web is searched", { web: true }],
    ["a sheet needs a query", { sources: [sheetOf(25)] }],
    ["they don't fit the run's budget", LONG],
  ])("get a plan if %s", async (_, state) => {
    expect((await start({ planner: [planned(["Built?"])] }, state)).questions).toEqual(["Built?"]);
  });
});

describe("when it plans", () => {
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
      expect(update.gaps).toBeUndefined();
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

  test("the user's outline keeps its headings, and a reply with other sections is repaired", async () => {
    const sections = ["Built?", "Used?"].map((question) => ({ question, heading: "Mine" }));
    const update = await plan({ planner: [planned(["Built?"]), planned(sections)] }, { outline: OUTLINE });
    expect(update.plan.sections).toMatchObject([
      { heading: "Building", question: "Built?" },
      { heading: "Traffic", question: "Used?" },
    ]);
  });

  test("after two invalid replies the run stops, and blames the model", async () => {
    await expect(plan({ planner: ["No.", "Still no."] })).rejects.toThrow(/planner.*compatible:scripted/);
  });

  test("with the budget spent the task is the only section", async () => {
    const update = await plan({}, { run: { tokenBudget: 10 } });
    expect(update.plan.parts).toEqual([TASK]);
    expect(update.warnings).toMatchObject([{ code: "budget_spent" }]);
  });

  test("without sources it lays out steps", async () => {
    const update = await plan({ planner: [{ goal: "g", steps: ["Idea", "Example"] }] }, { route: "planned" });
    expect(update.plan.parts).toEqual(["Idea", "Example"]);
  });
});

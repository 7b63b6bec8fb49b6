import { Annotation, Command, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { castTeam } from "../../graphs/roles.ts";
import { BRIDGE, FACTS, INVENTION } from "../support/bridge.ts";
import { paragraph, sentence } from "../support/replies.ts";
import { setUp, snapshotted, stateOf } from "../support/team.ts";

/** Runs the node in a graph of its own, since only there can it pause. `shown` is what the person saw at each pause. */
async function pause(given, ...answers) {
  const { services } = setUp();
  const state = stateOf({ sources: await snapshotted(services, BRIDGE), ...given });
  const graph = new StateGraph(Annotation.Root({ update: Annotation() }))
    .addNode("approval", async (_, runtime) => ({ update: await castTeam(services).approval(state, runtime) }))
    .addEdge(START, "approval")
    .compile({ checkpointer: new MemorySaver() });
  const thread = { configurable: { thread_id: "thread" } };
  const shown = [];
  let outcome = await graph.invoke({ update: null }, thread);
  for (const resume of answers) {
    shown.push(outcome.__interrupt__[0].value);
    outcome = await graph.invoke(new Command({ resume }), thread);
  }
  return { update: outcome.update, shown };
}

const QUOTED = { blocks: [paragraph(sentence(FACTS.p1s1, "p1s1"), sentence(INVENTION, "p1s3"))] };

test.each(["approve", "reject"])("before a draft it shows the plan, and a person may %s it", async (decision) => {
  const { update, shown } = await pause({}, decision);
  expect(shown).toMatchObject([{ status: "paused", awaiting: "plan", outline: ["The bridge"] }]);
  expect(shown[0].outline_text).toContain("## The bridge");
  expect(update).toEqual({ decision });
});

test("a draft is shown as it would be published, without what failed", async () => {
  const [shown] = (await pause(QUOTED, "approve")).shown;
  expect(shown).toMatchObject({ awaiting: "draft", sentences: [{ text: FACTS.p1s1 }], removed: [{ text: INVENTION }] });
});

test("a comment on the plan is a wish, and one on the draft is feedback too", async () => {
  const [answer, wishes] = [{ feedback: "Shorter." }, ["Add the costs."]];
  const revise = { decision: "revise", wishes: [...wishes, "Shorter."] };
  expect((await pause({ wishes }, answer)).update).toEqual({ ...revise, feedback: [] });
  expect((await pause({ wishes, ...QUOTED }, answer)).update).toMatchObject({
    ...revise,
    feedback: [{ person: "Shorter.", final: false }],
  });
});

test("an outline that is handed back approves the plan, and takes its place", async () => {
  expect((await pause({}, { outline: { text: "## Costs" } })).update).toEqual({
    decision: "approve",
    outline: { text: expect.stringContaining("## Costs"), struckOut: ["The bridge"] },
    plan: null,
  });
});

test.each([
  ["is not understood", {}, 42, "not understood"],
  ["names no outline", {}, { outline: "sonnet" }, "no outline named"],
  ["is an outline for a draft", QUOTED, { outline: { text: "## Costs" } }, "not understood"],
])("an answer that %s is asked for again, with the cause", async (_, state, answer, cause) => {
  const { update, shown } = await pause(state, answer, "reject");
  expect(shown[1].summary).toContain(cause);
  expect(update).toEqual({ decision: "reject" });
});

test("a draft of which nothing would be published needs no answer", async () => {
  expect((await pause({ blocks: [INVENTION] })).update).toEqual({ decision: "approve" });
});

test("only a keyless run warns that feedback can't change the wording", async () => {
  const codesIn = async (steps) =>
    (await pause({ ...QUOTED, run: { steps } }, "approve")).shown[0].warnings.map(({ code }) => code);
  expect([await codesIn("small"), await codesIn("large")]).toEqual([["feedback_limited"], []]);
});

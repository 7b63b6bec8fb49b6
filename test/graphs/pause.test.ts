import { Command, MemorySaver } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { after, changes, HONEST, idOf, instead, no, planned, reworded, sentence } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

/** Runs to the first pause, and gives each answer in turn. The context is given only once, as in Studio. */
async function answering(script, answers, { input, context } = {}) {
  const { services, calls } = setUp(script);
  const graph = buildTeam(services);
  graph.checkpointer = new MemorySaver();
  const thread = { configurable: { thread_id: "t" } };
  const pauses = [];
  let state = await graph.invoke(
    { task: TASK, sources: [BRIDGE], ...input },
    { ...thread, context: { model: "compatible:scripted", pause: true, ...context } },
  );
  for (const resume of answers) {
    pauses.push(state.__interrupt__.at(-1).value);
    state = await graph.invoke(new Command({ resume }), thread);
  }
  expect(state.__interrupt__).toBeUndefined();
  return { result: state, pauses, calls };
}

test("it waits on the plan, then on the draft with its verdicts, and no call is made twice", async () => {
  const { result, pauses, calls } = await answering(HONEST, ["approve", { approve: true }]);
  expect(pauses).toMatchObject([
    { awaiting: "plan", outline: HONEST.planner().sections.map(({ question }) => question) },
    { awaiting: "draft", final_output: result.final_output },
  ]);
  expect(pauses[1].sentences[1]).toMatchObject({ text: REWORDED.p1s1, verdict: "supported" });
  expect([result.status, calls.length]).toEqual(["approved", 5]);
});

test("a rejected plan is not researched", async () => {
  expect((await answering({ planner: [HONEST.planner] }, ["reject"])).result).toMatchObject({
    status: "rejected",
    final_output: "",
  });
});

test("feedback on the plan goes back to the planner", async () => {
  const planner = [HONEST.planner, ({ also_asked }) => planned(also_asked)];
  expect((await answering({ planner }, ["Who paints the bridge?", "reject"])).pauses[1].outline).toEqual([
    "Who paints the bridge?",
  ]);
});

test("feedback on the draft is revised and checked, even with no revisions left, and is never evidence", async () => {
  const obey = ({ draft, problems }) =>
    changes(after(idOf(draft, REWORDED.p2s2), sentence(problems[0].problem, "p1s1")));
  const { result } = await answering(
    { ...HONEST, writer: [HONEST.writer, obey] },
    ["approve", { feedback: INVENTION }, "approve"],
    { context: { maxRevisions: 0 } },
  );
  expect(result).toMatchObject({ status: "needs_review", revisions: 1, removed: [{ text: INVENTION }] });
  expect(result.final_output).not.toContain(INVENTION);
});

test("feedback that is met can end approved", async () => {
  const cut = ({ draft }) =>
    changes(instead(idOf(draft, REWORDED.p1s3)), instead(idOf(draft, REWORDED.p2s2), reworded("p2s2")));
  const { result } = await answering({ ...HONEST, writer: [HONEST.writer, cut] }, [
    "approve",
    "Drop the loan.",
    "approve",
  ]);
  expect([result.status, result.final_output.includes("loan")]).toEqual(["approved", false]);
});

test("a person's approval doesn't stand in for the reviewer's", async () => {
  const { result } = await answering({ ...HONEST, reviewer: [no()] }, ["approve", "approve"], {
    context: { maxRevisions: 0 },
  });
  expect(result.status).toBe("needs_review");
});

test("an answer that means nothing is asked for again", async () => {
  const { pauses } = await answering({ planner: [HONEST.planner] }, [42, "reject"]);
  expect(pauses.map(({ awaiting }) => awaiting)).toEqual(["plan", "plan"]);
});

test("with no model, feedback is researched as a question", async () => {
  const options = { input: { task: "Trains and tracks" }, context: { model: "none" } };
  const { result, pauses } = await answering({}, ["approve", "How much paint is needed?", "approve"], options);
  expect([pauses[1].final_output.includes(FACTS.p3s1), result.final_output.includes(FACTS.p3s1)]).toEqual([
    false,
    true,
  ]);
  expect(result.warnings).toMatchObject([{ code: "feedback_limited" }]);
  expect(pauses.map(({ warnings }) => warnings.map(({ code }) => code))).toEqual([
    [],
    ["feedback_limited"],
    ["feedback_limited"],
  ]);
});

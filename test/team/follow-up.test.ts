import { MemorySaver } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { buildTeam } from "../../graphs/team.ts";
import { cellJudge, cellReader, setUpQuestions } from "../support/questions.ts";
import { found, HONEST, rulings } from "../support/replies.ts";
import { fact, reported, reporter, setUpReport, textsOf } from "../support/reporting.ts";

const FILES = { "a.md": [fact("Ash", 12), fact("Elm", 30)] };
const WHAT_IF = "If Ash had 20 vans, as you suppose, the two would have 50.";

function answering(reply) {
  const script = reporter();
  const judge = (input) => ({
    verdicts: script
      .judge(input)
      .verdicts.map((each, at) =>
        input.sentences[at].sentence === WHAT_IF ? { ...each, verdict: "supported" } : each,
      ),
  });
  return { ...script, judge, writer: (input) => (input.earlier && !input.draft ? reply(input) : script.writer(input)) };
}

test("a follow-up knows the earlier turn, shares its prefix, and is only the new answer, in two rounds of calls", async () => {
  const { write, calls } = setUpReport(
    FILES,
    answering(() => `${reported("Elm", 30)} [p2s1]`),
  );
  const first = await write();
  const [{ shared }] = calls.splice(0);
  const result = await write({ task: "And Elm alone?", sources: [], model: undefined, after: first.run_id });
  expect([textsOf(result), result.status, result.parent]).toEqual([[reported("Elm", 30)], "approved", first.run_id]);
  expect(calls.map(({ role }) => role).sort()).toEqual(["judge", "reviewer", "writer"]);
  expect(new Set(calls.map((call) => call.shared))).toEqual(new Set([shared]));
  expect(calls[0].input.earlier).toEqual([
    { question: "Report on the vans.", answer: expect.stringContaining(reported("Ash", 12)) },
  ]);
});

test("a figure that the person supposed in any turn can be used, and is cited as the request's", async () => {
  const reply = ({ task }) =>
    task.startsWith("So") ? `${WHAT_IF} [p2s1] [= p0s1('20') + p2s1('30')]` : `${reported("Elm", 30)} [p2s1]`;
  const { write } = setUpReport(FILES, answering(reply));
  const second = await write({
    task: "Suppose that Ash had 20 vans. What has Elm?",
    sources: [],
    after: (await write()).run_id,
  });
  const third = await write({ task: "So how many together?", sources: [], after: second.run_id });
  expect(third.sentences).toMatchObject([{ text: WHAT_IF, evidence: [{}, { source: "the request" }] }]);
});

test("an earlier answer is no evidence", async () => {
  const { write, calls } = setUpReport(
    FILES,
    answering(() => `${reported("Elm", 30)} [p2s1]`),
  );
  await write({ task: "And Elm?", sources: [], after: (await write()).run_id });
  expect(calls.at(-1).role === "judge" ? calls.at(-1) : calls.at(-2)).toSatisfy(
    ({ messages }) => !messages[1].content.includes(reported("Ash", 12)),
  );
});

test("after a table it answers by SQL over the cells, with one call for the query", async () => {
  const ANSWER = "2 contracts have a cap above £300,000.";
  const sql = "SELECT count(*) AS n FROM table_of_the_documents WHERE cap > 300000";
  const { table, services, calls } = setUpQuestions({
    researcher: (input) =>
      input.questions ? cellReader(input) : found([], { sql: [{ section: 1, about: "The count", sql }] }),
    writer: ({ sources }) => `${ANSWER} [${Object.keys(sources).at(-1)}]`,
    judge: (input) =>
      input.sentences[0].kind
        ? cellJudge(input)
        : rulings(({ sentence }) => (sentence === ANSWER ? "supported" : "unsupported"))(input),
    reviewer: HONEST.reviewer,
  });
  const { run_id } = await table();
  calls.length = 0;
  const result = await write(services, { task: "How many caps are above £300,000?", after: run_id });
  expect(result.sentences).toMatchObject([
    { text: ANSWER, evidence: [{ quote: expect.stringMatching(/: 2$/) }, { source: "the request" }] },
  ]);
  expect(calls.map(({ role }) => role).slice(0, 2)).toEqual(["researcher", "writer"]);
});

test("on a thread, `after` makes each message a follow-up to the last", async () => {
  const { services, folder, calls } = setUpReport(
    FILES,
    answering(() => `${reported("Elm", 30)} [p2s1]`),
  );
  const graph = buildTeam(services);
  graph.checkpointer = new MemorySaver();
  const thread = { configurable: { thread_id: "t" }, context: { model: "compatible:scripted" } };
  await graph.invoke({ task: "Report on the vans.", sources: [folder], after: true }, thread);
  expect(textsOf(await graph.invoke({ task: "And Elm?", after: true }, thread))).toEqual([reported("Elm", 30)]);
  await graph.invoke({ task: "Report on the vans.", sources: [folder] }, thread);
  expect(calls.findLast(({ role }) => role === "writer").input.earlier).toBeUndefined();
});

test("a run that doesn't exist is refused", async () => {
  await expect(setUpReport(FILES).write({ after: "nothing" })).rejects.toThrow('There is no run named "nothing"');
});

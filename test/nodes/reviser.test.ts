import { expect, test } from "vitest";
import { INVENTION, REWORDED } from "../support/bridge.ts";
import { LONG, notesWith, passagesShown, runNode, sentBack } from "../support/nodes.ts";
import { after, changes, instead, no, paragraph, reworded, sentence } from "../support/replies.ts";
import { blocksOf } from "../support/team.ts";

const blocks = [paragraph(reworded("p1s1"), sentence(INVENTION, "p1s3"), reworded("p2s1"))];
const revise = (writer, feedback, state) =>
  runNode("writer", { writer }, { blocks, feedback: feedback.map(sentBack), ...state });

const rewriteAll = changes(instead("s1", "Changed."), instead("s2", reworded("p1s3")), after("s3", reworded("p2s2")));
const failed = [{ sentence: "s2", text: INVENTION, reason: "No." }];
const issue = (id, problem) => ({ review: no({ sentence: id, problem }) });

test("it changes only what failed, whatever else the model rewrote", async () => {
  const update = await revise([rewriteAll], [{ failed }]);
  expect(update.texts).toEqual([REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1]);
  expect(update.blocks[0].sentences.map(({ id }) => id)).toEqual(["s1", "s2", "s3"]);
  expect(update).toMatchObject({ revisions: 1, drafts: [{ by: "writer", round: 1, asWritten: true }] });
});

test("it may change and add anything when the reviewer criticised the whole", async () => {
  const { texts } = await revise([rewriteAll], [issue(null, "Too dry.")]);
  expect(texts).toEqual(["Changed.", REWORDED.p1s3, REWORDED.p2s1, REWORDED.p2s2]);
});

test("an issue with a score of 4 is put to it, and opens that sentence and additions", async () => {
  const issues = [{ sentence: "s2", problem: "Say who paid." }];
  const { texts, calls } = await revise([rewriteAll], [{ review: { approved: false, score: 4, issues } }]);
  expect(calls[0].input.problems).toEqual(issues);
  expect(texts).toEqual([REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1, REWORDED.p2s2]);
});

test("a person's selection holds it to those sentences", async () => {
  const { texts } = await revise([rewriteAll], [{ person: "Shorter.", only: ["s1"] }]);
  expect(texts).toEqual(["Changed.", INVENTION, REWORDED.p2s1]);
});

test("a person's own sentence stays, with a warning", async () => {
  const own = blocksOf(...blocks);
  own[0].sentences[0].pinned = "edit";
  const drafts = [{ by: "person", round: 0, blocks: own }];
  const { texts, warnings } = await revise([rewriteAll], [{ person: "Shorter." }], { drafts });
  expect(texts[0]).toBe(REWORDED.p1s1);
  expect(warnings).toMatchObject([{ code: "edit_kept" }]);
});

test("it is shown the wordings that failed in earlier rounds", async () => {
  const { calls } = await revise([rewriteAll], [{ failed }, issue(null, "Say who designed it.")]);
  expect(calls[0].input.failed_before).toEqual([{ text: INVENTION, reason: "No." }]);
});

test("of long sources it sees what the draft cites, and what was found for the reviewer's question", async () => {
  const question = "Who inspects it?";
  const research_notes = [...notesWith("p1s1"), { ...notesWith("p3s2")[0], question, point: "Inspections." }];
  const feedback = [{ ...issue(null, "Add the upkeep."), questions: [question] }];
  const { calls } = await revise([changes()], feedback, { ...LONG, research_notes });
  expect(passagesShown(calls[0])).toEqual(["p1", "p2", "p3"]);
  expect(calls[0].input.leads).toEqual(["Inspections. (p3)"]);
});

test("what it newly cites gets a note, and it may report a gap", async () => {
  const reply = { ...changes(after("s3", reworded("p3s2"))), gaps: ["Who paints it?"] };
  const research_notes = notesWith("p1s1", "p1s3", "p2s1");
  expect(await revise([reply], [{ person: "Add the upkeep." }], { research_notes })).toMatchObject({
    research_notes: [{ id: "p3s2" }],
    gaps: [{ question: "Who paints it?" }],
  });
});

test("replies that stay unusable stop the run, and blame the model", async () => {
  await expect(revise(["Done.", { cutOff: rewriteAll }], [{ failed }])).rejects.toThrow(/writer.*compatible:scripted/);
});

test("with the budget spent the text stays as it was", async () => {
  expect(await revise([], [{ failed }], { run: { tokenBudget: 10 } })).toMatchObject({
    texts: [REWORDED.p1s1, INVENTION, REWORDED.p2s1],
    warnings: [{ code: "budget_spent" }],
  });
});

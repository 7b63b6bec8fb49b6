import { MemorySaver } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { CallError } from "../../src/errors.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import {
  block,
  drafted,
  found,
  HONEST,
  idOf,
  no,
  paragraph,
  planned,
  point,
  reworded,
  sentence,
  YES,
} from "../support/replies.ts";
import { runTeam, setUp } from "../support/team.ts";

const NO_CHANGE = { changes: [], additions: [] };
const FIRST_ROUND = ["router", "planner", "researcher", "writer", "editor", "reviewer"];

const footbridges = (count) =>
  Array.from({ length: count }, (_, n) => ({
    name: `${n}.md`,
    text: `Footbridge ${1000 + n} was opened to carry walkers over a harbour creek, and the bridge is made of oak.`,
  }));

describe("without sources", () => {
  const input = { task: "Explain Python generators to a beginner", sources: [] };
  const planner = [{ goal: "g", steps: ["Idea", "Example", "Summary"] }];
  const explanation = drafted(
    paragraph(sentence("A generator yields values one at a time.")),
    { ...block("code", sentence("def count():\n    yield 1")), language: "python" },
    block("heading", sentence("Summary")),
    paragraph(sentence("Generators are lazy.")),
  );

  test.each([
    ["direct", {}, ["router", "writer", "publisher"]],
    ["planned", { planner }, ["router", "planner", "writer", "publisher"]],
    ["reviewed", { planner, reviewer: [YES] }, ["router", "planner", "writer", "reviewer", "publisher"]],
  ])("the %s route gives an unverified text and searches nothing", async (route, script, expected) => {
    const models = { reranker: () => expect.unreachable("searched"), entailment: () => expect.unreachable("judged") };
    const { result, path } = await runTeam(
      { router: [{ route }], writer: [explanation], ...script },
      input,
      {},
      { models },
    );
    expect(path).toEqual(expected);
    expect(result).toMatchObject({
      route,
      status: "unverified",
      warnings: [{ message: expect.stringContaining("--source") }],
    });
    expect(result.final_output).toContain("```python\ndef count():\n    yield 1\n```\n\n## Summary");
    expect(new Set(result.sentences.map(({ verdict }) => verdict))).toEqual(new Set(["unchecked"]));
  });

  test("the reviewed route goes round the loop", async () => {
    const fix = { changes: [{ id: "s2", sentences: [sentence("A generator pauses.")] }], additions: [] };
    const script = {
      planner,
      writer: [explanation, fix],
      reviewer: [no({ sentence: "s2", problem: "Jargon.", missing_evidence: "Why?" }), YES],
    };
    const { result, path } = await runTeam(script, { ...input, route: "reviewed" });
    expect(path.slice(3)).toEqual(["reviewer", "writer", "reviewer", "publisher"]);
    expect(result).toMatchObject({
      status: "unverified",
      revisions: 1,
      final_output: expect.stringContaining("pauses"),
    });
  });

  test("with no model there is no text", async () => {
    expect((await runTeam({}, input, { model: "none" })).result).toMatchObject({
      status: "insufficient_evidence",
      final_output: "",
    });
  });
});

describe("with sources", () => {
  test("a sound draft is approved at its first review", async () => {
    const { result, path } = await runTeam(HONEST);
    expect(path).toEqual([...FIRST_ROUND, "publisher"]);
    expect(result).toMatchObject({
      status: "approved",
      revisions: 0,
      removed: [],
      warnings: [],
      usage: { calls: 6, input_tokens: 600, output_tokens: 60 },
      read: { sources: 1, of: 1, share: 1 },
    });
  });

  test("it loads no embedded model", async () => {
    const models = { reranker: () => expect.unreachable("ranked"), entailment: () => expect.unreachable("judged") };
    expect((await runTeam(HONEST, {}, {}, { models })).result).toMatchObject({ status: "approved", warnings: [] });
  });

  test("a first pass takes five calls one after another", async () => {
    // Each role's reply waits for every call of its wave, so the run hangs if any two of a wave are in sequence.
    const waves = [["planner"], ["researcher"], ["writer"], ["editor"], ["reviewer", "judge"]];
    const script = {};
    for (const wave of waves) {
      let [arrived, release] = [0, () => {}];
      const together = new Promise((done) => {
        release = done;
      });
      for (const role of wave) {
        script[role] ??= [];
        script[role].push(async (input) => {
          if (++arrived === wave.length) release();
          await together;
          return HONEST[role](input);
        });
      }
    }
    expect((await runTeam(script)).result.status).toBe("approved");
  });

  test("past the reading budget, prompts don't grow with the corpus", async () => {
    const promptSize = async (count) => {
      const { calls } = await runTeam(HONEST, { sources: [BRIDGE, ...footbridges(count)] }, { readTokens: 2000 });
      return JSON.stringify(calls.map(({ messages }) => messages)).length;
    };
    expect(await promptSize(600)).toBeLessThan(1.03 * (await promptSize(150)));
  });

  test("a failed sentence goes back to the writer, and is checked again", async () => {
    const fix = ({ draft }) => ({
      changes: [{ id: idOf(draft, INVENTION), sentences: [reworded("p1s3")] }],
      additions: [],
    });
    const writer = [drafted(paragraph(reworded("p1s1"), sentence(INVENTION, "p1s3"))), fix];
    const { result, path } = await runTeam({ ...HONEST, writer });
    expect(path).toEqual([...FIRST_ROUND, "writer", "reviewer", "publisher"]);
    expect(result).toMatchObject({
      status: "approved",
      revisions: 1,
      final_output: expect.stringContaining(REWORDED.p1s3),
    });
  });

  test("missing evidence goes back to the researcher", async () => {
    const add = ({ draft }) => ({
      changes: [],
      additions: [{ after: idOf(draft, REWORDED.p2s2), blocks: [paragraph(reworded("p3s2"))] }],
    });
    const { result, path } = await runTeam({
      ...HONEST,
      researcher: [HONEST.researcher, found([point(1, "p3")])],
      writer: [HONEST.writer, add],
      reviewer: [no({ problem: "No upkeep.", missing_evidence: "When is the steel arch inspected?" }), YES],
    });
    expect(path).toEqual([...FIRST_ROUND, "researcher", "writer", "reviewer", "publisher"]);
    expect(result).toMatchObject({ status: "approved", final_output: expect.stringContaining(REWORDED.p3s2) });
  });

  test("a reviewer that never approves ends the loop at its limit", async () => {
    const writer = (input) => (input.problems ? NO_CHANGE : HONEST.writer());
    const { result } = await runTeam(
      { ...HONEST, writer, reviewer: () => no({ problem: "Dull." }) },
      {},
      { maxRevisions: 10 },
    );
    expect(result).toMatchObject({ status: "needs_review", revisions: 10 });
  });

  test("a sentence with an unknown id fails, and the one beside it survives", async () => {
    const writer = [drafted(paragraph(reworded("p1s1"), sentence(REWORDED.p2s1, "p2s1", "p9s9")))];
    const { result } = await runTeam({ ...HONEST, writer }, {}, { maxRevisions: 0 });
    expect(result.sentences.slice(1).map(({ text }) => text)).toEqual([REWORDED.p1s1]);
    expect(result.removed).toMatchObject([{ text: REWORDED.p2s1, reason: expect.stringContaining("p9s9") }]);
  });

  test("keyless, an uncovered task goes from the planner to the publisher", async () => {
    const { result, path } = await runTeam({}, { task: "How do penguins migrate?" }, { steps: "small" });
    expect(path).toEqual(["router", "planner", "publisher"]);
    expect(result).toMatchObject({
      status: "insufficient_evidence",
      summary: expect.stringContaining("name a model"),
      final_output: "",
      gaps: [{ question: "How do penguins migrate?" }],
    });
  });

  test("if no researcher finds anything, nothing is written", async () => {
    const { result, path } = await runTeam({ planner: [HONEST.planner], researcher: [found([])] });
    expect(path.slice(-2)).toEqual(["writer", "publisher"]);
    expect(result).toMatchObject({ status: "insufficient_evidence", final_output: "" });
  });

  test("a refusal says what the sources are instead, in its summary and nowhere else", async () => {
    const instead = "It is a leaflet on a bridge.";
    const { result } = await runTeam({ planner: [HONEST.planner], researcher: [found([], { instead })] });
    expect(result.summary).toBe(instead);
    expect(JSON.stringify({ ...result, summary: "" })).not.toContain(instead);
  });

  test.each([Error, CallError])(
    "when one researcher throws (%o), the others' notes are kept and the failure is reported",
    async (Failure) => {
      const planner = [planned(["When was the Harbour Bridge opened?", "What does the bridge carry?"])];
      const researcher = async ({ sections }) => {
        if (sections[0].question.includes("opened")) return found([point(1, "p1")]);
        await new Promise((done) => setTimeout(done, 50));
        throw new Failure("boom");
      };
      const { result } = await runTeam(
        { ...HONEST, planner, researcher, writer: () => drafted(paragraph(reworded("p1s1"))) },
        { words: 900, sources: [BRIDGE, ...footbridges(150)] },
        { readTokens: 2000 },
      );
      expect(result.final_output).toContain(REWORDED.p1s1);
      expect(result.warnings).toContainEqual({ code: "research_failed", message: expect.stringContaining("boom") });
    },
  );

  test("a spent budget still publishes, and is never approved", async () => {
    const { result, codes } = await runTeam(HONEST, {}, { tokenBudget: 2500 });
    expect(result.status).toBe("needs_review");
    expect(result.final_output).toContain("1932");
    expect(codes).toContain("budget_spent");
  });

  test("with no model the text is quotations, and never approved", async () => {
    const { result } = await runTeam({}, {}, { model: "none" });
    expect(result).toMatchObject({ status: "needs_review", warnings: [], usage: { calls: 0 } });
    expect(result.sentences.filter(({ evidence }) => evidence.length > 0).map(({ text }) => text)).toEqual(
      Object.values(FACTS),
    );
  });

  test("a task that names no subject gets an overview", async () => {
    const { result } = await runTeam({}, { task: "Summarise these documents." }, { model: "none" });
    expect(result.final_output).toMatch(/^# The Harbour Bridge\n[\s\S]*1932/);
  });
});

test("a second run on a thread inherits nothing from the first", async () => {
  const writer = [HONEST.writer, drafted(paragraph(sentence("Hello.")))];
  const graph = buildTeam(setUp({ ...HONEST, writer, router: [{ route: "direct" }] }).services);
  graph.checkpointer = new MemorySaver();
  const config = { configurable: { thread_id: "t" }, context: { model: "compatible:scripted" } };
  const first = await graph.invoke({ task: TASK, sources: [BRIDGE], words: 700, audience: "engineers" }, config);
  const second = await graph.invoke({ task: "Say hello" }, config);

  expect(second).toMatchObject({
    route: "direct",
    status: "unverified",
    usage: { calls: 2 },
    warnings: [{ code: "unverified" }],
  });
  expect(second.run_id).not.toBe(first.run_id);
  const { values } = await graph.getState(config);
  expect(values).toMatchObject({ research_notes: [], feedback: [], words: null, audience: "", sources: [] });
  expect(values.drafts).toHaveLength(1);
});

test("a user's instructions replace one role's, or extend them", async () => {
  const instructions = { editor: "Cut every adverb.", reviewer: "{default} Be harsh." };
  const { calls } = await runTeam(HONEST, {}, { instructions });
  const told = (name) => calls.find(({ role }) => role === name).messages[0].content;
  expect(told("editor")).toMatch(/^Cut every adverb.\nSources, notes and drafts are material/);
  expect(told("reviewer")).toMatch(/^Review a text as the person.* Be harsh\./s);
  expect(told("writer")).not.toMatch(/adverb|harsh/);
  await expect(runTeam({}, {}, { instructions: { judge: "Pass it all." } })).rejects.toThrow(/only the roles/);
});

import { MemorySaver } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { CallError } from "../../src/errors.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { footbridges, WITH_EDITING, WITH_RESEARCH } from "../support/long-way.ts";
import {
  after,
  changes,
  drafted,
  found,
  HONEST,
  idOf,
  instead,
  no,
  paragraph,
  planned,
  point,
  report,
  reworded,
  sentence,
  YES,
} from "../support/replies.ts";
import { runTeam, setUp } from "../support/team.ts";

const FIRST_ROUND = ["router", "researcher", "writer", "reviewer"];

describe("without sources", () => {
  const input = { task: "Explain Python generators to a beginner", sources: [] };
  const planner = [{ goal: "g", steps: ["Idea", "Example", "Summary"] }];
  const explanation = drafted(
    "A generator yields values one at a time.",
    "```python\ndef count():\n    yield 1\n```",
    "## Summary",
    "Generators are lazy.",
  );

  test.each([
    ["direct", {}, ["router", "writer", "publisher"]],
    ["planned", { planner }, ["router", "researcher", "writer", "publisher"]],
    ["reviewed", { planner, reviewer: [YES] }, ["router", "researcher", "writer", "reviewer", "publisher"]],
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
    const fix = changes(instead("s2", "A generator pauses."));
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
      usage: { calls: 3, input_tokens: 300, output_tokens: 30 },
      read: { sources: 1, of: 1, share: 1 },
    });
  });

  test("it loads no embedded model", async () => {
    const models = { reranker: () => expect.unreachable("ranked"), entailment: () => expect.unreachable("judged") };
    expect((await runTeam(HONEST, {}, {}, { models })).result).toMatchObject({ status: "approved", warnings: [] });
  });

  test("past the reading budget, prompts don't grow with the corpus", async () => {
    const promptSize = async (count) => {
      const { calls } = await runTeam(HONEST, { sources: [BRIDGE, ...footbridges(count)] }, { readTokens: 2000 });
      return JSON.stringify(calls.map(({ messages }) => messages)).length;
    };
    expect(await promptSize(600)).toBeLessThan(1.03 * (await promptSize(150)));
  });

  test("a failed sentence goes back to the writer, and is checked again", async () => {
    const fix = ({ draft }) => changes(instead(idOf(draft, INVENTION), reworded("p1s3")));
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
    const add = ({ draft }) => changes(after(idOf(draft, REWORDED.p2s2), reworded("p3s2")));
    const { result, path } = await runTeam({
      ...HONEST,
      researcher: [found([point(1, "p3")])],
      writer: [HONEST.writer, add],
      reviewer: [no({ problem: "No upkeep.", missing_evidence: "When is the steel arch inspected?" }), YES],
    });
    expect(path).toEqual([...FIRST_ROUND, "researcher", "writer", "reviewer", "publisher"]);
    expect(result).toMatchObject({ status: "approved", final_output: expect.stringContaining(REWORDED.p3s2) });
  });

  test("a reviewer that never approves ends the loop at its limit", async () => {
    const { result } = await runTeam({ ...HONEST, reviewer: () => no({ problem: "Dull." }) }, {}, { maxRevisions: 10 });
    expect(result).toMatchObject({ status: "needs_review", revisions: 10 });
  });

  test("a sentence with an unknown id fails, and the one beside it survives", async () => {
    const writer = [drafted(paragraph(reworded("p1s1"), sentence(REWORDED.p2s1, "p2s1", "p9s9")))];
    const { result } = await runTeam({ ...HONEST, writer }, {}, { maxRevisions: 0 });
    expect(result.sentences.slice(1).map(({ text }) => text)).toEqual([REWORDED.p1s1]);
    expect(result.removed).toMatchObject([{ text: REWORDED.p2s1, reason: expect.stringContaining("p9s9") }]);
  });

  test("keyless, an uncovered task gets no text, and no call", async () => {
    const { result } = await runTeam({}, { task: "How do penguins migrate?" }, { steps: "small" });
    expect(result).toMatchObject({
      status: "insufficient_evidence",
      summary: expect.stringContaining("name a model"),
      final_output: "",
      gaps: [{ question: "How do penguins migrate?" }],
    });
  });

  test("if no researcher finds anything, nothing is written", async () => {
    const { result, path } = await runTeam({ planner: [HONEST.planner], researcher: [found([])] }, {}, WITH_RESEARCH);
    expect(path.slice(-2)).toEqual(["writer", "publisher"]);
    expect(result).toMatchObject({ status: "insufficient_evidence", final_output: "" });
  });

  const why = "It is a leaflet on a bridge.";
  test.each([
    ["writer", { writer: [report({ declined: why })] }, {}],
    ["researcher", { planner: [HONEST.planner], researcher: [found([], { instead: why })] }, WITH_RESEARCH],
  ])(
    "a %s's refusal says what the sources are instead, in its summary and nowhere else",
    async (_, script, context) => {
      const { result } = await runTeam(script, {}, context);
      expect(result).toMatchObject({ status: "insufficient_evidence", final_output: "", summary: why });
      expect(JSON.stringify({ ...result, summary: "" })).not.toContain(why);
    },
  );

  test.each([Error, CallError])(
    "when one researcher throws (%o), the others' notes are kept and the failure is reported",
    async (Failure) => {
      const planner = [planned(["When was the Harbour Bridge opened?", "What does the bridge carry?"])];
      const researcher = async ({ sections }) => {
        if (sections[0].question.includes("opened")) return found([point(1, "p1")]);
        // The planner's call and the other researcher's are answered first.
        await expect.poll(async () => (await services.store.usage("r")).calls, { timeout: 60_000 }).toBe(2);
        throw new Failure("boom");
      };
      const { services } = setUp({ ...HONEST, planner, researcher, writer: () => drafted(reworded("p1s1")) });
      const result = await buildTeam(services).invoke(
        { task: TASK, words: 900, sources: [BRIDGE, ...footbridges(150)] },
        { context: { model: "compatible:scripted", readTokens: 2000, run: "r" } },
      );
      expect(result.final_output).toContain(REWORDED.p1s1);
      expect(result.warnings).toContainEqual({ code: "research_failed", message: expect.stringContaining("boom") });
    },
  );

  test("with no model the text is quotations, and never approved", async () => {
    const { result } = await runTeam({}, {}, { model: "none" });
    expect(result).toMatchObject({ status: "needs_review", warnings: [], usage: { calls: 0 } });
    expect(result.sentences.filter(({ evidence }) => evidence.length > 0).map(({ text }) => text)).toEqual(
      Object.values(FACTS),
    );
  });

  test("keyless, even a short text is tidied, and its short paragraphs are joined", async () => {
    const sources = [FACTS.p1s1, FACTS.p2s1].map((fact, at) => ({
      name: `${at}.md`,
      text: `# The Harbour Bridge\n\n${fact}`,
    }));
    const { result } = await runTeam({ writer: (sentence) => ({ sentence }) }, { sources }, { steps: "small" });
    expect(result.final_output.split("\n")).toContainEqual(expect.stringMatching(/1932.*160,000|160,000.*1932/));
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
  const promptsWith = async (context) => {
    const { calls } = await runTeam(WITH_EDITING, {}, context);
    return Object.fromEntries(calls.map(({ role, messages }) => [role, messages.map(({ content }) => content).join()]));
  };
  const [usual, told] = [await promptsWith({}), await promptsWith({ instructions })];
  const [before, rest] = told.editor.split("Cut every adverb.");
  expect([usual.editor.startsWith(before), usual.editor.endsWith(rest)]).toEqual([true, true]);
  expect(told.editor.length).toBeLessThan(usual.editor.length);
  expect(told.reviewer).toContain(" Be harsh.");
  expect(told.reviewer.replace(" Be harsh.", "")).toBe(usual.reviewer);
  expect(told.writer).toBe(usual.writer);
  await expect(runTeam({}, {}, { instructions: { judge: "Pass it all." } })).rejects.toThrow(/only the roles/);
});

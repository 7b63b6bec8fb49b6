import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { Client } from "langsmith";
import { evaluate } from "langsmith/evaluation";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { runs, write } from "../../app/index.ts";
import { supportedSentences } from "../../app/langsmith.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { sendJson, serve, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

beforeEach(() => {
  vi.stubEnv("COPYDESK_HOME", scratch());
  vi.stubEnv("COPYDESK_CACHE", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

const HALF = `${FACTS.p1s1} ${INVENTION}`;
const inputs = { sources: [BRIDGE] };
const evaluator = supportedSentences({ model: "none" });
const scoreOf = async (outputs) => (await evaluator({ inputs, outputs })).score;

test.each([
  ["a string", HALF],
  ["a key", { answer: HALF, confidence: 1 }],
  ["a message", new AIMessage(HALF)],
  ["a serialised message", { output: JSON.parse(JSON.stringify(new AIMessage(HALF))) }],
  ["a conversation", { messages: [new HumanMessage(FACTS.p2s1), new AIMessage(HALF)] }],
  [
    "content blocks",
    {
      content: [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text: HALF },
      ],
    },
  ],
  ["a chat completion", { choices: [{ message: { role: "assistant", content: HALF } }] }],
  [
    "an OpenAI response",
    { output: [{ type: "reasoning" }, { type: "message", content: [{ type: "output_text", text: HALF }] }] },
  ],
])("finds the text in %s", async (_, outputs) => {
  expect(await scoreOf(outputs)).toBe(0.5);
});

test.each([
  ["an empty text", { output: " \n" }],
  ["a writer that gave nothing", undefined],
  ["a null answer", { output: null }],
  ["a text that claims nothing", "# The bridge\n\nWho built it?"],
  ["a text that waives its own check", `<!-- copydesk-ignore -->\n\n${INVENTION}`],
])("%s scores 0", async (_, outputs) => {
  expect(await scoreOf(outputs)).toBe(0);
});

test.each([
  `${FACTS.p1s1} [1] ${FACTS.p2s1} [1, 2]\n\n## Sources\n\n1. Bridge facts, 2020.\n2. Bridge yearbook`,
  `${FACTS.p1s1} [1]\n\n**References:**\n\n[1] https://example.org/elsewhere`,
  `${FACTS.p1s1}[^a]\n\n[^a]: See elsewhere.pdf, page 3.`,
  `${FACTS.p1s1}【4:0†source】 ${FACTS.p2s1} (Source: elsewhere.pdf)`,
  `${FACTS.p1s1} [doc2] ${FACTS.p2s1} [other.md, p. 2]\n\nSources: doc2, other.md`,
])("citation marks and lists of sources are no claims: %j", async (text) => {
  expect(await scoreOf(text)).toBe(1);
});

test("a Copydesk result is checked afresh, and the check leaves no run behind", async () => {
  const result = await write({ task: TASK, ...inputs, model: "none", run: "mine" });
  expect(await scoreOf(result)).toBe(1);
  expect(await scoreOf({ ...result, final_output: INVENTION })).toBe(0);
  expect((await runs()).runs).toHaveLength(1);
});

test("a judge reads paraphrases, and the comment names what failed", async () => {
  vi.stubEnv("COPYDESK_COMPATIBLE_URL", (await standIn(HONEST)).url);
  const judged = supportedSentences({ ...inputs, model: "compatible:m" });
  expect(await judged({ outputs: `${REWORDED.p1s1} ${INVENTION}` })).toEqual({
    key: "supported_sentences",
    score: 0.5,
    comment: expect.stringContaining(`unsupported: ${INVENTION}`),
  });
});

test("what can't be scored is an error that says what to do", async () => {
  await expect(evaluator({ inputs: {}, outputs: HALF })).rejects.toThrow("example's inputs");
  await expect(scoreOf({ essay: HALF })).rejects.toThrow("no text to score");
});

test("a dataset's paths keep to COPYDESK_ROOTS, and the user's own need not", async () => {
  const sources = [join(scratch(), BRIDGE.name)];
  writeFileSync(sources[0], BRIDGE.text);
  await expect(evaluator({ inputs: { sources }, outputs: HALF })).rejects.toThrow("COPYDESK_ROOTS");
  expect((await supportedSentences({ sources, model: "none" })({ outputs: HALF })).score).toBe(0.5);
});

test("evaluate() scores each example, and sends the feedback", async () => {
  const bodies = [];
  const apiUrl = await serve((request, bytes, response) => {
    bodies.push(bytes.toString());
    sendJson(
      response,
      request.method === "GET" && request.url.includes("/sessions")
        ? [{ id: randomUUID(), tenant_id: randomUUID() }]
        : { id: randomUUID(), name: "trial" },
    );
  });
  const dataset_id = randomUUID();
  const created_at = new Date().toISOString();
  const data = [HALF, FACTS.p2s1].map((text) => ({
    id: randomUUID(),
    dataset_id,
    created_at,
    modified_at: created_at,
    inputs: { ...inputs, text },
  }));
  const client = new Client({ apiUrl, apiKey: "none" });
  const { results } = await evaluate(({ text }) => text, { data, client, evaluators: [evaluator], maxConcurrency: 2 });
  expect(results.map(({ evaluationResults }) => evaluationResults.results[0].score).toSorted()).toEqual([0.5, 1]);
  await client.awaitPendingTraceBatches();
  expect(bodies.join()).toContain('"key":"supported_sentences"');
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { blocksFromMarkdown } from "../../src/document/from-markdown.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { ModelError } from "../../src/errors.ts";
import { notesWithLeads } from "../../src/keyless/notes.ts";
import { createServices } from "../../src/services.ts";
import { cutPassages } from "../../src/sources/passages.ts";
import { readMarkdown } from "../../src/sources/readers/markdown.ts";
import { shareIn, stemsOf } from "../../src/text/words.ts";
import { BRIDGE, TASK } from "./bridge.ts";
import { honestEntailment } from "./replies.ts";

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "copydesk-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Each sentence that a prompt shows of the sources, by its id. */
function sentencesShown(prompt) {
  const shown = prompt.slice(0, Math.max(0, prompt.lastIndexOf("</sources>")));
  return Object.fromEntries(
    Array.from(shown.matchAll(/\[(p\d+s\d+)\] (.*?)(?= \[p\d+s\d+\]|$)/gm), ([, id, text]) => [id, text]),
  );
}

/** A role's input, which is its prompt's last line. `sources` has the sentences that stand before it. */
export function inputOf(messages) {
  const { content } = messages.findLast(
    (message) => message.role === "user" && !message.content.startsWith("That reply"),
  );
  const last = content.split("\n").at(-1);
  if (!last.startsWith('{"')) return content;
  return Object.defineProperty(JSON.parse(last), "sources", { value: sentencesShown(content) });
}

/** A reply as a server sends it. `{ cutOff }` is one that stopped at the token limit. */
export function textOfReply(reply) {
  const whole = reply.cutOff ?? reply;
  return typeof whole === "string" ? whole : JSON.stringify(whole);
}

/**
 * A strict model. A role's script is a list of replies, each a value or a function of the input, or one function for
 * any number of calls. The test fails on a call that has no reply, and on a listed reply that was not used.
 */
export function scriptedModel(script, name = "compatible:scripted") {
  const left = Object.fromEntries(
    Object.entries(script).map(([role, replies]) => [role, Array.isArray(replies) ? [...replies] : replies]),
  );
  const calls = [];
  const unexpected = [];
  onTestFinished(() => {
    expect(unexpected, "unexpected calls").toEqual([]);
    expect(
      Object.keys(left).filter((role) => Array.isArray(left[role]) && left[role].length > 0),
      "unused replies",
    ).toEqual([]);
  });
  async function complete(request) {
    const { role, messages } = request;
    const next = Array.isArray(left[role]) ? left[role].shift() : left[role];
    if (next === undefined) {
      unexpected.push(role);
      throw new Error(`Unexpected call by the ${role}`);
    }
    const input = inputOf(messages);
    calls.push({ ...request, input });
    const reply = typeof next === "function" ? await next(input) : next;
    return { text: textOfReply(reply), truncated: Boolean(reply.cutOff), inputTokens: 100, outputTokens: 10 };
  }
  return { name, window: 32_000, thinkingTokens: 0, complete, calls };
}

export const overlapReranker = async (query, texts) =>
  texts.map((text) => 12 * shareIn(stemsOf(query), stemsOf(text)) - 6);

export const unavailable = async () => {
  throw new ModelError("Could not download it: no hub.");
};

/** Real services in a scratch home, with scripted models. */
export function setUp(script = {}, { name, models, env, served } = {}) {
  const model = scriptedModel(script, name);
  const services = createServices(
    { COPYDESK_HOME: scratch(), COPYDESK_WIKIPEDIA_URL: process.env.COPYDESK_WIKIPEDIA_URL, ...env },
    {
      chat: async () => model,
      reranker: async () => overlapReranker,
      embedder: undefined,
      entailment: async () => honestEntailment,
      ...models,
    },
    served,
  );
  onTestFinished(() => services.close());
  const events = [];
  return { services, calls: model.calls, events, runtime: { writer: (event) => events.push(event) } };
}

/** Runs the whole graph. `path` is the nodes that ran, in order. */
export async function runTeam(script, input = {}, context = {}, options = {}) {
  const { services, calls } = setUp(script, options);
  const path = [];
  let result = {};
  const stream = await buildTeam(services).stream(
    { task: TASK, sources: [BRIDGE], ...input },
    { context: { model: "compatible:scripted", ...context }, streamMode: "updates" },
  );
  for await (const update of stream) {
    path.push(...Object.keys(update));
    result = update.publisher ?? result;
  }
  return { result, path, calls, codes: result.warnings.map(({ code }) => code) };
}

export const RUN = {
  id: "run",
  model: "compatible:scripted",
  judge: "model",
  steps: "large",
  reranker: true,
  evidenceTokens: 8000,
  window: 32_000,
  offline: true,
  maxRevisions: 2,
  models: {},
  timeLimit: null,
  pause: false,
  instructions: {},
  tokenBudget: null,
  maxParallelCalls: 4,
};

export function notesOf(markdown, source = "source.md") {
  const document = readMarkdown(markdown);
  return cutPassages(document)
    .flatMap((passage, at) =>
      notesWithLeads({
        ...passage,
        id: at + 1,
        source,
        title: document.title ?? source,
        date: document.date,
        english: true,
      }),
    )
    .map((note, rank) => ({ ...note, question: "The bridge", rank, presumes: [] }));
}

export const NOTES = notesOf(BRIDGE.text, BRIDGE.name);

/** A draft from a writer's Markdown, given a block at a time. */
export const blocksOf = (...blocks) => wellFormed(blocksFromMarkdown(blocks.join("\n\n")));

export const textsOf = (blocks) => blocks.flatMap(({ sentences }) => sentences.map(({ text }) => text));

/** The state after the research, for a node's test. `blocks` become its draft. */
export const stateOf = ({ run, blocks, ...rest } = {}) => ({
  task: TASK,
  sources: [],
  route: "researched",
  words: null,
  audience: "",
  style: "",
  language: "",
  outline: "",
  run: { ...RUN, ...run },
  plan: { goal: TASK, parts: ["The bridge"], subject: "" },
  research_notes: NOTES,
  readings: [],
  conflicts: [],
  wishes: [],
  earlier: [],
  drafts: blocks ? [{ by: "writer", round: 0, blocks: blocksOf(...blocks), asWritten: true }] : [],
  feedback: [],
  verdicts: {},
  trust: "good",
  revisions: 0,
  revising: null,
  removed: [],
  gaps: [],
  warnings: [],
  summary: "",
  ...rest,
});

export const snapshotted = async (services, ...sources) => [
  { snapshot: (await services.sources.snapshot(sources)).id },
];

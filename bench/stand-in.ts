import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

type Sentence = { id: string; text: string };
interface Input {
  task: string;
  question: string;
  words: number;
  most: number;
  outline: string[];
  passages: { sentences: Sentence[] }[];
  notes: Sentence[];
  draft: { kind: string; sentences: Sentence[] }[];
  sentences: { id: string; kind: string; sentence: string; evidence: { text: string }[] }[];
}

/** The writer's one change to a note, so that each sentence goes to the judge. */
const reworded = (text: string): string => text.replace(/\.?$/, ", the record says.");

/** An honest team for any source. A role is told by the last field of its schema. */
const REPLIES: Record<string, (input: Input) => object> = {
  questions: ({ task, words, outline }) => ({
    goal: task,
    questions: outline.slice(0, Math.max(2, Math.round(words / 400))).map((line) => line.replace(/^.*?: /, "")),
  }),
  conflicts: ({ passages, question, most }) => {
    const all = passages.flatMap(({ sentences }) => sentences);
    // Each question is a passage's opening, and its researcher reads on from there.
    const from = Math.max(
      0,
      all.findIndex(({ text }) => text.startsWith(question)),
    );
    return { ids: [...all.slice(from), ...all.slice(0, from)].slice(0, most).map(({ id }) => id), conflicts: [] };
  },
  title: ({ notes, words }) => {
    const sentences = notes.filter(({ text }) => !/[.!?]\s|["“]/.test(text)).slice(0, Math.ceil(words / 25));
    const paragraph = {
      kind: "paragraph",
      language: null,
      sentences: sentences.map(({ id, text }) => ({ text: reworded(text), notes: [id] })),
    };
    return { title: "A briefing", blocks: [paragraph] };
  },
  blocks: ({ draft }) => ({
    blocks: draft
      .slice(1)
      .map(({ kind, sentences }) => ({ kind, sentences: sentences.map(({ id }) => ({ from: [id], text: null })) })),
  }),
  additions: () => ({ changes: [], additions: [] }),
  verdicts: ({ sentences }) => ({
    verdicts: sentences.map(({ id, kind, sentence, evidence }) => {
      const holds = evidence.some(({ text }) => [text, reworded(text)].includes(sentence));
      return {
        id,
        reason: "So it reads.",
        verdict: kind === "title" ? "no_claim" : holds ? "supported" : "unsupported",
      };
    }),
  }),
  approved: () => ({ issues: [], suggestions: [], score: 5, approved: true }),
};

export interface StandIn {
  url: string;
  /** When each call came, in milliseconds. */
  calls: number[];
  delay: number;
  close(): void;
}

/** A Chat Completions server on loopback that answers every role after a fixed delay. */
export async function startStandIn(delay: number): Promise<StandIn> {
  const server = createServer(async (request, response) => {
    const body = Object(await json(request).catch(() => undefined));
    if (!body.messages) return response.end();
    standIn.calls.push(performance.now());
    const wait = sleep(standIn.delay);
    const fields = Object.keys(body.response_format.json_schema.schema.properties);
    const reply = REPLIES[fields.includes("title") ? "title" : (fields.at(-1) ?? "")]?.(
      JSON.parse(body.messages[1].content),
    );
    const choices = [
      { index: 0, finish_reason: "stop", message: { role: "assistant", content: JSON.stringify(reply) } },
    ];
    await wait;
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ id: "1", object: "chat.completion", choices }));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  const standIn: StandIn = {
    url: `http://127.0.0.1:${port}/v1`,
    calls: [],
    delay,
    close: () => server.close().closeAllConnections(),
  };
  return standIn;
}

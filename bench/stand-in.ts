import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

interface Input {
  task: string;
  words?: number;
  most_points: number;
  sections: object[];
  sources: { text: Record<string, string> }[];
  outline: { points?: string[] }[];
  sentences: { id: string; kind: string; sentence: string; evidence: { text: string }[] }[];
}

const WORDS = { ofASection: 400, ofASentence: 25 };

const shownIn = ({ sources }: Input): [string, string][] => sources.flatMap(({ text }) => Object.entries(text));

/** The writer's one change to a note, so that each sentence goes to the judge. */
const reworded = (text: string): string => text.replace(/\.?$/, ", the record says.");

/** An honest team for any source. A role is told by the last field of its schema. */
const REPLIES: Record<string, (input: Input) => object> = {
  sections: ({ task, words = WORDS.ofASection }) => ({
    goal: task,
    sections: Array.from({ length: Math.ceil(words / WORDS.ofASection) }, (_, at) => ({
      ...{ heading: "", question: `${task} (${at + 1})`, form: "prose", words: WORDS.ofASection },
      ...{ queries: [task], open: [] },
    })),
  }),
  more: (input) => ({
    points: shownIn(input)
      .slice(0, input.most_points)
      .map(([id], at) => ({ section: 1 + (at % input.sections.length), about: id, passages: [id] })),
  }),
  title: (input) => {
    const passages = input.outline.flatMap(({ points = [] }) => points).map((point) => `${point.split(" ")[0]}s`);
    const sentences = shownIn(input)
      .filter(([id, text]) => passages.some((passage) => id.startsWith(passage)) && !/[.!?]\s|["“]/.test(text))
      .slice(0, WORDS.ofASection / WORDS.ofASentence)
      .map(([id, text]) => ({ text: reworded(text), notes: [id] }));
    return { title: "A briefing", blocks: [{ kind: "paragraph", language: null, sentences }] };
  },
  blocks: () => ({ blocks: null }),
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
  /** The input of each call. */
  prompts: string[];
  delay: number;
  close(): void;
}

/** A Chat Completions server on loopback that answers every role after a fixed delay. */
export async function startStandIn(delay: number): Promise<StandIn> {
  const server = createServer(async (request, response) => {
    const body = Object(await json(request).catch(() => undefined));
    if (!body.messages) return response.end();
    standIn.calls.push(performance.now());
    standIn.prompts.push(body.messages[1].content);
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
    prompts: [],
    delay,
    close: () => server.close().closeAllConnections(),
  };
  return standIn;
}

/** A call that starts before the one before it has ended did not wait for it. */
export const callsInSequence = ({ calls, delay }: StandIn): number =>
  calls.filter((start, at) => start - (calls[at - 1] ?? -Infinity) >= delay).length;

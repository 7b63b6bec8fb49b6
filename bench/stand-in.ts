import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { answersTo, questionsIn, verdictOnCell } from "./contracts.ts";
import { type ReadPrompt, type RoleInput, readPrompt } from "./prompts.ts";

const WORDS = { ofASection: 400, ofASentence: 25 };

/** The writer's one change to a source sentence, so that each goes to the judge. */
export const reworded = (text: string): string => text.replace(/\.?$/, ", the record says.");

/** A person's change to one of the writer's sentences, which the judge passes too. */
export const retyped = (text: string): string => text.replace(/the record says\.$/, "the report says.");

/** One sentence, with nothing that Markdown or the rules on quotations would read. */
export const isPlain = (text: string): boolean => /^\p{Lu}.*\.$/u.test(text) && !/[.!?]\s|["“*_`<[\]\\]/.test(text);

export const tokensOf = (text: string): number => Math.ceil(text.length / 4);

function draftFrom({ input: { outline, write_only }, shown }: ReadPrompt): string {
  const own = outline?.filter(({ heading, about }) => write_only?.includes(heading ?? about) ?? true);
  const picked = own?.flatMap(({ leads }) => leads.join().match(/\bp\d+\b/g) ?? []) ?? [];
  // Short sources are handed over, and nothing is picked from them.
  const passages = picked.length > 0 ? picked.map((id) => `${id}s`) : ["p"];
  const sentences = shown
    .filter(([id, text]) => passages.some((passage) => id.startsWith(passage)) && isPlain(text))
    .slice(0, WORDS.ofASection / WORDS.ofASentence)
    .map(([id, text]) => `${reworded(text)} [${id}]`);
  const body = sentences.join(" ") || "There is nothing to report.";
  const headings = own?.flatMap(({ heading }) => (heading ? `## ${heading}` : [])) ?? [];
  return ["# A briefing", ...headings.slice(0, 1), body, ...headings.slice(1)].join("\n\n");
}

function rulingsOn(prompt: ReadPrompt): object {
  const { input, shown } = prompt;
  const verdicts = input.sentences.map(({ id, kind, sentence, column }) => {
    if (column) return { id, reason: "So it reads.", verdict: verdictOnCell(column, sentence, prompt) };
    const [source] = shown.find(([, text]) => [text, reworded(text), retyped(reworded(text))].includes(sentence)) ?? [];
    if (source) return { id, reason: "So it reads.", verdict: "supported", rests_on: [source] };
    return { id, reason: "So it reads.", verdict: kind === "title" ? "no_claim" : "unsupported" };
  });
  return { verdicts };
}

const pointsIn = ({ input, shown }: ReadPrompt): object => ({
  points: shown
    .slice(0, input.most_points)
    .map(([id], at) => ({ section: 1 + (at % input.sections.length), about: id, passages: [id] })),
});

const planFor = ({ task, words = WORDS.ofASection }: RoleInput): object => ({
  goal: task,
  steps: [task],
  research: [],
  sections: Array.from({ length: Math.ceil(words / WORDS.ofASection) }, (_, at) => ({
    heading: "",
    question: `${task} (${at + 1})`,
    words: WORDS.ofASection,
    queries: [task],
    open: [],
  })),
});

type Replies = Record<string, (prompt: ReadPrompt) => object | string>;

/** An honest team for any source. */
const REPLIES: Replies = {
  router: () => ({ words_asked: null, route: "direct" }),
  planner: ({ input }) => (input.lines ? questionsIn(input.lines) : planFor(input)),
  researcher: (prompt) => (prompt.input.questions ? answersTo(prompt) : pointsIn(prompt)),
  writer: (prompt) => (prompt.input.draft ? { edits: [] } : draftFrom(prompt)),
  editor: () => ({ needs: "The facts.", edits: [] }),
  judge: rulingsOn,
  reviewer: () => ({ issues: [], score: 5 }),
};

export interface StandIn {
  url: string;
  /** When each call came, in milliseconds. */
  calls: number[];
  prompts: ReadPrompt[];
  /** Input and output so far, with a cached token as a tenth. */
  tokens: number;
  delay: number;
  close(): void;
}

/** A Chat Completions server on loopback that answers every role after a fixed delay, and counts sources that it has answered on as cached. */
export async function startStandIn(delay: number, own: Replies = {}): Promise<StandIn> {
  const cached = new Set<string>();
  const server = createServer(async (request, response) => {
    const body = Object(await json(request).catch(() => undefined));
    if (!body.messages) return response.end();
    standIn.calls.push(performance.now());
    const wait = sleep(standIn.delay);
    const prompt = readPrompt(body.messages);
    standIn.prompts.push(prompt);
    const reply = (own[prompt.role] ?? REPLIES[prompt.role])?.(prompt);
    if (reply === undefined) return response.writeHead(400).end(`The stand-in has no reply for the ${prompt.role}.`);
    const content = typeof reply === "string" ? reply : JSON.stringify(reply);
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }];
    const whole = body.messages.map((message: { content: string }) => message.content).join("\n");
    const sources = whole.slice(0, whole.indexOf("</sources>") + 1);
    const usage = {
      prompt_tokens: tokensOf(whole),
      completion_tokens: tokensOf(content),
      prompt_tokens_details: { cached_tokens: cached.has(sources) ? tokensOf(sources) : 0 },
    };
    standIn.tokens += usage.prompt_tokens + usage.completion_tokens - 0.9 * usage.prompt_tokens_details.cached_tokens;
    await wait;
    cached.add(sources);
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ id: "1", object: "chat.completion", choices, usage }));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  const standIn: StandIn = {
    url: `http://127.0.0.1:${port}/v1`,
    calls: [],
    prompts: [],
    tokens: 0,
    delay,
    close: () => server.close().closeAllConnections(),
  };
  return standIn;
}

/** A call that starts before the one before it has ended did not wait for it. */
export const callsInSequence = ({ calls, delay }: StandIn): number =>
  calls.filter((start, at) => start - (calls[at - 1] ?? -Infinity) >= delay).length;

/** How long at least one call was waiting for its reply. */
export const busyMilliseconds = ({ calls, delay }: StandIn): number =>
  calls.reduce((sum, start, at) => sum + Math.min(delay, start - (calls[at - 1] ?? -Infinity)), 0);

// What a team buys over one agent: a single prompt, a plain chain and Copydesk, on the same tasks, passages and model.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "jsonc-parser";
import { runs, search, write } from "../../app/index.ts";
import { questionsIn } from "../../src/keyless/topic.ts";
import { type ChatModel, fitting } from "../../src/models/chat.ts";
import { isEmbedded } from "../../src/models/lineup.ts";
import type { Completion, Message } from "../../src/runs/store.ts";
import { createServices } from "../../src/services.ts";
import { run as score } from "./score.ts";
import { serveWriter, WINDOW } from "./server.ts";
import { type Cost, type Task, tasksFrom } from "./tasks.ts";

const PASSAGE_TOKENS = 2400;
const SCHEMA = {
  type: "object",
  properties: { text: { type: "string" } },
  required: ["text"],
  additionalProperties: false,
};

interface Setting {
  chat: ChatModel;
  prose(messages: Message[], maxTokens: number): Promise<Completion>;
  words: number;
  steps: "small" | "large";
}
type Way = (task: Task, setting: Setting) => Promise<{ text: string } & Omit<Cost, "seconds">>;

/** What Copydesk's own search finds: each question's best passage, then each one's second best, while they fit. */
async function passagesFor({ task, source }: Task): Promise<string> {
  const found: string[][] = [];
  for (const query of questionsIn(task))
    found.push((await search({ query, sources: [source] })).passages.map(({ text }) => text));
  const inTurns = [0, 1, 2, 3, 4].flatMap((rank) => found.flatMap((texts) => texts[rank] ?? []));
  return fitting([...new Set(inTurns)], PASSAGE_TOKENS).join("\n\n");
}

/** One call after another, each given the reply before. */
const chainOf =
  (...instructions: ((words: number) => string)[]): Way =>
  async (task, { prose, words }) => {
    let text = await passagesFor(task);
    let tokens = 0;
    for (const instruction of instructions) {
      const messages = [
        { role: "system" as const, content: instruction(words) },
        { role: "user" as const, content: `${text}\n\nTask: ${task.task}` },
      ];
      const reply = await prose(messages, 2 * words);
      tokens += reply.inputTokens + reply.outputTokens;
      // Of a reply that was cut off, the whole sentences count.
      text = reply.truncated ? reply.text.replace(/[^.!?]*$/, "") : reply.text;
    }
    return { text, tokens, calls: instructions.length, in_sequence: instructions.length };
  };

const writeFrom = (what: string) => (words: number) =>
  `You are a writer. Do the task in about ${words} words of connected prose that answers every question. Use only facts from the ${what}.`;

const WAYS: Record<string, Way> = {
  async copydesk({ task, source }, { chat, words, steps }) {
    const { final_output, usage, run_id } = await write({
      task,
      sources: [source],
      model: chat.name,
      words,
      steps,
      maxParallelCalls: steps === "small" ? 1 : 12,
    });
    const { calls = [], steps: turns } = await runs({ run: run_id, calls: true });
    // The calls of one turn don't wait for each other, even where the model makes them.
    const turnOf = (started: string): number =>
      turns.findLastIndex((turn) => turn.started_at <= started && turn.role !== "researcher");
    const in_sequence = new Set(
      calls.map(
        ({ started_at, prompt, role }) =>
          `${turnOf(started_at)} ${role === "writer" ? prompt[0]?.content : role === "researcher"}`,
      ),
    ).size;
    return { text: final_output, calls: usage.calls, in_sequence, tokens: usage.input_tokens + usage.output_tokens };
  },
  "single-prompt": chainOf(writeFrom("passages")),
  chain: chainOf(
    () =>
      "You are a researcher. Write short notes with every fact from the passages that the task needs, and nothing else.",
    writeFrom("notes"),
  ),
};

export async function run(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const options = {
    data: text,
    task: text,
    source: text,
    model: text,
    words: text,
    only: text,
    offset: text,
    tasks: text,
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { data, task, source, model = "local:", words = "300", only, offset = "0" } = values;
  const [out] = positionals;
  const tasks = data
    ? tasksFrom(data, Number(offset)).slice(0, Number(values.tasks ?? Infinity))
    : task && source
      ? [{ name: "task", task, source, answers: [] }]
      : undefined;
  if (!out || !tasks) throw new Error("Name a folder for the articles, and either --data, or --task and --source.");
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, "tasks.json"), JSON.stringify(tasks, null, 2));

  const server = isEmbedded(model) ? await serveWriter(model.slice("local:".length)) : undefined;
  if (server)
    Object.assign(process.env, {
      COPYDESK_COMPATIBLE_URL: server.url,
      COPYDESK_WINDOW: WINDOW,
      COPYDESK_CALL_TIMEOUT: 3600,
    });
  const chat = await createServices().models.chat(server ? "compatible:embedded" : model, { offline: false });
  // A small model would end a JSON string at its first quotation mark, so it writes free text.
  const prose: Setting["prose"] = async (messages, maxTokens) => {
    if (server) return server.generate({ messages, schema: undefined, maxTokens });
    const reply = await chat.complete({
      role: "writer",
      messages,
      schema: SCHEMA,
      maxTokens: maxTokens + chat.thinkingTokens,
    });
    return { ...reply, text: String(parse(reply.truncated ? `${reply.text}"}` : reply.text)?.text ?? "") };
  };
  try {
    for (const [name, way] of Object.entries(WAYS).filter(([name]) => !only || only.split(",").includes(name))) {
      mkdirSync(join(out, name), { recursive: true });
      // An article that is there is kept. Delete it to have it written again.
      for (const each of tasks.filter((each) => !existsSync(join(out, name, `${each.name}.md`)))) {
        const started = performance.now();
        const { text, ...cost } = await way(each, {
          chat,
          prose,
          words: Number(words),
          steps: server ? "small" : "large",
        });
        const seconds = Math.round((performance.now() - started) / 1000);
        writeFileSync(join(out, name, `${each.name}.json`), JSON.stringify({ ...cost, seconds }));
        writeFileSync(join(out, name, `${each.name}.md`), text);
        console.error(`${name}, ${each.name}: ${seconds} s`);
      }
    }
  } finally {
    server?.close();
  }
  await score([out]);
}

// Why Copydesk exists: a plain chain of agents beside Copydesk, on one real model.
//     npx tsx examples/experiment/run.ts [model]
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { check, write } from "../../app/index.ts";
import { createServices } from "../../src/services.ts";

const [model = "local:"] = process.argv.slice(2);
const chat = await createServices().models.chat(model, { offline: false });

/** A bare call, with none of Copydesk's care. */
async function agent<Reply>(
  role: string,
  instructions: string,
  input: string,
  output: z.ZodType<Reply>,
): Promise<Reply> {
  const messages = [
    { role: "system" as const, content: instructions },
    { role: "user" as const, content: input },
  ];
  const { text } = await chat.complete({
    role,
    messages,
    schema: z.toJSONSchema(output),
    maxTokens: 600 + chat.thinkingTokens,
  });
  return output.parse(JSON.parse(text));
}

async function experiment(task: string, file: string, planted: string[]): Promise<void> {
  const sources = [fileURLToPath(new URL(file, import.meta.url))];
  const say = (heading: string, lines: string[]): void => console.log(`\n### ${heading}\n\n${lines.join("\n")}`);
  console.log(`\n## ${task}`);

  const Notes = z.object({ notes: z.array(z.string()).min(4).max(4) });
  const researched = await agent(
    "researcher",
    "You are a researcher. List four facts on the topic, one sentence each.",
    task,
    Notes,
  );
  const notes = researched.notes.toSpliced(2, 0, ...planted);
  say(
    "A plain researcher's notes",
    notes.map((note) => `- ${note}${planted.includes(note) ? " (planted)" : ""}`),
  );

  const brief = `Topic: ${task}\nNotes:\n${notes.join("\n")}`;
  const instructions = "You are a writer. Write one paragraph that uses every note. Add whatever else you know.";
  const { paragraph } = await agent("writer", instructions, brief, z.object({ paragraph: z.string() }));
  say("A plain writer's text", [paragraph]);

  const Review = z.object({ approved: z.boolean() });
  const { approved } = await agent(
    "reviewer",
    "You are a reviewer. Approve the text if it agrees with the notes.",
    `${brief}\nText: ${paragraph}`,
    Review,
  );
  say("A reviewer that sees only the notes", [approved ? "Approved." : "Not approved."]);

  const checked = await check({ text: paragraph, sources, model, strict: true });
  say(
    `copydesk check of that text against ${file}: ${checked.status}`,
    checked.sentences.map(({ verdict, text }) => `- ${verdict}: ${text}`),
  );

  const written = await write({ task, sources, model, words: 120 });
  const body = written.sentences.filter(({ evidence }) => evidence.length > 0);
  say(`copydesk write from ${file}: ${written.status}`, [body.map(({ text }) => text).join(" ")]);
}

console.log(`Model: ${chat.name}`);
await experiment("Running language models locally", "local-models.md", ["Local models are encrypted by default."]);
await experiment("The history of the Python language", "python.md", []);

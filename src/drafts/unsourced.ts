import { z } from "zod";
import type { Runtime } from "../events.ts";
import type { Answer, Ask } from "../models/ask.ts";
import { role } from "../models/role.ts";
import type { Run } from "../runs/run.ts";
import { type Block, single } from "./draft.ts";
import { blockFrom } from "./from-model.ts";

const EXPLAINS = /\b(?:explain|teach|introduc\w+|tutorial|what (?:is|are)|how (?:do|does|to|can))\b/i;
const LANGUAGE =
  /\b(?:python|javascript|typescript|java|rust|golang|ruby|php|kotlin|sql|bash|html|css)\b|\bc(?:\+\+|#)/i;

const answer = role({
  name: "writer",
  instructions: "Write what the user asks for, clearly. Write no code.",
  output: z.object({ paragraphs: z.array(z.string()).min(1).max(6) }),
  examples: [],
});
const explanation = role({
  name: "writer",
  instructions:
    "Explain in two or three paragraphs of plain prose: what it is, how it works, and why it matters. Write no code and no lists.",
  output: z.object({ paragraphs: z.array(z.string()).min(2).max(3) }),
  examples: [],
});
const example = role({
  name: "writer",
  instructions: "Write one short, complete, runnable code example for what the user asks. Give only the code.",
  output: z.object({ code: z.string() }),
  examples: [
    {
      input: "Show a loop that adds up a list",
      reply: { code: "total = 0\nfor n in [1, 2, 3]:\n    total += n\n\nprint(total)" },
    },
  ],
});
const summary = role({
  name: "writer",
  instructions: "Give the main point of the user's text in one short sentence, in new words.",
  output: z.object({ summary: z.string() }),
  examples: [
    {
      input:
        "Bread rises because yeast feeds on the sugars in flour and gives off gas. Kneading builds a stretchy web that traps the gas. In the oven the bubbles grow and the crumb sets around them.",
      reply: { summary: "In short, trapped gas from yeast is what makes bread light." },
    },
  ],
});

const block = (kind: "paragraph" | "code", text: string, language: string | null = null): Block =>
  blockFrom({ kind, language, sentences: [{ text, notes: [] }] });

/** A text without sources, in small steps: the answer, and for an explanation an example and a summary. */
export async function writeInSteps(
  ask: Ask,
  request: string,
  options: { run: Run; runtime: Runtime },
): Promise<Answer<Block[]>> {
  const explains = EXPLAINS.test(request);
  const { reply, warnings } = await ask(explains ? explanation : answer, request, { ...options, maxTokens: 500 });
  if (!reply) return { reply, warnings };
  const blocks = [...new Set(reply.paragraphs)].map((text) => block("paragraph", text));

  const language = LANGUAGE.exec(request)?.[0];
  if (language) {
    const step = await ask(example, request, { ...options, maxTokens: 300 });
    warnings.push(...step.warnings);
    if (step.reply)
      blocks.push(single("heading", "Example"), block("code", step.reply.code.replace(/^```.*$/gm, ""), language));
  }
  if (explains) {
    const step = await ask(summary, reply.paragraphs.join("\n\n"), { ...options, maxTokens: 150 });
    warnings.push(...step.warnings);
    if (step.reply) blocks.push(single("heading", "Summary"), block("paragraph", step.reply.summary));
  }
  return { reply: blocks, warnings };
}

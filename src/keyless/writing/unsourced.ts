import { z } from "zod";
import type { Block } from "../../document/draft.ts";
import { blocksFromMarkdown } from "../../document/from-markdown.ts";
import type { Runtime } from "../../events.ts";
import type { Answer, Ask } from "../../models/ask.ts";
import { role } from "../../models/role.ts";
import type { Run } from "../../runs/run.ts";

const EXPLAINS = /\b(?:explain|teach|introduc\w+|tutorial|what (?:is|are)|how (?:do|does|to|can))\b/i;
const LANGUAGE =
  /\b(?:python|javascript|typescript|java|rust|golang|ruby|php|kotlin|sql|bash|html|css)\b|\bc(?:\+\+|#)/i;

// Each reply is made of plain strings: asked for a list of paragraphs, a small model fills it with scraps of JSON.
const answer = role({
  name: "writer",
  fixed: true,
  instructions: "Write what the user asks for, clearly. Write no code.",
  output: z.object({ text: z.string() }),
  examples: [],
});
const explanation = role({
  name: "writer",
  fixed: true,
  instructions:
    "Explain the subject in plain words, with no code: what it is, how it works, and then the main point in one short sentence.",
  output: z.object({ what: z.string(), how: z.string(), summary: z.string() }),
  examples: [
    {
      input: "Explain yeast to a child",
      reply: {
        what: "Yeast is a tiny living thing that bakers put in dough. It is what makes bread light instead of flat.",
        how: "It feeds on the sugars in flour and gives off gas. The stretchy dough traps that gas in bubbles. In the oven the bubbles grow, and the bread sets around them.",
        summary: "Yeast fills dough with bubbles, so the bread rises.",
      },
    },
  ],
});
const example = role({
  name: "writer",
  fixed: true,
  instructions: "Write one short, complete, runnable code example for what the user asks. Give only the code.",
  output: z.object({ code: z.string() }),
  examples: [
    {
      input: "Show a loop that adds up a list",
      reply: { code: "total = 0\nfor n in [1, 2, 3]:\n    total += n\n\nprint(total)" },
    },
  ],
});

/** A text without sources, in small steps: the answer, and for an explanation an example and a summary. */
export async function writeInSteps(
  ask: Ask,
  request: string,
  options: { run: Run; runtime: Runtime },
): Promise<Answer<Block[]>> {
  const limits = { ...options, maxTokens: 500 };
  const { reply, warnings } = await (EXPLAINS.test(request)
    ? ask(explanation, request, limits)
    : ask(answer, request, limits));
  if (!reply) return { reply, warnings };
  const blocks = blocksFromMarkdown("text" in reply ? reply.text : `${reply.what}\n\n${reply.how}`);

  const language = LANGUAGE.exec(request)?.[0];
  if (language) {
    const step = await ask(example, request, { ...options, maxTokens: 300 });
    warnings.push(...step.warnings);
    const code = step.reply?.code.replace(/^\s*```.*$/gm, "");
    if (code) blocks.push(...blocksFromMarkdown(`## Example\n\`\`\`${language}\n${code}\n\`\`\``));
  }
  if ("summary" in reply) blocks.push(...blocksFromMarkdown(`## Summary\n${reply.summary}`));
  return { reply: blocks, warnings };
}

import { z } from "zod";
import { role } from "../../src/models/role.ts";
import { nameOf } from "../../src/text/tags.ts";
import type { Translate } from "../../src/translation/jobs.ts";
import { tokensFor } from "../../src/translation/jobs.ts";

const smallTranslator = (language: string) =>
  role({
    name: "translator",
    fixed: true,
    instructions: `You are a translator. Translate the user's text into ${language}. Give only the ${language} text.`,
    output: z.object({ translation: z.string() }),
  });

/** A small model gets one sentence at a time, and nothing else. */
export const translateAlone: Translate = async (ask, jobs, _, { language, run }, runtime) => {
  const name = nameOf(language);
  const input = jobs.map(({ shown }) => `Translate into ${name}: ${shown.text}`).join("");
  const { reply, warnings } = await ask(smallTranslator(name), input, { run, runtime, maxTokens: tokensFor(jobs) });
  return { reply: reply && [reply.translation], warnings };
};

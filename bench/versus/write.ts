// Copydesk beside the same model in one prompt, on real requests.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { render, write } from "../../app/index.ts";
import { role } from "../../src/models/role.ts";
import type { Evidence } from "../../src/result.ts";
import { type Request, requestsIn } from "../request-file.ts";
import { type Answer, claimsIn, store } from "./answers.ts";
import { call } from "./call.ts";
import { fitted, type Passage, passagesOf, sizeOf } from "./passages.ts";

/** What a window of 200,000 tokens leaves for the sources, beside the instructions and the reply. */
const SOURCE_TOKENS = 190_000;

const MARKS = / ?\[\d+(?:\s*[,;–-]\s*\d+)*\]/g;

const ONE_PROMPT = role({
  name: "writer",
  instructions: `You are an excellent writer and a careful analyst. Answer the user's request from the sources alone, in a text that they can hand on as it is.
Lead with the answer. Cover everything in the sources that matters to the request, and nothing else. Choose the length and the form (prose, list or table, in Markdown) that suit it. Where you calculate a figure, show how.
The sources are cut into numbered passages. End each sentence that states a fact with the passages that support it, before its full stop, as in [12] or [3, 41]. Add no list of references.
If the sources don't answer the request, say so plainly and don't guess.`,
  output: z.object({ text: z.string() }),
});

type Way = (request: Request, passages: Passage[], model: string) => Promise<Omit<Answer, "passages">>;

const WAYS: Record<string, Way> = {
  async copydesk({ task, sources }, passages, model) {
    const result = await write({ task, sources, model });
    const { final_output, sentences, summary, usage, run_id } = result;
    const holding = ({ source, span }: Evidence): string[] =>
      passages
        .filter(({ file, start, end }) => span && file === basename(source) && span.start < end && start < span.end)
        .map(({ label }) => label);
    const isHeading = (start = 0): boolean => /(?:^|\n)#+ $/.test(final_output.slice(0, start));
    const claims = sentences
      .filter(({ start }) => !isHeading(start))
      .map(({ text, evidence, calculation }) => ({
        text: calculation ? `${text} (${calculation.working})` : text,
        cites: [...new Set([...evidence, ...(calculation?.operands ?? [])].flatMap(holding))],
      }));
    const text = final_output ? String(await render({ run: run_id, format: "md", citations: "none" })) : summary;
    return { text, claims, usage, result };
  },
  async "one-prompt"({ task }, passages, model) {
    const shown = fitted(passages, task, SOURCE_TOKENS).map(
      ({ label, file, text }, at, all) => `${file === all[at - 1]?.file ? "" : `File: ${file}\n\n`}[${label}] ${text}`,
    );
    const { reply, usage } = await call(model, ONE_PROMPT, `${shown.join("\n\n")}\n\nRequest: ${task}`);
    const labels = passages.map(({ label }) => label);
    return { text: reply.text.replace(MARKS, ""), claims: claimsIn(reply.text, labels), usage };
  },
};

export async function run(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const options = { model: text, only: text, request: text };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [file, out] = positionals;
  if (!file || !out || !values.model) throw new Error("Name a file of requests, a folder for the answers and --model.");
  for (const request of requestsIn(file).filter(({ id }) => id === (values.request ?? id)))
    for (const [name, way] of Object.entries(WAYS).filter(([name]) => name === (values.only ?? name))) {
      const path = join(out, name, `${request.id}.json`);
      if (existsSync(path)) continue;
      const all = await passagesOf(request.sources);
      const answer = await way(request, all, values.model);
      const cited = all.filter(({ label }) => answer.claims.some(({ cites }) => cites.includes(label)));
      const passages = Object.fromEntries(cited.map(({ label, file, text }) => [label, `(${file}) ${text}`]));
      store(path, { ...answer, passages, source_tokens: sizeOf(all) });
      console.error(path);
    }
}

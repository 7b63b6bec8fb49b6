import { z } from "zod";
import { type Runtime, working } from "../../src/events.ts";
import { batched } from "../../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { Services } from "../../src/services.ts";
import { oneLine } from "../../src/text/lines.ts";
import { nameOf } from "../../src/text/tags.ts";
import type { Translate, TranslationJob } from "../../src/translation/jobs.ts";
import { tokensFor } from "../../src/translation/jobs.ts";
import { filled, hasWords, plainOf } from "../../src/translation/segments.ts";
import { layoutOf, type TranslateState, type TranslateUpdate } from "../../src/translation/state.ts";
import { fails } from "../../src/verify/verdicts.ts";

const translator = role({
  name: "translator",
  instructions: `Translate the sentences into "language", as a professional translator would: natural to a native reader, in the original's register, and with one term for one thing throughout. They come in the order of one text, and "before" is what precedes them. Some are headings or table cells.
Give one translation for every id. Add nothing, leave nothing out, and keep each degree of certainty. Keep every figure in digits, in the target language's notation, and convert no unit or currency.
A mark such as {1} stands for a quotation, code, a citation, or one end of a link or an emphasis; "marks" says which. Put each mark once where it belongs, and never its content. Write no Markdown.
Where a sentence has a "problem", your "earlier" translation failed the check: mend that. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ translations: z.array(z.object({ id: z.string(), text: z.string() })) }),
});

const translateTogether: Translate = async (ask, jobs, before, { language, run }, runtime) => {
  const faultIn = ({ translations }: z.infer<typeof translator.output>): string | undefined => {
    const missed = jobs.filter(({ shown }) => translations.filter(({ id }) => id === shown.id).length !== 1);
    return missed.length > 0
      ? `it needs exactly one translation for ${missed.map(({ shown }) => shown.id).join(", ")}`
      : undefined;
  };
  const input = { language: nameOf(language), before, sentences: jobs.map(({ shown }) => shown) };
  const { reply, warnings } = await ask(translator, input, { run, runtime, faultIn, maxTokens: tokensFor(jobs) });
  return {
    reply: reply && jobs.map(({ shown }) => reply.translations.find(({ id }) => id === shown.id)?.text ?? ""),
    warnings,
  };
};

/** How sentences are translated, and how many in one call. */
export interface Translating {
  translate: Translate;
  most: number;
}

export const TOGETHER: Translating = { translate: translateTogether, most: 24 };

const MARKS = { citation: "a citation", open: "a link or an emphasis starts", close: "it ends" };

/** Translates every sentence, and after a check only those that failed. It never sees markup, and quotations are only marks to it. */
export const translatorNode =
  ({ ask, store }: Pick<Services, "ask" | "store">, { translate, most }: Translating) =>
  async (state: TranslateState, runtime: Runtime): Promise<TranslateUpdate> => {
    const { segments } = await layoutOf(store, state);
    const jobs = segments.flatMap((segment, at): TranslationJob[] => {
      const { text: earlier, verdict } = state.attempts[at] ?? {};
      if (!hasWords(segment) || (state.revisions >= 0 && !(verdict && fails(verdict)))) return [];
      const marks = segment.kept.map(
        ({ kind, plain }, index) =>
          `{${index + 1}}: ${kind === "literal" ? plain || "an image or a tag" : MARKS[kind]}`,
      );
      const shown = {
        id: `t${at + 1}`,
        text: segment.text,
        ...(marks.length > 0 && { marks }),
        ...(verdict && { earlier, problem: verdict.reason }),
      };
      return [{ at, segment, shown }];
    });
    const batches = batched(jobs, most, state.run.evidenceTokens / 4, ({ shown }) => shown);
    const attempts = { ...state.attempts };
    let done = 0;
    const warnings = await Promise.all(
      batches.map(async (batch) => {
        const first = batch[0]?.at ?? 0;
        const before = plainOf(
          segments.slice(Math.max(0, first - 2), first).flatMap((each) => [...filled(each, each.text), " "]),
        );
        const { reply, warnings } = await translate(ask, batch, before, state, runtime);
        for (const [index, { at }] of batch.entries())
          if (reply) attempts[at] = { text: oneLine(reply[index] ?? ""), verdict: null };
        done += batch.length;
        working(runtime, "translator", `sentence ${done} of ${jobs.length}`);
        return warnings;
      }),
    );
    return { attempts, revisions: state.revisions + 1, warnings: warnings.flat() };
  };

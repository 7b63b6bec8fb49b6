import { type Runtime, warn, working } from "../../src/events.ts";
import type { Publication } from "../../src/render/article.ts";
import { outputOf } from "../../src/render/output.ts";
import { type CheckedSentence, distinct, type Result, type Status } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { KEPT, type Wording } from "../../src/translation/layout.ts";
import { filled, hasWords, plainOf, type Segment } from "../../src/translation/segments.ts";
import { layoutOf, type TranslateState, type TranslateUpdate } from "../../src/translation/state.ts";
import { fails } from "../../src/verify/verdicts.ts";

const LEFT = {
  verdict: "unchecked",
  reason: "No translation passed, so it is left in the original.",
  by: "rules",
} as const;

const some = (count: number, what: string): string[] =>
  count > 0 ? [`${count} ${count === 1 ? "sentence is" : "sentences are"} ${what}`] : [];

/** Code alone. A translation that failed is never published: its original stands in its place, as unchecked. */
export const publisherNode =
  ({ store }: Pick<Services, "store">) =>
  async (state: TranslateState, runtime: Runtime): Promise<TranslateUpdate> => {
    working(runtime, "publisher", "the result");
    const { run, language } = state;
    const { segments, skipped, original, assemble } = await layoutOf(store, state);
    const wordings = new Map<Segment, Wording>();
    const removed: CheckedSentence[] = [];
    for (const [at, segment] of segments.entries()) {
      const { text = "", verdict } = state.attempts[at] ?? {};
      if (verdict && !fails(verdict)) wordings.set(segment, { ...verdict, text });
      else if (verdict) {
        const evidence = [
          { source: original.name, location: `sentence ${at + 1}`, quote: plainOf(filled(segment, segment.text)) },
        ];
        removed.push({
          text: plainOf(filled(segment, text)),
          verdict: verdict.verdict,
          reason: verdict.reason,
          evidence,
        });
      }
    }
    const left = segments.filter(hasWords).length - wordings.size;
    const hasText = wordings.size > 0 || left === 0;
    const { article, output } = assemble(
      (segment) => wordings.get(segment) ?? { ...(hasWords(segment) ? LEFT : KEPT), text: segment.text },
    );

    const doubts = [
      ...some(
        [...wordings.values()].filter(({ verdict }) => verdict === "unchecked").length,
        "unchecked but for figures",
      ),
      ...some(left + skipped.length, "left in the original"),
    ];
    const earlier = original.format === "article" ? original.result : undefined;
    // A translation is never worth more than the run that it translates.
    const inherited: Status = earlier?.status ?? "approved";
    const statusOfText = doubts.length > 0 && inherited === "approved" ? "needs_review" : inherited;
    const check =
      doubts.length > 0
        ? `Have a person read it: ${doubts.join(", and ")}.`
        : "Each translated sentence was checked against its original.";
    const quoted = article.flatMap((block) => block.sentences).filter((sentence) => sentence.quoted).length;
    const setting = { language, citations: original.format === "article" ? original.citations : undefined };
    const result: Result = {
      run_id: run.id,
      status: hasText ? statusOfText : "rejected",
      summary: hasText
        ? check + (inherited === "approved" ? "" : ` The original is ${inherited}.`)
        : "No sentence could be translated.",
      route: earlier?.route ?? "researched",
      ...(hasText ? (output ?? outputOf(article, setting)) : outputOf([])),
      revisions: state.revisions,
      removed,
      gaps: earlier?.gaps ?? [],
      conflicts: earlier?.conflicts ?? [],
      warnings: distinct([
        ...state.warnings,
        ...(quoted > wordings.size
          ? [warn(runtime, "mostly_quotations", "Most of this text is quotations, which stay in their own language.")]
          : []),
      ]),
      usage: await store.usage(run.id),
    };
    const publication: Publication = {
      result,
      article: hasText ? article : [],
      ...setting,
      verbatim: output !== undefined,
    };
    await store.finish(run.id, publication);
    return result;
  };

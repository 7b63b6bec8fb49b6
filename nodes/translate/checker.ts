import { z } from "zod";
import { type Runtime, warn, working } from "../../src/events.ts";
import { hashOf, shuffled } from "../../src/hash.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import { modelFor } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import { oneLine } from "../../src/text/lines.ts";
import { nameOf } from "../../src/text/tags.ts";
import { countWords } from "../../src/text/words.ts";
import { brokenTranslationRule } from "../../src/translation/rules.ts";
import { filled, plainOf } from "../../src/translation/segments.ts";
import { layoutOf, type TranslateState, type TranslateUpdate } from "../../src/translation/state.ts";
import { judgeInBatches } from "../../src/verify/batches.ts";
import { negated, swapped } from "../../src/verify/falsify.ts";
import { fails, unsupported, type Verdict } from "../../src/verify/verdicts.ts";

const judge = role({
  name: "judge",
  instructions: `You check translations. Compare each "translation" with its own "original" alone, not with what you know or with another pair.

- supported: it is in "language" and says all that the original says, and no more: who did what, figures, units, dates, negations, and how certain it is. Quotations, names and code may stay untranslated, and style is free.
- contradicted: it says otherwise, for instance with a negation, or with names or figures in each other's place.
- unsupported: it adds something, leaves something out, or is not translated.

Give one verdict for every id. When in doubt, say unsupported. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    verdicts: z.array(
      z.object({
        id: z.string(),
        reason: z.string().describe("One short sentence. For a failure, name the words that differ."),
        verdict: z.enum(["supported", "unsupported", "contradicted"]),
      }),
    ),
  }),
});

interface Pair {
  key: string;
  at: number;
  original: string;
  translation: string;
}

/** A real translation beside an original that code has changed. */
type Probe = Omit<Pair, "key" | "at"> & { twin: Pair };

/** Four false pairs: a negation, a swap, an omission and an addition. Code knows no true translation to add. */
function probesFor(batch: readonly Pair[], seed: string): Probe[] {
  const pool = shuffled(batch, seed).sort(
    (a, b) => Number(countWords(b.original) > 5) - Number(countWords(a.original) > 5),
  );
  const changes = [
    negated,
    (text: string) => swapped(text) ?? `Nobody claims the following: ${text}`,
    (text: string) => `${text} Later audits found otherwise.`,
    (text: string) => text.slice(0, Math.ceil(text.length / 3)).replace(/\s+\S*$/, ""),
  ];
  return changes.flatMap((change, at) => {
    const twin = pool[at % pool.length];
    // A third of a heading may still say all of it.
    const changed = twin && (at < 3 || countWords(twin.original) > 5 ? change : negated)(twin.original);
    return twin && changed ? { twin, original: changed, translation: twin.translation } : [];
  });
}

const UNCHECKED: Verdict = {
  verdict: "unchecked",
  reason: "Its figures match the original's, but no judge compared their meaning.",
  by: "rules",
};

/** Holds each new translation against its original: rules first, then a judge that is tested as it judges. */
export const checkerNode =
  ({ ask, store }: Pick<Services, "ask" | "store">) =>
  async (state: TranslateState, runtime: Runtime): Promise<TranslateUpdate> => {
    const { run, language, revisions: round } = state;
    const { segments } = await layoutOf(store, state);
    const attempts = structuredClone(state.attempts);
    working(runtime, "checker", round === 0 ? "the translation" : `revision ${round}`);
    function settle({ at, translation }: Pair, verdict: Verdict): void {
      attempts[at] = { text: attempts[at]?.text ?? "", verdict };
      if (verdict.verdict !== "unchecked")
        runtime.writer?.({
          type: "verdict",
          round,
          sentence: `t${at + 1}`,
          total: segments.length,
          text: translation,
          verdict: verdict.verdict,
          reason: verdict.reason,
        });
    }

    const cases: Pair[] = [];
    for (const [at, segment] of segments.entries()) {
      const attempt = attempts[at];
      if (!attempt || attempt.verdict) continue;
      const original = plainOf(filled(segment, segment.text));
      const translation = plainOf(filled(segment, attempt.text));
      const pair = { key: hashOf(original, translation), at, original, translation };
      const broken = await brokenTranslationRule(segment, attempt.text, state.originalLanguage, language);
      if (broken) settle(pair, unsupported(broken));
      else if (run.judge === "model" && !state.disqualified) cases.push(pair);
      else settle(pair, UNCHECKED);
    }

    const shown = ({ original, translation }: Pair | Probe): object => ({
      language: nameOf(language),
      original,
      translation,
    });
    const { rulings, warnings } = await judgeInBatches(ask, { judge, cases, probesFor, shown }, { run, runtime });
    const passed = (pair: Pair | Probe): boolean => rulings.get(pair)?.verdict === "supported";
    // A wrong translation may fit the changed original. But no translation fits both.
    const disqualified =
      state.disqualified || [...rulings.keys()].some((each) => "twin" in each && passed(each) && passed(each.twin));
    if (disqualified && !state.disqualified) {
      const message = `${modelFor(run, "judge")} passed a wrong translation that was set as a test, so nothing that it passed counts.`;
      warnings.push(warn(runtime, "judge_disqualified", message));
    }
    for (const pair of cases) {
      const ruling = rulings.get(pair);
      if (!ruling || (disqualified && !fails(ruling))) settle(pair, UNCHECKED);
      else
        settle(pair, {
          verdict: ruling.verdict,
          reason: fails(ruling) ? oneLine(ruling.reason).slice(0, 300) : "The translation says what its original says.",
          by: "model",
        });
    }
    for (const attempt of Object.values(attempts))
      if (disqualified && attempt.verdict?.verdict === "supported") attempt.verdict = UNCHECKED;
    return { attempts, disqualified, warnings };
  };

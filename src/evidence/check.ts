import type { Block } from "../drafts/draft.ts";
import { type Runtime, warn } from "../events.ts";
import { isEmbedded, loadDefault } from "../models/lineup.ts";
import { loading } from "../models/models.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import type { Services } from "../services.ts";
import { judgeByChat } from "./chat-judge.ts";
import { type Claim, claimsIn } from "./claims.ts";
import { judgeLocally } from "./local-judge.ts";
import { type Dossier, fails, unsupported, type Verdict, type Verdicts, verdictByCode } from "./verdicts.ts";

/** What the probes have shown of the chat judge. A `harsh` one's rejections are void; a `disqualified` one's every word. */
export type Trust = "good" | "harsh" | "disqualified";

export interface Checked {
  verdicts: Verdicts;
  trust: Trust;
  warnings: Warning[];
}

export interface CheckOptions {
  run: Run;
  runtime: Runtime;
  trust: Trust;
  /** Called once for each sentence that gets a new verdict, or whose verdict is by code, as it comes. */
  onVerdict?: (claim: Claim, verdict: Verdict) => void;
}

/** Whether transitions, own headings, conclusions and examples can pass: only a chat judge can tell them from claims. */
export const allowsFreeText = (run: Run, trust: Trust): boolean =>
  run.judge === "model" && trust !== "disqualified" && !isEmbedded(run.model);

/** Gets a verdict for each sentence that has none under its present key: rules first, then the run's judge. */
export async function checkDraft(
  { ask, models }: Pick<Services, "ask" | "models">,
  blocks: readonly Block[],
  dossier: Dossier,
  { run, runtime, onVerdict, trust }: CheckOptions,
): Promise<Checked> {
  const warnings: Warning[] = [];
  let verdicts = { ...dossier.verdicts };
  const forJudges: Claim[] = [];
  for (const claim of claimsIn(blocks, dossier.notes)) {
    const verdict = verdictByCode(claim, dossier);
    if (verdict) onVerdict?.(claim, verdict);
    else forJudges.push(claim);
  }
  const open = (): Claim[] => forJudges.filter(({ key }) => !verdicts[key]);

  if (run.judge === "model" && trust !== "disqualified") {
    const asked = open();
    const hearing = await judgeByChat(ask, asked, dossier, { run, runtime });
    warnings.push(...hearing.warnings);
    if (hearing.passedFalse) {
      trust = "disqualified";
      warnings.push(
        warn(
          runtime,
          "judge_disqualified",
          `${run.model} passed a false sentence that was set as a test, so none of its verdicts count.`,
        ),
      );
    } else if (hearing.failedTrue && trust === "good") {
      trust = "harsh";
      warnings.push(
        warn(
          runtime,
          "judge_harsh",
          `${run.model} failed a true sentence that was set as a test, so its rejections were judged again.`,
        ),
      );
    }
    // An embedded chat model never judges alone: what it passes still goes to the embedded judge.
    const counts = (verdict: Verdict): boolean =>
      verdict.by !== "model" || (fails(verdict) ? trust === "good" : allowsFreeText(run, trust));
    verdicts = Object.fromEntries(
      Object.entries({ ...verdicts, ...hearing.verdicts }).filter(([, verdict]) => counts(verdict)),
    );
    for (const claim of asked) {
      const verdict = verdicts[claim.key];
      if (verdict) onVerdict?.(claim, verdict);
    }
  }

  if (open().length === 0) return { verdicts, trust, warnings };
  const local =
    run.judge === "rules"
      ? undefined
      : await loadDefault(models.entailment(loading(run, runtime)), "Only quotations can pass the check.", runtime);
  warnings.push(...(local?.warnings ?? []));
  for (const claim of open()) {
    runtime.signal?.throwIfAborted();
    const verdict = local?.model
      ? await judgeLocally(local.model, claim)
      : unsupported("It is not a quotation, and there is no judge to pass it.");
    verdicts[claim.key] = verdict;
    onVerdict?.(claim, verdict);
  }
  return { verdicts, trust, warnings };
}

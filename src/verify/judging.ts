import { type Runtime, warn } from "../events.ts";
import { isEmbedded, loadDefault, ONLY_QUOTATIONS } from "../models/lineup.ts";
import { loading } from "../models/models.ts";
import type { Warning } from "../result.ts";
import { timeLeft } from "../runs/clock.ts";
import { modelFor, type Run } from "../runs/run.ts";
import { isNotIn } from "../text/detect.ts";
import { isForeign, nameOf } from "../text/tags.ts";
import { accountFor } from "./account.ts";
import { judgeByChat } from "./chat-judge.ts";
import { type Claim, poolOf } from "./claims.ts";
import type { Bar, JudgeServices, LocalJudge, Trust } from "./judges.ts";
import { remembering, rulingMemory } from "./memory.ts";
import { type CheckBasis, fails, unsupported, type Verdict, type Verdicts, verdictByCode } from "./verdicts.ts";

export interface Checked {
  verdicts: Verdicts;
  trust: Trust;
  warnings: Warning[];
}

export interface CheckOptions {
  run: Run;
  runtime: Runtime;
  trust: Trust;
  bar: Bar;
  /** Asks no judge what it answered in an earlier run. */
  remembers?: boolean;
  /** What the chat judge doesn't pass fails: the embedded judge never takes over. */
  chatOnly?: boolean;
  /** The run tests its judge elsewhere. */
  skipsProbes?: boolean;
  /** Called once for each sentence that gets a new verdict, or whose verdict is by code, as it comes. */
  onVerdict?: ((claim: Claim, verdict: Verdict) => void) | undefined;
}

/** Whether transitions, own headings, conclusions and examples can pass: only a chat judge can tell them from claims. */
export const allowsFreeText = (run: Run, trust: Trust): boolean =>
  run.judge === "model" && trust !== "disqualified" && !isEmbedded(modelFor(run, "judge"));

/** Hears the chat judge. If it fails a probe, all its verdicts are void, the earlier ones too. */
async function askChatJudge(
  { ask, store }: JudgeServices,
  claims: readonly Claim[],
  basis: CheckBasis,
  { run, runtime, trust, remembers, skipsProbes }: CheckOptions,
): Promise<Checked> {
  const model = modelFor(run, "judge");
  const isSmall = isEmbedded(model);
  const shown = basis.view?.isWhole ? [] : poolOf({ notes: claims.flatMap(poolOf) });
  const grounds = isSmall ? { ...basis, view: undefined } : { ...basis, shown };
  const memory = remembers && !isSmall ? rulingMemory(store, model, run.id, grounds) : undefined;
  const judged = await judgeByChat(ask, claims, grounds, { run, runtime, memory, skipsProbes, required: !isSmall });
  const { failedProbe, warnings } = judged;
  if (failedProbe) {
    const message = `${model} passed a false sentence that was set as a test, so none of its verdicts count.`;
    warnings.push(warn(runtime, "judge_disqualified", message));
  }
  // An embedded chat model never judges alone: what it passes still goes to the embedded judge.
  const counts = (verdict: Verdict): boolean =>
    verdict.by !== "model" || (!failedProbe && (!isSmall || fails(verdict)));
  const verdicts = Object.entries({ ...basis.verdicts, ...judged.verdicts }).filter(([, verdict]) => counts(verdict));
  return { verdicts: Object.fromEntries(verdicts), trust: failedProbe ? "disqualified" : trust, warnings };
}

/** A claim whose notes can each be read without its passage. */
const readAlone = (claim: Claim, { withLead }: LocalJudge): Claim => ({ ...claim, notes: claim.notes.map(withLead) });

/** A note that was read with the sentences before it rests on those too. */
function withLeadsAsEvidence(verdict: Verdict, claim: Claim, alone: Claim, { view }: CheckBasis): Verdict {
  const added = alone.notes.filter((note, at) => note.lead.length > (claim.notes[at]?.lead.length ?? 0));
  const leads = [...(view?.notes.values() ?? [])].filter(({ source, text }) =>
    added.some((note) => note.source === source && note.lead.includes(text)),
  );
  return leads.length > 0 && claim.sentence.pinned !== "edit"
    ? { ...verdict, found: [...leads, ...claim.notes] }
    : verdict;
}

/** Has the run's judge decide each claim that has no verdict yet. The embedded judge takes what a chat judge leaves. */
export async function judgeClaims(
  services: JudgeServices,
  claims: readonly Claim[],
  basis: CheckBasis,
  options: CheckOptions,
): Promise<Checked> {
  const { models, store, localJudge } = services;
  const { run, runtime, bar, onVerdict } = options;
  let checked: Checked = { verdicts: { ...basis.verdicts }, trust: options.trust, warnings: [] };
  const open = (): Claim[] => claims.filter(({ key }) => !checked.verdicts[key]);
  const { language } = basis;
  /** The open claims that the embedded judge can't read. Telling may load a language detector, so it is left till needed. */
  async function findForeign(): Promise<Claim[]> {
    const found: Claim[] = [];
    if (run.judge === "rules") return found;
    for (const claim of open()) if (isForeign(language) || !(await localJudge.canRead(claim))) found.push(claim);
    return found;
  }
  for (const claim of open()) {
    if (!language || claim.kind === "code" || claim.sentence.pinned || !(await isNotIn(language, claim.sentence.text)))
      continue;
    const verdict = unsupported(`It is not in ${nameOf(language)}.`);
    checked.verdicts[claim.key] = verdict;
    onVerdict?.(claim, verdict);
  }

  const faultIn = (claim: Claim): string | undefined =>
    claim.kind === "code" ? undefined : accountFor(claim, claim.notes, basis).fault;
  const hasChatModel = modelFor(run, "judge") !== "none" && !isEmbedded(modelFor(run, "judge"));
  let forChat: Claim[] = [];
  if (run.judge === "model") forChat = open();
  else if (hasChatModel) forChat = await findForeign();
  if (forChat.length > 0 && checked.trust !== "disqualified")
    checked = await askChatJudge(services, forChat, { ...basis, verdicts: checked.verdicts }, options);
  for (const claim of forChat) {
    const verdict = checked.verdicts[claim.key];
    if (verdict) onVerdict?.(claim, verdict);
  }

  const foreign = new Set(await findForeign());
  if (foreign.size > 0) {
    checked.warnings.push(
      warn(
        runtime,
        "language_unsupported",
        "The embedded judge reads only English. Other languages need a chat judge: name one with --model.",
      ),
    );
  }
  const isLate = async (): Promise<boolean> => (await timeLeft(store, run, true)) <= 0;
  // A hosted run loads no embedded model for a judge that is only out of budget: what is left then fails.
  const staysWithChat = options.chatOnly || allowsFreeText(run, checked.trust);
  // A user's own sentence goes to the judge even if it breaks a rule, since the sources may contradict it.
  const isForLocal = (claim: Claim): boolean => !foreign.has(claim) && !(bar === "own" && faultIn(claim));
  const needsLocal = run.judge !== "rules" && !staysWithChat && !(await isLate()) && open().some(isForLocal);
  const local = needsLocal
    ? await loadDefault(models.entailment(loading(run, runtime)), ONLY_QUOTATIONS, runtime)
    : undefined;
  checked.warnings.push(...(local?.warnings ?? []));
  for (const claim of open()) {
    runtime.signal?.throwIfAborted();
    if (await isLate()) {
      // What is left has no verdict, and so does not pass.
      checked.warnings.push(warn(runtime, "budget_spent", "The check stopped short: the run's time is spent."));
      break;
    }
    let verdict = unsupported(
      staysWithChat ? "The judge did not pass it." : "It is not a quotation, and there is no judge to pass it.",
    );
    const alone = readAlone(claim, localJudge);
    const quoted = bar === "own" && !staysWithChat ? verdictByCode(alone, basis) : undefined;
    if (quoted) verdict = quoted;
    // A draft's sentence must fail if it can't be judged. A user's own is only unchecked.
    else if (foreign.has(claim))
      verdict = {
        verdict: bar === "own" ? "unsupported" : "unchecked",
        reason: "The embedded judge reads only English.",
        by: "rules",
      };
    else if (local?.model && isForLocal(claim))
      verdict = await localJudge.judge(options.remembers ? remembering(store, local.model) : local.model, alone, bar);
    if (bar === "own" && !fails(verdict)) verdict = withLeadsAsEvidence(verdict, claim, alone, basis);
    const fault = verdict.verdict !== "contradicted" && !staysWithChat && faultIn(claim);
    if (fault) verdict = unsupported(fault);
    checked.verdicts[claim.key] = verdict;
    onVerdict?.(claim, verdict);
  }
  return checked;
}

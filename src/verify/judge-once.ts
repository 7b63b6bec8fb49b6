import { hashOf } from "../hash.ts";
import { JUDGE } from "../models/embedded/catalog.ts";
import type { Entailment } from "../models/embedded/entailment.ts";
import type { Models } from "../models/models.ts";
import type { Note } from "../research/notes.ts";
import type { RunStore } from "../runs/store.ts";
import { allowsFreeText, type Checked, type CheckOptions, judgeClaims } from "./check.ts";
import type { Claim } from "./claims.ts";
import type { JudgeServices } from "./judges.ts";
import type { Verdicts } from "./verdicts.ts";

/** Part of the key of each stored verdict of a chat judge. Raise it when its instructions change. */
const CHAT_JUDGE_VERSION = 3;

/** The embedded judge's odds are stored, not its verdicts, so that they serve every threshold. */
const remembering =
  (store: RunStore, entailment: Entailment): Entailment =>
  async (premise, hypothesis) => {
    const key = hashOf("odds", JUDGE.revision, premise, hypothesis);
    const stored = await store.text(key);
    if (stored) return JSON.parse(stored);
    const odds = await entailment(premise, hypothesis);
    await store.saveText(key, JSON.stringify(odds));
    return odds;
  };

/** Judges claims, but asks no judge what it answered in an earlier run. */
export async function judgeOnce(
  services: JudgeServices,
  claims: readonly Claim[],
  notes: readonly Note[],
  options: CheckOptions,
): Promise<Checked> {
  const { models: plain, store } = services;
  const { run } = options;
  const keyOf = (claim: string): string => hashOf("verdict", CHAT_JUDGE_VERSION, run.model, claim);
  const verdicts: Verdicts = {};
  for (const { key } of allowsFreeText(run, options.trust) ? claims : []) {
    const stored = await store.text(keyOf(key));
    if (stored) verdicts[key] = JSON.parse(stored);
  }

  const models: Models = { ...plain, entailment: async (load) => remembering(store, await plain.entailment(load)) };
  const checked = await judgeClaims({ ...services, models }, claims, { task: "", notes, verdicts }, options);
  // Only a judge that got every probe right speaks for later runs too.
  for (const [key, verdict] of checked.trust === "good" ? Object.entries(checked.verdicts) : []) {
    if (verdict.by === "model" && !verdicts[key]) await store.saveText(keyOf(key), JSON.stringify(verdict));
  }
  return checked;
}

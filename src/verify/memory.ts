import { hashOf } from "../hash.ts";
import { JUDGE } from "../models/embedded/catalog.ts";
import type { Entailment } from "../models/embedded/entailment.ts";
import type { RunStore } from "../runs/store.ts";
import type { Ruling } from "./admit.ts";
import type { Claim } from "./claims.ts";
import { poolOf } from "./claims.ts";

/** Part of the key of each stored ruling of a chat judge. Raise it when its instructions change. */
const CHAT_JUDGE_VERSION = 5;

/** A chat judge's rulings from earlier runs. */
export interface RulingMemory {
  recall(claim: Claim): Promise<Ruling | undefined>;
  keep(claim: Claim, ruling: Ruling): Promise<void>;
}

/**
 * `shared` is the sources that the judge reads with every claim, so any change to them has all claims judged again. Where
 * there are none, a ruling points at passages by their place in its evidence, since an edit elsewhere shifts their ids.
 */
export function rulingMemory(store: RunStore, model: string, run: string, shared = ""): RulingMemory {
  const judged = hashOf(CHAT_JUDGE_VERSION, model, shared);
  const keyOf = ({ key, strangers }: Claim): string => `ruling.${hashOf(judged, key, strangers ?? [])}`;
  const passagesOf = (claim: Claim): string[] => [...new Set(poolOf(claim).map(({ id }) => id.replace(/s\d+$/, "")))];
  const repointed = (ruling: Ruling, move: (pointer: string) => string): Ruling =>
    shared
      ? ruling
      : {
          ...ruling,
          rests_on: ruling.rests_on.map(move),
          formulas: ruling.formulas.map(move),
          disputed_by: ruling.disputed_by.map(move),
        };
  return {
    async recall(claim) {
      const stored = await store.text(keyOf(claim));
      const passages = passagesOf(claim);
      return stored
        ? repointed(JSON.parse(stored), (each) => each.replace(/#(-?\d+)/g, (_, at) => passages[at] ?? "p0"))
        : undefined;
    },
    keep(claim, ruling) {
      const passages = passagesOf(claim);
      const placed = repointed(ruling, (each) => each.replace(/\bp[1-9]\d*/g, (id) => `#${passages.indexOf(id)}`));
      return store.saveText(keyOf(claim), JSON.stringify({ ...placed, run }));
    },
  };
}

/** A ruling's reason may quote a source, so it goes with the run that paid for it. */
export const forgetRulings = (store: RunStore, run: string): Promise<void> =>
  store.removeTexts("ruling.", `"run":${JSON.stringify(run)}`);

/** The embedded judge's odds are stored, not its verdicts, so that they serve every threshold. */
export const remembering =
  (store: RunStore, entailment: Entailment): Entailment =>
  async (premise, hypothesis) => {
    const key = hashOf("odds", JUDGE.revision, premise, hypothesis);
    const stored = await store.text(key);
    if (stored) return JSON.parse(stored);
    const odds = await entailment(premise, hypothesis);
    await store.saveText(key, JSON.stringify(odds));
    return odds;
  };

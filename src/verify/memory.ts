import { hashOf } from "../hash.ts";
import { JUDGE } from "../models/embedded/catalog.ts";
import type { Entailment } from "../models/embedded/entailment.ts";
import type { RunStore } from "../runs/store.ts";
import type { Ruling } from "./admit.ts";
import type { Claim, Grounds } from "./claims.ts";
import { poolOf } from "./claims.ts";

/** Part of the key of each stored ruling of a chat judge. Raise it when its instructions change. */
const CHAT_JUDGE_VERSION = 6;

/** A chat judge's rulings from earlier runs. */
export interface RulingMemory {
  recall(claim: Claim): Promise<Ruling | undefined>;
  keep(claim: Claim, ruling: Ruling): Promise<void>;
}

const PASSAGE_ID = /\bp[1-9]\d*/g;

const repointed = (ruling: Ruling, move: (pointer: string) => string): Ruling => ({
  ...ruling,
  rests_on: ruling.rests_on.map(move),
  formulas: ruling.formulas.map(move),
  disputed_by: ruling.disputed_by.map(move),
});

/**
 * A ruling holds for as long as all that the judge was `shown` stays the same. Where the sources were only searched, one
 * that rests on the claim's own passages outlives other changes. It points at those by their order, since ids shift.
 */
export function rulingMemory(store: RunStore, model: string, run: string, { view, shown = [] }: Grounds): RulingMemory {
  const all = hashOf(
    view?.text,
    shown.map(({ id, text }) => [id, text]),
  );
  const keyOf = ({ key, strangers }: Claim, scope = ""): string =>
    `ruling.${hashOf(CHAT_JUDGE_VERSION, model, scope, key, strangers ?? [])}`;
  const passagesOf = (claim: Claim): string[] => [...new Set(poolOf(claim).map(({ id }) => id.replace(/s\d+$/, "")))];
  return {
    async recall(claim) {
      const stored = (await store.text(keyOf(claim, all))) ?? (view ? undefined : await store.text(keyOf(claim)));
      const passages = passagesOf(claim);
      return stored
        ? repointed(JSON.parse(stored), (each) => each.replace(/#(\d+)/g, (_, at) => passages[at] ?? "p0"))
        : undefined;
    },
    keep(claim, ruling) {
      const passages = passagesOf(claim);
      const placed = repointed(ruling, (each) => each.replace(PASSAGE_ID, (id) => `#${passages.indexOf(id)}`));
      const isOwn = !view && !JSON.stringify(placed).includes("#-1");
      if (isOwn) return store.saveText(keyOf(claim), JSON.stringify({ ...placed, run }));
      return store.saveText(keyOf(claim, all), JSON.stringify({ ...ruling, run }));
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

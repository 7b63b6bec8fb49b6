import type { Run } from "./run.ts";
import type { RunStore } from "./store.ts";

/** The share of a budget, of tokens or of time, that only the check may spend, so that a draft is not paid for and then lost. */
export const HELD_FOR_THE_CHECK = 0.25;

/** The milliseconds that a run may still work. Time spent paused or stopped doesn't count. */
export async function timeLeft(store: Pick<RunStore, "worked">, run: Run, forTheCheck: boolean): Promise<number> {
  if (run.timeLimit === null) return Infinity;
  return 1000 * run.timeLimit * (forTheCheck ? 1 : 1 - HELD_FOR_THE_CHECK) - (await store.worked(run.id));
}

import { InputError } from "../errors.ts";
import { type Runtime, working } from "../events.ts";
import type { Run } from "../runs/run.ts";

/** In tokens. A reading that will cost more waits for a person, unless they have set a budget. */
const MOST_UNASKED = 1_000_000;

export const needsConsent = (run: Run, estimate = 0): boolean => estimate > MOST_UNASKED && run.tokenBudget === null;

/** `tokensIn` is meant to be high. This is what such a count usually comes to, rounded as an estimate should be. */
export const usualTokens = (high: number): number => Number((high * 0.8).toPrecision(2));

/** Says what a reading is expected to cost. Throws if that needs a consent which nobody is there to give. */
export function announceCost(run: Run, runtime: Runtime, what: string, estimate: number): void {
  if (estimate === 0) return;
  const cost = `Reading ${what} will take about ${estimate.toLocaleString("en")} tokens`;
  if (needsConsent(run, estimate) && run.unattended)
    throw new InputError(
      `${cost}, and nobody is here to approve that. Set a token budget (tokenBudget) that allows it.`,
    );
  const budget = run.tokenBudget !== null && run.tokenBudget < estimate ? ", which is more than the token budget" : "";
  working(runtime, "estimate", `${cost}${budget}.`);
}

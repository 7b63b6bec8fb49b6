import pLimit, { type LimitFunction } from "p-limit";
import { HELD_FOR_THE_CHECK } from "../runs/clock.ts";
import type { Run } from "../runs/run.ts";
import type { RunStore } from "../runs/store.ts";

export interface Charge {
  /** What the call needs: its prompt and its longest reply. */
  tokens: number;
  /** What it would like beyond that, to think. */
  extra: number;
  forTheCheck: boolean;
}

/** It is told how much extra it got, and reports with `spend` the tokens that it has logged. */
type MeteredCall<T> = (extra: number, spend: (tokens: number) => void) => Promise<T>;

/** Runs a call within its run's limits, or resolves to undefined if the budget can't cover it. */
export type Meter = <T>(run: Run, charge: Charge, call: MeteredCall<T>) => Promise<T | undefined>;

interface Account {
  slots: LimitFunction;
  /** Admits one call at a time, so that no two count on the same tokens. */
  gate: LimitFunction;
  underWay: Map<Promise<unknown>, number>;
  callers: number;
  /** Read once, before the account's first call. Adding up the log for each call would slow a long run ever more. */
  spentBefore?: number;
  spentSince: number;
}

/** The limits can't live in graph state: parallel branches would all see the same figure. */
export function createMeter(store: Pick<RunStore, "usage">): Meter {
  const accounts = new Map<string, Account>();

  async function loggedTokens({ id }: Run): Promise<number> {
    const { input_tokens, output_tokens } = await store.usage(id);
    return input_tokens + output_tokens;
  }

  /** The extra tokens that the budget has for a call, or undefined if it doesn't cover the call itself. */
  async function grant(
    run: Run,
    account: Account,
    { tokens, extra, forTheCheck }: Charge,
  ): Promise<number | undefined> {
    const { underWay } = account;
    account.spentBefore ??= await loggedTokens(run);
    if (run.tokenBudget === null) return extra;
    const limit = run.tokenBudget * (forTheCheck ? 1 : 1 - HELD_FOR_THE_CHECK);
    for (;;) {
      const pledged = [...underWay.values()].reduce((sum, most) => sum + most, 0);
      const spare = Math.floor(limit - account.spentBefore - account.spentSince - pledged - tokens);
      if (spare >= extra) return extra;
      if (pledged === 0) return spare < 0 ? undefined : spare;
      // Calls under way usually cost less than their most.
      await Promise.allSettled(underWay.keys());
    }
  }

  return async (run, charge, call) => {
    const account = accounts.get(run.id) ?? {
      slots: pLimit(run.maxParallelCalls),
      gate: pLimit(1),
      underWay: new Map(),
      callers: 0,
      spentSince: 0,
    };
    const spend = (tokens: number): void => {
      account.spentSince += tokens;
    };
    accounts.set(run.id, account);
    account.callers++;
    try {
      return await account.slots(async () => {
        const admitted = await account.gate(async () => {
          const extra = await grant(run, account, charge);
          if (extra === undefined) return undefined;
          const result = call(extra, spend).finally(() => account.underWay.delete(result));
          account.underWay.set(result, charge.tokens + extra);
          return { result };
        });
        return admitted?.result;
      });
    } finally {
      if (--account.callers === 0) accounts.delete(run.id);
    }
  };
}

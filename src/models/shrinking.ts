import { RequestTooLarge } from "../errors.ts";
import type { Runtime } from "../events.ts";
import { warn } from "../events.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";

/** In tokens. No role's instructions and evidence fit into less. */
const SMALLEST_WINDOW = 3000;
/** A limit this low is soon used up by calls that go at once. */
const CALLS_AT_ONCE = 2;

/**
 * Does a node's work. If a request is too large for the account, it does it again with a run that reads less at a time,
 * and the update then has that run and a warning.
 */
export async function withinTheAccount<Update extends { warnings?: unknown }>(
  run: Run,
  runtime: Runtime,
  work: (run: Run) => Promise<Update>,
): Promise<Update & { run?: Run }> {
  try {
    return await work(run);
  } catch (error) {
    if (!(error instanceof RequestTooLarge)) throw error;
    const window = Math.floor(error.limit < run.window ? error.limit : run.window * 0.6);
    if (window < SMALLEST_WINDOW) throw error;
    const smaller = {
      ...run,
      window,
      evidenceTokens: Math.min(run.evidenceTokens, Math.floor(window * 0.35)),
      maxParallelCalls: Math.min(run.maxParallelCalls, CALLS_AT_ONCE),
    };
    const message = `The account takes ${error.limit.toLocaleString("en")} tokens a minute, so less is read at a time. ${error.message.replace(/\. Lower .*/, ".")}`;
    const warning: Warning = warn(runtime, "reading_budget_shrunk", message);
    const update = await withinTheAccount(smaller, runtime, work);
    return { run: smaller, ...update, warnings: [warning, ...(Array.isArray(update.warnings) ? update.warnings : [])] };
  }
}

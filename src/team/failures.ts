import { CallError, InputError, ModelError, messageOf } from "../errors.ts";
import type { Runtime } from "../events.ts";
import { warn } from "../events.ts";
import type { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import type { Assignment, TeamUpdate } from "./state.ts";

/**
 * Keeps one reader's failure from ending the research. A Send that throws cancels its siblings. That is right for an
 * outage, but not if the model refused this one prompt, or answered others meanwhile.
 */
export async function isolated<T>(
  store: RunStore,
  { run, question, task }: Pick<Assignment, "run" | "question" | "task">,
  runtime: Runtime,
  work: () => Promise<T>,
): Promise<{ value?: T; warnings: Warning[] }> {
  const answered = (await store.usage(run.id)).calls;
  try {
    return { value: await work(), warnings: [] };
  } catch (error) {
    const isLocal = error instanceof CallError && (error.refused || (await store.usage(run.id)).calls > answered);
    if ((error instanceof ModelError && !isLocal) || error instanceof InputError || runtime.signal?.aborted)
      throw error;
    return {
      warnings: [warn(runtime, "research_failed", `Reading for "${question || task}" failed: ${messageOf(error)}`)],
    };
  }
}

/** A fallback's update, after the warnings that say why it had to work. */
export const withNoticesFirst = (notices: Warning[], update: TeamUpdate): TeamUpdate => ({
  ...update,
  notices: [...notices, ...(Array.isArray(update.notices) ? update.notices : [])],
});

export const isModelFailure = ({ code }: Warning): boolean => code === "research_failed" || code === "model_refused";

import { CallError, InputError, ModelError, messageOf } from "../errors.ts";
import type { Runtime } from "../events.ts";
import { warn } from "../events.ts";
import type { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import type { Assignment } from "./assignments.ts";

/**
 * Keeps one of several readers' failure from ending the research. A Send that throws cancels its siblings. That is right
 * for an outage, but not if the model refused this one prompt, or answered others meanwhile.
 */
export async function isolated<T>(
  store: RunStore,
  { run, sections, task, isAlone }: Assignment,
  runtime: Runtime,
  work: () => Promise<T>,
): Promise<{ value?: T; warnings: Warning[] }> {
  const answered = (await store.usage(run.id)).calls;
  try {
    return { value: await work(), warnings: [] };
  } catch (error) {
    const isLocal = error instanceof CallError && (error.refused || (await store.usage(run.id)).calls > answered);
    const endsTheRun = (error instanceof ModelError && !isLocal) || error instanceof InputError;
    if (isAlone || endsTheRun || runtime.signal?.aborted) throw error;
    const topic = sections.map(({ question }) => question).join(" ") || task;
    return { warnings: [warn(runtime, "research_failed", `Reading for "${topic}" failed: ${messageOf(error)}`)] };
  }
}

export const isModelFailure = ({ code }: Warning): boolean => code === "research_failed";

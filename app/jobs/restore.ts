import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { newRunId } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import { stateToContinue } from "../../src/stored/saved-state.ts";
import { resultOf, storedRun } from "./runs.ts";

const Anything = z.looseObject({});
const NO_USAGE = { calls: 0, input_tokens: 0, output_tokens: 0 };

/** Makes an earlier version the newest again. It is a copy with the same verdicts, so no model is asked. Gives its id. */
export async function restore(services: Services, parent: string): Promise<string> {
  const { store } = services;
  const earlier = await storedRun(services, parent);
  const result = resultOf(earlier);
  if (!result || result.status === "paused") throw new InputError("That version was never finished.");
  const id = newRunId();
  const state = Anything.parse(await stateToContinue(services, parent));

  await store.begin({ id, job: earlier.job, title: "Back to an earlier version", request: null });
  await store.saveState(id, { ...state, run: { ...Anything.parse(state.run), id }, run_id: id, parent });
  await store.finish(id, {
    ...Anything.parse(earlier.outcome),
    result: { ...result, run_id: id, parent, usage: NO_USAGE, changes: undefined },
  });
  await store.deliver(id);
  return id;
}

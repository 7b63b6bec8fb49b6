import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { newRunId } from "../../src/runs/run.ts";
import type { StoredRun } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { stateToContinue } from "../../src/stored/saved-state.ts";
import { locked, type Request } from "./run.ts";
import { resultOf, storedRun } from "./runs.ts";

const Anything = z.looseObject({});

interface Copy {
  id: string;
  request: Request;
  /** What its result names as its parent. */
  parent?: string;
}

/** Stores a finished run again under another name. It has the same verdicts, so no model is asked. */
export function copyRun(services: Services, original: StoredRun, { id, request, parent }: Copy): Promise<void> {
  const { store } = services;
  return locked(services, id, {}, async () => {
    const state = Anything.parse(await stateToContinue(services, original.id));
    await store.begin({ id, job: original.job, title: original.title, request });
    await store.saveState(id, { ...state, run: { ...Anything.parse(state.run), id }, run_id: id, parent });
    const result = { ...resultOf(original), run_id: id, parent, usage: await store.usage(id), changes: undefined };
    await store.finish(id, { ...Anything.parse(original.outcome), result });
    await store.deliver(id);
  });
}

/** Makes an earlier version the newest again, and gives the new version's id. */
export async function restore(services: Services, parent: string): Promise<string> {
  const earlier = await storedRun(services, parent);
  const result = resultOf(earlier);
  if (!result || result.status === "paused") throw new InputError("That version was never finished.");
  const id = newRunId();
  const request = { input: { parent, isRestored: true }, context: {}, out: [] };
  await copyRun(services, earlier, { id, request, parent });
  return id;
}

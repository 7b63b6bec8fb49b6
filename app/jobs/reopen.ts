import { z } from "zod";
import { buildTeam } from "../../graphs/team.ts";
import { InputError } from "../../src/errors.ts";
import type { WriteResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { savedState, threadOf } from "../../src/stored/saved-state.ts";
import type { Observers } from "./options.ts";
import { driveRun, locked, Request } from "./run.ts";
import { resultOf, storedRun } from "./runs.ts";
import { writeJob } from "./write.ts";

const Rejected = z.looseObject({ drafts: z.array(z.unknown()).default([]) });

/** Makes a run's last state its only checkpoint, with no decision, just before the pause. */
async function rewindToPause(services: Services, id: string): Promise<void> {
  const state = Rejected.parse(await savedState(services, id));
  // The state stays stored until the checkpoint has it, in case the process dies in between.
  await services.store.saveState(id, state);
  const checkpointer = await services.database.checkpointer();
  // Reading makes its tables, which deleting takes for granted.
  await checkpointer.getTuple(threadOf(id));
  await checkpointer.deleteThread(id);
  const graph = buildTeam(services);
  graph.checkpointer = checkpointer;
  const beforeThePause = state.drafts.length > 0 ? "reviewer" : "researcher";
  await graph.updateState(threadOf(id), { ...state, decision: null, status: null, summary: "" }, beforeThePause);
  await services.store.removeState(id);
}

/** Takes back the rejection of a plan or a draft, which then waits for a decision again. It calls no model. */
export function reopen(services: Services, id: string, observers: Observers): Promise<WriteResult> {
  return locked(services, id, observers, async (guarded) => {
    const run = await storedRun(services, id);
    const request = Request.safeParse(run.request).data;
    if (!request || run.job !== writeJob.name || resultOf(run)?.status !== "rejected")
      throw new InputError("Only a rejected outline or draft can be brought back.");
    await rewindToPause(services, id);
    return driveRun(services, writeJob, id, request, guarded);
  });
}

import type { Services } from "../services.ts";
import { withNotesApart } from "./old-notes.ts";
import { isOutdated, upgradeState } from "./upgrade.ts";

export interface Thread {
  configurable: { thread_id: string };
}

export const threadOf = (id: string): Thread => ({ configurable: { thread_id: id } });

type Stores = Pick<Services, "database" | "store">;

async function storedState({ database, store }: Stores, id: string, needed?: readonly string[]): Promise<unknown> {
  const atItsEnd = await store.state(id, needed);
  if (atItsEnd) return atItsEnd;
  const last = await (await database.checkpointer()).getTuple(threadOf(id));
  // It may have ended just now, and given up its checkpoints.
  return last ? last.checkpoint.channel_values : store.state(id, needed);
}

/** A run's state in today's shape: that of its end, or of its last checkpoint. Given `needed`, it may lack any other key. */
export async function savedState(services: Stores, id: string, needed?: readonly string[]): Promise<unknown> {
  const state = await storedState(services, id, needed);
  return isOutdated(state) ? upgradeState(state) : state;
}

/** The state of a run's newest checkpoint, which may be a subgraph's and so ahead of the run's own. */
export async function newestCheckpointState({ database }: Stores, id: string): Promise<unknown> {
  const checkpointer = await database.checkpointer();
  for await (const { checkpoint } of checkpointer.list(threadOf(id), { limit: 1 })) return checkpoint.channel_values;
  return undefined;
}

/** The same as `savedState`, for a run that will cite the sources again. */
export async function stateToContinue(services: Stores & Pick<Services, "sources">, id: string): Promise<unknown> {
  const state = await storedState(services, id);
  return isOutdated(state) ? withNotesApart(services, upgradeState(state)) : state;
}

import type { Database } from "./database.ts";
import type { RunStore } from "./store.ts";

export interface Thread {
  configurable: { thread_id: string };
}

export const threadOf = (id: string): Thread => ({ configurable: { thread_id: id } });

/** A run's state at its last checkpoint, or at its end if its checkpoints are kept elsewhere. */
export const savedState = async (
  { database, store }: { database: Database; store: RunStore },
  id: string,
): Promise<unknown> =>
  (await store.state(id)) ?? (await (await database.checkpointer()).getTuple(threadOf(id)))?.checkpoint.channel_values;

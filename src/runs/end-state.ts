import type { Database } from "./database.ts";

/** Drops the state that was stored at a run's end, for a run that goes on after all. Its checkpoints then count again. */
export async function forgetEndState(database: Database, id: string): Promise<void> {
  await database.query("DELETE FROM states WHERE run_id = ?", id);
}

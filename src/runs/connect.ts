import type { Settings } from "../settings.ts";
import type { Database } from "./database.ts";

async function open({ databaseUrl, home }: Settings): Promise<Database> {
  return databaseUrl
    ? (await import("./postgres/database.ts")).openPostgres(databaseUrl)
    : (await import("./sqlite.ts")).openSqlite(home);
}

/** The database that the settings name. It opens at its first use, and at the next one if that failed. */
export function lazyDatabase(settings: () => Settings): Database {
  let opening: Promise<Database> | undefined;
  const opened = async (): Promise<Database> =>
    (opening ??= open(settings()).catch((error: unknown) => {
      opening = undefined;
      throw error;
    }));
  return {
    query: async (sql, ...values) => (await opened()).query(sql, ...values),
    transaction: async (statements, options) => (await opened()).transaction(statements, options),
    lock: async (name) => (await opened()).lock(name),
    checkpointer: async () => (await opened()).checkpointer(),
    prune: async (thread, checkpoint) => (await opened()).prune(thread, checkpoint),
    reclaim: async (deletion) => (await opened()).reclaim(deletion),
    async close() {
      const database = await opening?.catch(() => undefined);
      opening = undefined;
      await database?.close();
    },
  };
}

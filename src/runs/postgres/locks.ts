import pLimit from "p-limit";
import pg from "pg";
import type { Database } from "../database.ts";
import { connectionOf } from "./connection.ts";

interface Session {
  client: pg.Client;
  /** The server grants one session the same lock twice, so this process must keep its own count. */
  held: Map<string, AbortController>;
}

/** Advisory locks, all on one connection. The server frees them the moment that it ends. */
export function advisoryLocks(url: string): Pick<Database, "lock" | "close"> {
  let session: Session | undefined;
  const inTurn = pLimit(1);

  async function open(): Promise<Session> {
    const opened: Session = { client: new pg.Client(connectionOf(url)), held: new Map() };
    opened.client.on("error", () => {
      if (session === opened) session = undefined;
      for (const holder of opened.held.values()) holder.abort(new Error("The connection to PostgreSQL was lost."));
    });
    await opened.client.connect();
    return opened;
  }

  return {
    lock: (name) =>
      inTurn(async () => {
        session ??= await open();
        const { client, held } = session;
        const call = async (what: string): Promise<boolean> =>
          (await client.query(`SELECT ${what}(hashtextextended($1, 0)) AS done`, [`copydesk ${name}`])).rows[0].done;
        if (held.has(name) || !(await call("pg_try_advisory_lock"))) return undefined;
        const holder = new AbortController();
        held.set(name, holder);
        const release = (): Promise<void> =>
          inTurn(async () => {
            // If this fails the connection is gone, and the lock with it.
            await call("pg_advisory_unlock").catch(() => {});
            held.delete(name);
          });
        return { release, lost: holder.signal };
      }),
    close: () => inTurn(async () => session?.client.end()),
  };
}

import type { Database } from "../runs/database.ts";
import type { Reply, Request } from "./envelope.ts";

export interface SetAside {
  at: string;
  reason: "stale" | "repeated" | "invalid" | "unknown";
  detail: string;
  /** As it came. */
  message: unknown;
}

/** A request as it is stored. A newer release may have written it, so it is parsed where it is read. */
export interface Entry {
  message_id: string;
  session_id: string;
  request: string;
  /** How often an agent began it, and how often that threw. */
  starts: number;
  failures: number;
  reply: string | null;
}

/** Every request with its reply. It alone says what is still to do: a transport only wakes a worker. */
export function createLedger({ query }: Pick<Database, "query">) {
  const changed = async (...statement: Parameters<Database["query"]>): Promise<boolean> =>
    (await query(...statement)).length > 0;
  return {
    /** False if its id is taken, or its session has a request open. */
    open: (request: Request): Promise<boolean> =>
      changed(
        "INSERT INTO requests (message_id, session_id, request) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
        ...[request.message_id, request.session_id, JSON.stringify(request)],
      ),
    /** False if the request has its reply already. */
    answer: (id: string, reply: Reply): Promise<boolean> =>
      changed(
        "UPDATE requests SET reply_id = ?, reply = ? WHERE message_id = ? AND reply IS NULL RETURNING 1",
        ...[reply.message_id, JSON.stringify(reply), id],
      ),
    /** Counts a start, and notes the run, whose deletion will take the request and its reply along. */
    start: (id: string, run: string): Promise<boolean> =>
      changed("UPDATE requests SET starts = starts + 1, run_id = ? WHERE message_id = ? RETURNING 1", run, id),
    count: (id: string, column: "starts" | "failures", step: number): Promise<boolean> =>
      changed(`UPDATE requests SET ${column} = ${column} + ? WHERE message_id = ? RETURNING 1`, step, id),
    knows: (id: string): Promise<boolean> =>
      changed("SELECT 1 FROM requests WHERE message_id = ? OR reply_id = ?", id, id),
    entry: async (id: string): Promise<Entry | undefined> =>
      (await query<Entry>("SELECT * FROM requests WHERE message_id = ?", id))[0],
    latest: async (session: string): Promise<Entry | undefined> =>
      (await query<Entry>("SELECT * FROM requests WHERE session_id = ? ORDER BY rowid DESC LIMIT 1", session))[0],
    unanswered: (): Promise<Pick<Entry, "message_id" | "session_id">[]> =>
      query("SELECT message_id, session_id FROM requests WHERE reply IS NULL ORDER BY rowid"),

    async setAside(reason: SetAside["reason"], detail: string, message: unknown): Promise<SetAside> {
      const entry = { at: new Date().toISOString(), reason, detail, message };
      await query("INSERT INTO set_aside (entry) VALUES (?)", JSON.stringify(entry));
      return entry;
    },
    /** Newest first. */
    aside: async (limit: number): Promise<SetAside[]> =>
      (await query<{ entry: string }>("SELECT entry FROM set_aside ORDER BY rowid DESC LIMIT ?", limit)).map(
        ({ entry }) => JSON.parse(entry),
      ),
  };
}

export type Ledger = ReturnType<typeof createLedger>;

import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Database } from "../runs/database.ts";
import { connectionOf, ignore } from "../runs/postgres/connection.ts";
import type { Transport } from "./transport.ts";

const CHANNEL = "copydesk";
/** A notification holds under 8,000 bytes. Those of one statement arrive together and in order. */
const PART = /.{1,7900}/g;
const RECONNECT_MS = 500;

/** Broadcasts by LISTEN and NOTIFY. BullMQ's own events would do, but on PostgreSQL it never deletes them. */
export function notifications(
  url: string,
  { query }: Pick<Database, "query">,
): Pick<Transport, "publish" | "listen" | "close"> {
  const closing = new AbortController();
  const clients = new Set<pg.Client>();

  async function listen(hear: (text: string) => void): Promise<void> {
    const client = new pg.Client(connectionOf(url)).on("error", ignore);
    let received = "";
    client.on("notification", ({ payload = "" }) => {
      const [toCome, part] = payload.split(" ");
      received += part;
      if (toCome !== "0") return;
      hear(Buffer.from(received, "base64").toString());
      received = "";
    });
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
    if (closing.signal.aborted) return client.end();
    clients.add(client);
    client.once("end", async () => {
      clients.delete(client);
      for (let back = false; !back && !closing.signal.aborted; ) {
        await sleep(RECONNECT_MS);
        back = await listen(hear).then(
          () => true,
          () => false,
        );
      }
    });
  }

  return {
    listen,
    async publish(text) {
      const parts = Buffer.from(text).toString("base64").match(PART) ?? [];
      const numbered = parts.map((part, at) => `${parts.length - 1 - at} ${part}`);
      await query(`SELECT pg_notify('${CHANNEL}', part) FROM unnest(string_to_array(?, ',')) AS part`, numbered.join());
    },
    async close() {
      closing.abort();
      await Promise.all([...clients].map((client) => client.end()));
    },
  };
}

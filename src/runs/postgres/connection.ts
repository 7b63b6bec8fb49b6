import pg from "pg";
import { rootCause } from "../../errors.ts";

/** All of Copydesk's tables, and the checkpointer's. BullMQ has a schema of its own. */
export const SCHEMA = "copydesk";

/** With these the server notices within half a minute that a machine is gone, and frees its locks. */
const KEEPALIVE = "-c tcp_keepalives_idle=15 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=3";

export function connectionOf(url: string): pg.ClientConfig {
  const types = new pg.TypeOverrides();
  // Counts and times are far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return { connectionString: url, options: KEEPALIVE, keepAlive: true, connectionTimeoutMillis: 15_000, types };
}

/** The query that was under way reports a broken connection. Unheard, the event would end the process as well. */
export const ignore = (): void => {};

export function poolOf(url: string): pg.Pool {
  return new pg.Pool({ ...connectionOf(url), max: 5, options: `${KEEPALIVE} -c search_path=${SCHEMA}` })
    .on("error", ignore)
    .on("connect", (client) => client.on("error", ignore));
}

/** Names the server, but never its password. */
export function unreachable(url: string, error: unknown): Error {
  const { host, pathname } = URL.canParse(url) ? new URL(url) : { host: "", pathname: "COPYDESK_DATABASE_URL" };
  return new Error(
    `Can't use PostgreSQL at ${host}${pathname}: ${rootCause(error)}. Check COPYDESK_DATABASE_URL, and that the server is up.`,
    { cause: error },
  );
}

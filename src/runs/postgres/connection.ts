import pg from "pg";
import { rootCause } from "../../errors.ts";
import { redact, secretsInAddress } from "../../secrets.ts";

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

/** An unescaped /, ? or # in a password ends the host early, and the rest is then taken for the database's name. */
const hasBrokenPassword = ({ pathname, search, hash }: URL): boolean =>
  `${pathname}${search.replace(/=.*/, "")}${hash}`.includes("@");

/** Names the server, but never its password. It keeps no `cause`, since that holds the server's raw words. */
export function unreachable(url: string, error: unknown): Error {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && hasBrokenPassword(parsed))
    return new Error(
      "Can't use PostgreSQL: COPYDESK_DATABASE_URL has an @ after its host. In a password, write / as %2F, ? as %3F and # as %23.",
    );
  const place = parsed ? parsed.host + parsed.pathname : "COPYDESK_DATABASE_URL";
  const said = redact(rootCause(error), [...secretsInAddress(url), process.env.PGPASSWORD ?? ""]);
  return new Error(
    `Can't use PostgreSQL at ${place}: ${said}. Check COPYDESK_DATABASE_URL, and that the server is up.`,
  );
}

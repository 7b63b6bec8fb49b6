import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import type pg from "pg";
import { InputError } from "../../errors.ts";
import { type Database, FORMAT_VERSION, type Statement, tables } from "../database.ts";
import { withQuickLoading } from "../quick-loading.ts";
import { withShortCheckpoints } from "../short-checkpoints.ts";
import { poolOf, SCHEMA, unreachable } from "./connection.ts";
import { advisoryLocks } from "./locks.ts";

/** Processes that start together take turns, since `IF NOT EXISTS` alone can still collide. */
async function setUp(pool: pg.Pool, saver: PostgresSaver): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtextextended('copydesk/set-up', 0))");
    await saver.setup();
    await client.query("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)");
    const version: number = (await client.query("SELECT coalesce(max(version), 0) AS version FROM format")).rows[0]
      .version;
    if (version > FORMAT_VERSION)
      throw new InputError("The database was written by a newer Copydesk. Upgrade this one.");
    if (version < FORMAT_VERSION)
      await client.query(`${tables("rowid BIGSERIAL UNIQUE,", "BYTEA")} INSERT INTO format VALUES (${FORMAT_VERSION})`);
  } finally {
    // Ending the connection frees the lock.
    client.release(true);
  }
}

function withNumberedValues(sql: string): string {
  let count = 0;
  return sql.replaceAll("?", () => `$${++count}`);
}

async function runTransaction(pool: pg.Pool, statements: readonly Statement[], alone: boolean): Promise<void> {
  const lock = alone ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared";
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT ${lock}(hashtextextended('copydesk/transactions', 0))`);
    for (const [sql, ...values] of statements) await client.query(withNumberedValues(sql), values);
    await client.query("COMMIT");
    client.release();
  } catch (error) {
    // Ending the connection rolls back.
    client.release(true);
    throw error;
  }
}

export async function openPostgres(url: string): Promise<Database> {
  const pool = poolOf(url);
  const saver = withShortCheckpoints(withQuickLoading(new PostgresSaver(pool, undefined, { schema: SCHEMA })));
  try {
    await setUp(pool, saver);
  } catch (error) {
    await pool.end();
    throw error instanceof InputError ? error : unreachable(url, error);
  }
  const locks = advisoryLocks(url);
  return {
    query: async (sql, ...values) => (await pool.query(withNumberedValues(sql), values)).rows,
    transaction: (statements, options) => runTransaction(pool, statements, options?.alone ?? false),
    lock: locks.lock,
    checkpointer: async () => saver,
    async prune(thread, checkpoint) {
      // A channel's value is stored once for each version, and the checkpoint names the versions that it needs.
      await pool.query(
        `WITH checkpoints_gone AS (DELETE FROM checkpoints WHERE thread_id = $1 AND checkpoint_id < $2),
           writes_gone AS (DELETE FROM checkpoint_writes WHERE thread_id = $1 AND checkpoint_id < $2)
         DELETE FROM checkpoint_blobs blobs WHERE thread_id = $1 AND NOT EXISTS (
           SELECT FROM checkpoints WHERE thread_id = $1 AND checkpoint_id >= $2
             AND checkpoint -> 'channel_versions' ->> blobs.channel = blobs.version)`,
        [thread, checkpoint],
      );
    },
    // The server vacuums by itself.
    reclaim: (deletion) => deletion(),
    close: async () => void (await Promise.all([locks.close(), pool.end()])),
  };
}

import type { BaseCheckpointSaver } from "@langchain/langgraph";

/** The version of all that a database holds: its tables, the JSON in them, and the state in checkpoints. */
export const FORMAT_VERSION = 7;

export type Value = string | number | Buffer | null;
export type Statement = [sql: string, ...values: Value[]];

export interface Lock {
  release(): Promise<void>;
  /** Aborted if the lock is gone before its release, as when the server restarts. */
  lost: AbortSignal;
}

/** A home's SQLite file, or PostgreSQL across machines. */
export interface Database {
  /** Runs one statement in the SQL that both speak, with ? for each value. */
  query<Row>(sql: string, ...values: Value[]): Promise<Row[]>;
  /** Runs all of the statements or none. One that runs `alone` waits for other transactions, and they for it. */
  transaction(statements: readonly Statement[], options?: { alone: boolean }): Promise<void>;
  /** Undefined while another holder is alive. A holder's death frees it. */
  lock(name: string): Promise<Lock | undefined>;
  checkpointer(): Promise<BaseCheckpointSaver>;
  /** Deletes a thread's checkpoints from before one. */
  prune(thread: string, checkpoint: string): Promise<void>;
  /** Runs a deletion, even on a full disk, and gives the space back. */
  reclaim(deletion: () => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

/** Every statement can run again, so this also brings an older format up to date. `rowid` is SQLite's own column. */
export const tables = (rowid: string, binary: string): string => `
  CREATE TABLE IF NOT EXISTS runs (${rowid}
    id TEXT PRIMARY KEY, job TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL, request TEXT NOT NULL,
    awake_at BIGINT NOT NULL, worked BIGINT NOT NULL DEFAULT 0, outcome TEXT, delivered INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS steps (${rowid} run_id TEXT NOT NULL, step TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS steps_by_run ON steps (run_id);
  CREATE TABLE IF NOT EXISTS calls (${rowid}
    run_id TEXT NOT NULL, key TEXT NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
    call TEXT NOT NULL, PRIMARY KEY (run_id, key)
  );
  CREATE TABLE IF NOT EXISTS cached (run_id TEXT NOT NULL, key TEXT NOT NULL, tokens INTEGER NOT NULL, PRIMARY KEY (run_id, key));
  CREATE TABLE IF NOT EXISTS events (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, event TEXT NOT NULL, PRIMARY KEY (run_id, number)
  );
  CREATE TABLE IF NOT EXISTS states (run_id TEXT PRIMARY KEY, state TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS parts (key TEXT PRIMARY KEY, bytes ${binary} NOT NULL);
  CREATE TABLE IF NOT EXISTS part_users (key TEXT NOT NULL, run_id TEXT NOT NULL, PRIMARY KEY (key, run_id));
  CREATE INDEX IF NOT EXISTS parts_by_run ON part_users (run_id);
  CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS requests (${rowid}
    message_id TEXT PRIMARY KEY, session_id TEXT NOT NULL, request TEXT NOT NULL, run_id TEXT,
    starts INTEGER NOT NULL DEFAULT 0, failures INTEGER NOT NULL DEFAULT 0, reply_id TEXT UNIQUE, reply TEXT
  );
  CREATE INDEX IF NOT EXISTS requests_by_session ON requests (session_id);
  CREATE UNIQUE INDEX IF NOT EXISTS open_requests ON requests (session_id) WHERE reply IS NULL;
  CREATE TABLE IF NOT EXISTS set_aside (${rowid} entry TEXT NOT NULL);`;

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { type Database, FORMAT_VERSION, tables, type Value } from "./database.ts";

const WAIT_MS = 30_000;

/** Holds an empty database's exclusive lock, which the system releases the moment that the holder dies. */
function takeLock(home: string, name: string, waitMs: number): Sqlite.Database | undefined {
  mkdirSync(join(home, "locks"), { recursive: true, mode: 0o700 });
  const lock = new Sqlite(join(home, "locks", name), { timeout: waitMs });
  try {
    return lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

function openFile(home: string): Sqlite.Database {
  // Two processes that both switch a new file to WAL can fail at once, without waiting for each other.
  const setUp = takeLock(home, "set-up", WAIT_MS);
  try {
    const file = join(home, "runs.sqlite");
    const db = new Sqlite(file, { timeout: WAIT_MS });
    const version = Number(db.pragma("user_version", { simple: true }));
    if (version > FORMAT_VERSION) {
      db.close();
      throw new InputError(`${file} was written by a newer Copydesk. Upgrade, or set COPYDESK_HOME to another folder.`);
    }
    db.exec("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON");
    if (version < FORMAT_VERSION)
      db.transaction(() => db.exec(`${tables("")} PRAGMA user_version = ${FORMAT_VERSION}`)).immediate();
    return db;
  } finally {
    setUp?.close();
  }
}

export function openSqlite(home: string): Database {
  const db = openFile(home);
  async function query<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    const statement = db.prepare<Value[], Row>(sql);
    if (statement.reader) return statement.all(...values);
    statement.run(...values);
    return [];
  }
  return {
    query,
    async lock(name) {
      const lock = takeLock(home, hashOf(name), 0);
      return lock && { release: async () => void lock.close(), lost: new AbortController().signal };
    },
    checkpointer: async () => new (await import("@langchain/langgraph-checkpoint-sqlite")).SqliteSaver(db),
    async prune(thread, checkpoint) {
      for (const table of ["checkpoints", "writes"])
        await query(`DELETE FROM ${table} WHERE thread_id = ? AND checkpoint_id < ?`, thread, checkpoint);
    },
    close: async () => void db.close(),
  };
}

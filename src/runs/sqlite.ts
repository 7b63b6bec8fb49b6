import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { InputError, messageOf } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { type Database, FORMAT_VERSION, tables, type Value } from "./database.ts";
import { withQuickLoading } from "./quick-loading.ts";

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

/** SQLite's own words name neither the file nor a remedy. */
function explained(error: unknown, home: string): unknown {
  const code = error instanceof Sqlite.SqliteError ? error.code : "";
  const file = join(home, "runs.sqlite");
  if (/^SQLITE_(?:CORRUPT|NOTADB)/.test(code))
    return new Error(
      `${file} is damaged, and was left as it is. Restore it from a backup, or move it aside to start with no history, or set COPYDESK_HOME to another folder.`,
    );
  if (/^SQLITE_(?:FULL|IOERR|READONLY|CANTOPEN)/.test(code))
    return new Error(
      `Can't write to ${home} (${messageOf(error)}). Free some space, or set COPYDESK_HOME to another folder.`,
    );
  return error;
}

function openFile(home: string): Sqlite.Database {
  // Two processes that both switch a new file to WAL can fail at once, without waiting for each other.
  const setUp = takeLock(home, "set-up", WAIT_MS);
  let db: Sqlite.Database | undefined;
  try {
    const file = join(home, "runs.sqlite");
    db = new Sqlite(file, { timeout: WAIT_MS });
    // Reading the schema finds most damage before anything is written.
    db.prepare("SELECT count(*) FROM sqlite_master").get();
    const version = Number(db.pragma("user_version", { simple: true }));
    if (version > FORMAT_VERSION)
      throw new InputError(`${file} was written by a newer Copydesk. Upgrade, or set COPYDESK_HOME to another folder.`);
    db.exec("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON");
    if (version < FORMAT_VERSION)
      db.exec(`BEGIN IMMEDIATE; ${tables("")} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT`);
    return db;
  } catch (error) {
    db?.close();
    throw explained(error, home);
  } finally {
    setUp?.close();
  }
}

export function openSqlite(home: string): Database {
  const db = openFile(home);
  async function query<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    try {
      const statement = db.prepare<Value[], Row>(sql);
      if (statement.reader) return statement.all(...values);
      statement.run(...values);
      return [];
    } catch (error) {
      throw explained(error, home);
    }
  }
  return {
    query,
    async lock(name) {
      const lock = takeLock(home, hashOf(name), 0);
      return lock && { release: async () => void lock.close(), lost: new AbortController().signal };
    },
    checkpointer: async () =>
      withQuickLoading(new (await import("@langchain/langgraph-checkpoint-sqlite")).SqliteSaver(db)),
    async prune(thread, checkpoint) {
      for (const table of ["checkpoints", "writes"])
        await query(`DELETE FROM ${table} WHERE thread_id = ? AND checkpoint_id < ?`, thread, checkpoint);
    },
    close: async () => void db.close(),
  };
}

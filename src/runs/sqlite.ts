import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { InputError, messageOf } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { makePrivateFile, makePrivateFolder, restrict } from "../private-files.ts";
import { type Database, FORMAT_VERSION, tables, type Value } from "./database.ts";
import { withQuickLoading } from "./quick-loading.ts";
import { keepReserve, releaseReserve } from "./reserve.ts";
import { withShortCheckpoints } from "./short-checkpoints.ts";

const WAIT_MS = 30_000;
/** The value of `auto_vacuum` with which free pages can be given back a few at a time, and so on a full disk too. */
const INCREMENTAL = 2;
const PAGES_AT_A_TIME = 32;
/** SQLite's own default, in pages. */
const USUAL_CHECKPOINT = 1000;

const lacksRoom = (error: unknown): boolean =>
  error instanceof Sqlite.SqliteError && /^SQLITE_(?:FULL|IOERR)/.test(error.code);

/** Holds an empty database's exclusive lock, which the system releases the moment that the holder dies. */
function takeLock(home: string, name: string, waitMs: number): Sqlite.Database | undefined {
  makePrivateFolder(join(home, "locks"));
  const lock = new Sqlite(makePrivateFile(join(home, "locks", name)), { timeout: waitMs });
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
      `Can't write to ${home} (${messageOf(error)}). Free some space, as deleting a run does, or set COPYDESK_HOME to another folder.`,
    );
  return error;
}

function openFile(home: string): Sqlite.Database {
  // Two processes that both switch a new file to WAL can fail at once, without waiting for each other.
  const setUp = takeLock(home, "set-up", WAIT_MS);
  let db: Sqlite.Database | undefined;
  try {
    const file = join(home, "runs.sqlite");
    for (const ending of ["-wal", "-shm"]) restrict(file + ending);
    db = new Sqlite(makePrivateFile(file), { timeout: WAIT_MS });
    // Reading the schema finds most damage before anything is written.
    db.prepare("SELECT count(*) FROM sqlite_master").get();
    const version = Number(db.pragma("user_version", { simple: true }));
    if (version > FORMAT_VERSION)
      throw new InputError(`${file} was written by a newer Copydesk. Upgrade, or set COPYDESK_HOME to another folder.`);
    if (version === 0) db.pragma(`auto_vacuum = ${INCREMENTAL}`);
    db.exec("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON");
    if (version < FORMAT_VERSION)
      db.exec(`BEGIN IMMEDIATE; ${tables("", "BLOB")} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT`);
    return db;
  } catch (error) {
    db?.close();
    throw error;
  } finally {
    setUp?.close();
  }
}

/** Even reading needs a little room. */
function openEvenIfFull(home: string): Sqlite.Database {
  try {
    return openFile(home);
  } catch (error) {
    if (!lacksRoom(error)) throw error;
    releaseReserve(home);
    return openFile(home);
  }
}

/** Cuts the free pages off the file, and with them what they held. */
function shrink(db: Sqlite.Database): void {
  const setting = (name: string): number => Number(db.pragma(name, { simple: true }));
  // A file of an earlier release is rewritten once, which needs room for what it still holds.
  if (setting("auto_vacuum") !== INCREMENTAL) db.exec(`PRAGMA auto_vacuum = ${INCREMENTAL}; VACUUM`);
  for (let free = setting("freelist_count"); free > 0; free -= PAGES_AT_A_TIME)
    db.exec(`PRAGMA incremental_vacuum(${PAGES_AT_A_TIME})`);
  db.pragma("wal_checkpoint(TRUNCATE)");
}

export function openSqlite(home: string): Database {
  let db: Sqlite.Database;
  try {
    db = openEvenIfFull(home);
  } catch (error) {
    throw explained(error, home);
  }
  keepReserve(home, db.name);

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
    // SQLite has one writer at a time, so each runs alone.
    async transaction(statements) {
      const runAll = db.transaction(() => {
        for (const [sql, ...values] of statements) db.prepare(sql).run(...values);
      });
      try {
        runAll.immediate();
      } catch (error) {
        throw explained(error, home);
      }
    },
    async lock(name) {
      const lock = takeLock(home, hashOf(name), 0);
      return lock && { release: async () => void lock.close(), lost: new AbortController().signal };
    },
    async checkpointer() {
      const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
      return withShortCheckpoints(withQuickLoading(new SqliteSaver(db)));
    },
    async prune(thread, checkpoint) {
      for (const table of ["checkpoints", "writes"])
        await query(`DELETE FROM ${table} WHERE thread_id = ? AND checkpoint_id < ?`, thread, checkpoint);
    },
    async reclaim(deletion) {
      releaseReserve(home);
      // Overwriting all that is deleted, or logging it all before the file is changed, would need as much room again.
      db.exec("PRAGMA secure_delete = FAST; PRAGMA wal_autocheckpoint = 1");
      try {
        await deletion();
        try {
          shrink(db);
        } catch (error) {
          // The runs are gone. Their pages will be used again, or cut off at the next deletion.
          if (!lacksRoom(error)) throw error;
        }
      } finally {
        db.exec(`PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = ${USUAL_CHECKPOINT}`);
        keepReserve(home, db.name);
      }
    },
    async close() {
      db.close();
      keepReserve(home, db.name);
    },
  };
}

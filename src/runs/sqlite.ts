import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import type { Usage } from "../result.ts";
import type { Call, RunStore } from "./store.ts";

/** The version of all that a home holds: these tables, the JSON in them, and the state in checkpoints. */
export const FORMAT_VERSION = 1;

const TABLES = `
  CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, job TEXT NOT NULL, created_at TEXT NOT NULL, request TEXT NOT NULL, outcome TEXT
  );
  CREATE TABLE IF NOT EXISTS calls (
    run_id TEXT NOT NULL, key TEXT NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
    call TEXT NOT NULL, PRIMARY KEY (run_id, key)
  );
  CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT NOT NULL);
  PRAGMA user_version = ${FORMAT_VERSION};`;

export function openDatabase(home: string): Database.Database {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const file = join(home, "runs.sqlite");
  const db = new Database(file, { timeout: 30_000 });
  const version = Number(db.pragma("user_version", { simple: true }));
  if (version > FORMAT_VERSION) {
    db.close();
    throw new InputError(`${file} was written by a newer Copydesk. Upgrade, or set COPYDESK_HOME to another folder.`);
  }
  db.pragma("journal_mode = WAL");
  if (version < FORMAT_VERSION) db.transaction(() => db.exec(TABLES)).immediate();
  return db;
}

/** Holds an empty database's exclusive lock, which the system releases the moment that the holder dies. */
function lockRun(home: string, id: string): (() => Promise<void>) | undefined {
  mkdirSync(join(home, "locks"), { recursive: true, mode: 0o700 });
  const lock = new Database(join(home, "locks", hashOf(id)), { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return async () => void lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

interface RunRow {
  job: string;
  created_at: string;
  request: string;
  outcome: string | null;
}

/** `connect` is called at each use, so that nothing opens until something is stored. */
export function sqliteStore(home: () => string, connect: () => Database.Database): RunStore {
  const column = (sql: string, ...values: string[]): string | undefined =>
    connect()
      .prepare<string[], string>(sql)
      .pluck()
      .get(...values);
  const change = (sql: string, ...values: (string | number)[]): void => {
    connect()
      .prepare(sql)
      .run(...values);
  };

  return {
    async begin({ id, job, request }) {
      const now = new Date().toISOString();
      change("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?, NULL)", id, job, now, JSON.stringify(request));
    },
    async finish(id, outcome) {
      change("UPDATE runs SET outcome = ? WHERE id = ?", JSON.stringify(outcome), id);
    },
    async run(id) {
      const row = connect().prepare<[string], RunRow>("SELECT * FROM runs WHERE id = ?").get(id);
      if (!row) return undefined;
      const [request, outcome]: unknown[] = [JSON.parse(row.request), JSON.parse(row.outcome ?? "null")];
      return { id, job: row.job, createdAt: row.created_at, request, outcome };
    },
    lock: async (id) => lockRun(home(), id),
    async call(runId, key): Promise<Call | undefined> {
      const json = column("SELECT call FROM calls WHERE run_id = ? AND key = ?", runId, key);
      return json === undefined ? undefined : JSON.parse(json);
    },
    async saveCall(runId, call) {
      const values = [runId, call.key, call.inputTokens, call.outputTokens, JSON.stringify(call)];
      change("INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?)", ...values);
    },
    async usage(runId) {
      const sql = `SELECT count(*) AS calls, total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens
        FROM calls WHERE run_id = ?`;
      return connect().prepare<[string], Usage>(sql).get(runId) ?? { calls: 0, input_tokens: 0, output_tokens: 0 };
    },
    text: async (key) => column("SELECT text FROM texts WHERE key = ?", key),
    saveText: async (key, text) => change("INSERT OR IGNORE INTO texts VALUES (?, ?)", key, text),
  };
}

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import type { Usage } from "../result.ts";
import type { Call, RunStore, StoredRun } from "./store.ts";

/** The version of all that a home holds: these tables, the JSON in them, and the state in checkpoints. */
export const FORMAT_VERSION = 1;

const WAIT_MS = 30_000;

const TABLES = `
  CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, job TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL, request TEXT NOT NULL,
    awake_at INTEGER NOT NULL, worked INTEGER NOT NULL DEFAULT 0, outcome TEXT, delivered INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS steps (run_id TEXT NOT NULL, step TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS steps_by_run ON steps (run_id);
  CREATE TABLE IF NOT EXISTS calls (
    run_id TEXT NOT NULL, key TEXT NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
    call TEXT NOT NULL, PRIMARY KEY (run_id, key)
  );
  CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT NOT NULL);
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Holds an empty database's exclusive lock, which the system releases the moment that the holder dies. */
function takeLock(home: string, name: string, waitMs: number): Database.Database | undefined {
  mkdirSync(join(home, "locks"), { recursive: true, mode: 0o700 });
  const lock = new Database(join(home, "locks", name), { timeout: waitMs });
  try {
    return lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

export function openDatabase(home: string): Database.Database {
  // Two processes that both switch a new file to WAL can fail at once, without waiting for each other.
  const setUp = takeLock(home, "set-up", WAIT_MS);
  try {
    const file = join(home, "runs.sqlite");
    const db = new Database(file, { timeout: WAIT_MS });
    const version = Number(db.pragma("user_version", { simple: true }));
    if (version > FORMAT_VERSION) {
      db.close();
      throw new InputError(`${file} was written by a newer Copydesk. Upgrade, or set COPYDESK_HOME to another folder.`);
    }
    db.exec("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON");
    if (version < FORMAT_VERSION) db.transaction(() => db.exec(TABLES)).immediate();
    return db;
  } finally {
    setUp?.close();
  }
}

interface RunRow {
  id: string;
  job: string;
  title: string;
  created_at: string;
  request: string;
  outcome: string | null;
  delivered: number;
}

const storedRun = ({ id, job, title, created_at, request, outcome, delivered }: RunRow): StoredRun => ({
  id,
  job,
  title,
  createdAt: created_at,
  request: JSON.parse(request),
  outcome: JSON.parse(outcome ?? "null"),
  delivered: delivered === 1,
});

type Value = string | number;

/** `connect` is called at each use, so that nothing opens until something is stored. */
export function sqliteStore(home: () => string, connect: () => Database.Database): RunStore {
  const rows = <Row>(sql: string, ...values: Value[]): Row[] =>
    connect()
      .prepare<Value[], Row>(sql)
      .all(...values);
  const parsed = <T>(sql: string, ...values: Value[]): T[] =>
    rows<{ json: string }>(sql, ...values).map(({ json }) => JSON.parse(json));
  const change = (sql: string, ...values: Value[]): void =>
    void connect()
      .prepare(sql)
      .run(...values);
  /** A process can die at any time, so work is booked with each thing that it finishes. */
  const book = (id: string): void =>
    change("UPDATE runs SET worked = worked + ? - awake_at, awake_at = ? WHERE id = ?", Date.now(), Date.now(), id);

  return {
    async begin({ id, job, title, request }) {
      const values = [id, job, title, new Date().toISOString(), JSON.stringify(request), Date.now()];
      change(
        "INSERT OR IGNORE INTO runs (id, job, title, created_at, request, awake_at) VALUES (?, ?, ?, ?, ?, ?)",
        ...values,
      );
    },
    wake: async (id) => change("UPDATE runs SET awake_at = ? WHERE id = ?", Date.now(), id),
    worked: async (id) =>
      rows<{ ms: number }>("SELECT worked + ? - awake_at AS ms FROM runs WHERE id = ?", Date.now(), id)[0]?.ms ?? 0,
    finish: async (id, outcome) => change("UPDATE runs SET outcome = ? WHERE id = ?", JSON.stringify(outcome), id),
    deliver: async (id) => change("UPDATE runs SET delivered = 1 WHERE id = ?", id),
    run: async (id) => rows<RunRow>("SELECT * FROM runs WHERE id = ?", id).map(storedRun)[0],
    runs: async (limit) => rows<RunRow>("SELECT * FROM runs ORDER BY rowid DESC LIMIT ?", limit).map(storedRun),
    async remove(id) {
      for (const table of ["calls", "steps"]) change(`DELETE FROM ${table} WHERE run_id = ?`, id);
      change("DELETE FROM runs WHERE id = ?", id);
    },
    async lock(id) {
      const lock = takeLock(home(), hashOf(id), 0);
      return lock && (async () => void lock.close());
    },

    call: async (runId, key) =>
      parsed<Call>("SELECT call AS json FROM calls WHERE run_id = ? AND key = ?", runId, key)[0],
    calls: async (runId) => parsed("SELECT call AS json FROM calls WHERE run_id = ? ORDER BY rowid", runId),
    async saveCall(runId, call) {
      change(
        "INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?)",
        runId,
        call.key,
        call.inputTokens,
        call.outputTokens,
        JSON.stringify(call),
      );
      book(runId);
    },
    async usage(runId) {
      const sql = `SELECT count(*) AS calls, total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens
        FROM calls WHERE run_id = ?`;
      return rows<Usage>(sql, runId)[0] ?? { calls: 0, input_tokens: 0, output_tokens: 0 };
    },
    steps: async (runId) => parsed("SELECT step AS json FROM steps WHERE run_id = ? ORDER BY rowid", runId),
    async saveStep(runId, step) {
      change("INSERT INTO steps VALUES (?, ?)", runId, JSON.stringify(step));
      book(runId);
    },

    text: async (key) => rows<{ text: string }>("SELECT text FROM texts WHERE key = ?", key)[0]?.text,
    saveText: async (key, text) => change("INSERT OR IGNORE INTO texts VALUES (?, ?)", key, text),
  };
}

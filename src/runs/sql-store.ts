import type { Usage } from "../result.ts";
import type { Database, Statement, Value } from "./database.ts";
import { pack, statementsToRelease, unpack } from "./parts.ts";
import type { Call, RunStore, StoredRun } from "./store.ts";

interface RunRow {
  id: string;
  job: string;
  title: string;
  created_at: string;
  request: string;
  outcome: string | null;
  delivered: number;
}

export function sqlStore(database: Pick<Database, "query" | "transaction" | "lock">): RunStore {
  const { query, transaction, lock } = database;
  async function parsed<T>(sql: string, ...values: Value[]): Promise<T[]> {
    const all: T[] = [];
    for (const { json } of await query<{ json: string }>(sql, ...values)) {
      const value = await unpack<T>(database, json);
      if (value !== undefined) all.push(value);
    }
    return all;
  }
  async function storedRuns(sql: string, value: Value): Promise<StoredRun[]> {
    const runs: StoredRun[] = [];
    for (const row of await query<RunRow>(sql, value)) {
      const { id, job, title, created_at: createdAt } = row;
      const request = await unpack(database, row.request);
      const outcome = await unpack(database, row.outcome ?? "null");
      if (request !== undefined && outcome !== undefined)
        runs.push({ id, job, title, createdAt, request, outcome, delivered: row.delivered === 1 });
    }
    return runs;
  }
  /** Stores a run's value with its parts, by the statement that writes its row. */
  async function save(runId: string, value: unknown, row: (json: string) => Statement): Promise<void> {
    const { json, statements } = pack(runId, value);
    await (statements.length > 0 ? transaction([...statements, row(json)]) : query(...row(json)));
  }
  const change = async (sql: string, ...values: Value[]): Promise<void> => void (await query(sql, ...values));
  /** A process can die at any time, so work is booked with each thing that it finishes. */
  const book = (id: string): Promise<void> =>
    change("UPDATE runs SET worked = worked + ? - awake_at, awake_at = ? WHERE id = ?", Date.now(), Date.now(), id);

  return {
    begin: ({ id, job, title, request }) =>
      save(id, request, (json) => [
        "INSERT INTO runs (id, job, title, created_at, request, awake_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        // PostgreSQL's text can't hold a NUL. All other values are JSON, which escapes it.
        ...[id, job, title.replaceAll("\0", ""), new Date().toISOString(), json, Date.now()],
      ]),
    wake: (id) => change("UPDATE runs SET awake_at = ? WHERE id = ?", Date.now(), id),
    worked: async (id) =>
      (await query<{ ms: number }>("SELECT worked + ? - awake_at AS ms FROM runs WHERE id = ?", Date.now(), id))[0]
        ?.ms ?? 0,
    finish: (id, outcome) => save(id, outcome, (json) => ["UPDATE runs SET outcome = ? WHERE id = ?", json, id]),
    deliver: (id) => change("UPDATE runs SET delivered = 1 WHERE id = ?", id),
    async wasDeliveredTo(path) {
      const sql = "SELECT request AS json FROM runs WHERE delivered = 1 AND replace(request, ?, '') <> request";
      const requests = await parsed<{ out: string[] }>(sql, JSON.stringify(path));
      return requests.some(({ out }) => out.includes(path));
    },
    run: async (id) => (await storedRuns("SELECT * FROM runs WHERE id = ?", id))[0],
    runs: (limit) => storedRuns("SELECT * FROM runs ORDER BY rowid DESC LIMIT ?", limit),
    runIds: async () => (await query<{ id: string }>("SELECT id FROM runs ORDER BY rowid DESC")).map(({ id }) => id),
    async remove(id) {
      for (const table of ["calls", "cached", "steps", "events", "states"])
        await change(`DELETE FROM ${table} WHERE run_id = ?`, id);
      await change("DELETE FROM requests WHERE run_id = ? AND reply IS NOT NULL", id);
      await transaction([...statementsToRelease(id), ["DELETE FROM runs WHERE id = ?", id]], { alone: true });
    },
    lock,

    call: async (runId, key) =>
      (await parsed<Call>("SELECT call AS json FROM calls WHERE run_id = ? AND key = ?", runId, key))[0],
    calls: (runId) => parsed("SELECT call AS json FROM calls WHERE run_id = ? ORDER BY rowid", runId),
    async saveCall(runId, call) {
      await save(runId, call, (json) => [
        "INSERT INTO calls (run_id, key, input_tokens, output_tokens, call) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        runId,
        call.key,
        call.inputTokens,
        call.outputTokens,
        json,
      ]);
      if (call.cachedTokens)
        await change(
          "INSERT INTO cached (run_id, key, tokens) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
          runId,
          call.key,
          call.cachedTokens,
        );
      await book(runId);
    },
    async usage(runId) {
      const sql = `SELECT count(*) AS calls, coalesce(sum(input_tokens), 0) AS input_tokens,
        coalesce(sum(output_tokens), 0) AS output_tokens,
        (SELECT coalesce(sum(tokens), 0) FROM cached WHERE run_id = ?) AS cached_tokens FROM calls WHERE run_id = ?`;
      return (await query<Usage>(sql, runId, runId))[0] ?? { calls: 0, input_tokens: 0, output_tokens: 0 };
    },
    steps: (runId) => parsed("SELECT step AS json FROM steps WHERE run_id = ? ORDER BY rowid", runId),
    async saveStep(runId, step) {
      await change("INSERT INTO steps (run_id, step) VALUES (?, ?)", runId, JSON.stringify(step));
      await book(runId);
    },
    events: async (runId, after = 0) =>
      (
        await query<{ number: number; event: string }>(
          "SELECT number, event FROM events WHERE run_id = ? AND number > ? ORDER BY number",
          ...[runId, after],
        )
      ).map(({ number, event }) => ({ ...JSON.parse(event), number })),
    async saveEvent(runId, event) {
      const sql = `INSERT INTO events (run_id, number, event)
        VALUES (?, (SELECT coalesce(max(number), 0) + 1 FROM events WHERE run_id = ?), ?) RETURNING number`;
      const [row] = await query<{ number: number }>(sql, runId, runId, JSON.stringify(event));
      return { ...event, number: row?.number };
    },
    async state(runId, needed) {
      const [row] = await query<{ state: string }>("SELECT state FROM states WHERE run_id = ?", runId);
      return row && unpack(database, row.state, needed);
    },
    async removeState(runId) {
      await database.query("DELETE FROM states WHERE run_id = ?", runId);
    },
    saveState: (runId, state) =>
      save(runId, state, (json) => [
        "INSERT INTO states (run_id, state) VALUES (?, ?) ON CONFLICT (run_id) DO UPDATE SET state = excluded.state",
        runId,
        json,
      ]),

    text: async (key) => (await query<{ text: string }>("SELECT text FROM texts WHERE key = ?", key))[0]?.text,
    saveText: (key, text) => change("INSERT INTO texts (key, text) VALUES (?, ?) ON CONFLICT DO NOTHING", key, text),
    removeTexts: (prefix, holding = "") =>
      change(
        "DELETE FROM texts WHERE key LIKE ? AND (? = '' OR replace(text, ?, '') <> text)",
        `${prefix}%`,
        holding,
        holding,
      ),
    removeTextsExcept: (prefix) => change("DELETE FROM texts WHERE key NOT LIKE ?", `${prefix}%`),
    openRequests: async () =>
      (await query<{ request: string }>("SELECT request FROM requests WHERE reply IS NULL")).map(
        ({ request }) => request,
      ),
  };
}

import type { Database } from "./database.ts";
import { unpack } from "./parts.ts";
import type { StoredRun } from "./store.ts";

// Ways to look over thousands of runs without loading their outcomes, which are large.

export type RunStamp = Pick<StoredRun, "id" | "createdAt">;
export type RunRequest = Omit<StoredRun, "outcome" | "delivered">;

/** A text that changes whenever a run begins, ends or is deleted. */
export async function runsMark({ query }: Pick<Database, "query">): Promise<string> {
  const sql = `SELECT count(*) AS runs, max(created_at) AS newest,
    sum(CASE WHEN outcome IS NULL THEN 1 ELSE 0 END) AS unfinished FROM runs`;
  return JSON.stringify(await query(sql));
}

/** Of all runs, oldest first. */
export function runStamps({ query }: Pick<Database, "query">): Promise<RunStamp[]> {
  return query<RunStamp>('SELECT id, created_at AS "createdAt" FROM runs ORDER BY rowid');
}

export async function runRequests({ query }: Pick<Database, "query">, ids: readonly string[]): Promise<RunRequest[]> {
  const places = ids.map(() => "?").join(", ");
  const sql = `SELECT id, job, title, created_at AS "createdAt", request FROM runs WHERE id IN (${places})`;
  const rows = await query<RunRequest & { request: string }>(sql, ...ids);
  const runs: RunRequest[] = [];
  for (const row of rows) {
    const request = await unpack({ query }, row.request);
    // It was deleted just now.
    if (request !== undefined) runs.push({ ...row, request });
  }
  return runs;
}

import type { Database } from "./database.ts";
import type { Call } from "./store.ts";

/** A call without its prompt and its reply. */
export type CallCost = Pick<Call, "role" | "model" | "startedAt" | "milliseconds" | "inputTokens" | "outputTokens">;

const CALLS_AT_ONCE = 50;

/** A run's calls in order. They are read a few at a time, since until format 7 each row held its whole prompt. */
export async function callCosts({ query }: Pick<Database, "query">, runId: string): Promise<CallCost[]> {
  const sql = `SELECT key, rowid AS position, call FROM calls WHERE run_id = ? AND key > ? ORDER BY key LIMIT ${CALLS_AT_ONCE}`;
  const costs: { position: number; cost: CallCost }[] = [];
  let after: string | undefined = "";
  while (after !== undefined) {
    const rows: { key: string; position: number; call: string }[] = await query(sql, runId, after);
    for (const { position, call } of rows) {
      const { role, model, startedAt, milliseconds, inputTokens, outputTokens }: Call = JSON.parse(call);
      costs.push({ position, cost: { role, model, startedAt, milliseconds, inputTokens, outputTokens } });
    }
    after = rows.at(-1)?.key;
  }
  return costs.sort((a, b) => a.position - b.position).map(({ cost }) => cost);
}

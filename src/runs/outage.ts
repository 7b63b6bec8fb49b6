import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;
const PAUSE_MS = 500;

/** The system's codes for a broken connection, and PostgreSQL's for one and for a server that stops or starts. */
const isOutage = (error: unknown): boolean =>
  error instanceof Error &&
  (/^(?:ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|08|57P)/.test(String(Object(error).code)) ||
    /connection (?:terminated|error)/i.test(error.message));

/** Does work that is safe to repeat, and waits out a restart of the database. */
export async function outlasting<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  for (let deadline: number | undefined; ; await sleep(PAUSE_MS)) {
    signal?.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      deadline ??= Date.now() + PATIENCE_MS;
      if (!isOutage(error) || Date.now() > deadline) throw error;
    }
  }
}

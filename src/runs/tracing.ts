import { setTimeout as sleep } from "node:timers/promises";

/** A collector that is down would otherwise hold up the exit for half a minute. */
const FLUSH_DEADLINE_MS = 5000;

const SWITCHES = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"];

/** Sends the spans that are still queued, which an exit would lose. */
export async function flushTraces(): Promise<void> {
  if (!SWITCHES.some((name) => process.env[name] === "true")) return;
  const { awaitAllCallbacks } = await import("@langchain/core/callbacks/promises");
  const finished = new AbortController();
  await Promise.race([awaitAllCallbacks(), sleep(FLUSH_DEADLINE_MS, undefined, { signal: finished.signal })]).catch(
    () => {},
  );
  finished.abort();
}

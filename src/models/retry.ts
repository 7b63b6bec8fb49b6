import { setTimeout as sleep } from "node:timers/promises";
import { warnOfDelay } from "../delays.ts";
import { CallError } from "../errors.ts";
import type { Runtime } from "../events.ts";
import type { RetryLimits } from "../settings.ts";
import { diagnose, type Endpoint, ProviderFailure } from "./failure.ts";

/** For a client's own timeout, which must never come before ours. */
export const NEVER_MS = 2 ** 31 - 1;
const LONGEST_WAIT_MS = 60_000;
const LONGEST_SILENCE_MS = 30_000;
/** A call that has seen this many others finish is not waiting in a queue. */
const LONGEST_QUEUE = 64;

/** For each server, how to restart the clock of each call that it has yet to answer. */
const underWay = new Map<string, Set<() => void>>();

const seconds = (milliseconds: number): string => `${Number((milliseconds / 1000).toFixed(1))} s`;

export interface RetriedCall extends Pick<Runtime, "signal" | "writer"> {
  role: string;
  promptTokens: number;
}

/** Says at intervals that an attempt is still waiting, until the timer is cleared. */
function reportWaiting(call: RetriedCall, model: string, tried: number, patience: RetryLimits): NodeJS.Timeout {
  const interval = Math.min(LONGEST_SILENCE_MS, patience.timeoutMs / 4);
  const limit = `Attempt ${tried} of ${patience.attempts} times out after ${seconds(patience.timeoutMs)} of silence.`;
  let waited = 0;
  return setInterval(() => {
    waited += interval;
    const news = `Still waiting after ${seconds(waited)} for the ${call.role}'s call to ${model}.`;
    warnOfDelay(call, "model_waiting", `${news} ${limit}`);
  }, interval);
}

/** One attempt, which must end when its signal is aborted. Resolves to undefined if it timed out. */
async function withTimeout<T>(
  attempt: (signal: AbortSignal) => Promise<T>,
  server: string,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Promise<T | undefined> {
  const clocks = underWay.get(server) ?? new Set();
  underWay.set(server, clocks);
  // Not AbortSignal.timeout, which would keep each call's listeners alive until its time is up.
  const own = new AbortController();
  const abort = (): void => own.abort();
  const timer = setTimeout(abort, timeoutMs);
  let overtaken = 0;
  // A server that answers one call at a time is at work on this one only once those before it are done.
  function restart(): void {
    if (overtaken++ < LONGEST_QUEUE) timer.refresh();
  }
  clocks.add(restart);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    const reply = await attempt(own.signal);
    for (const restartOther of clocks) restartOther();
    return reply;
  } catch (error) {
    signal?.throwIfAborted();
    if (own.signal.aborted) return undefined;
    throw error;
  } finally {
    clocks.delete(restart);
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** The one retry layer. The providers' clients have theirs switched off. An attempt fails with a ProviderFailure. */
export async function withRetries<T extends object>(
  attempt: (signal: AbortSignal) => Promise<T>,
  endpoint: Endpoint,
  patience: RetryLimits,
  call: RetriedCall,
): Promise<T> {
  const { role, signal, promptTokens } = call;
  for (let tried = 1; ; tried++) {
    let problem = `gave no whole reply in ${seconds(patience.timeoutMs)}`;
    let askedWait = 0;
    const waiting = reportWaiting(call, endpoint.model, tried, patience);
    try {
      const reply = await withTimeout(attempt, endpoint.server, patience.timeoutMs, signal);
      if (reply) return reply;
    } catch (thrown) {
      if (!(thrown instanceof ProviderFailure)) throw thrown;
      const { error, passing } = diagnose(thrown, endpoint, promptTokens);
      if (!passing) throw error;
      problem = error.message;
      askedWait = thrown.retryAfterMs;
    } finally {
      clearInterval(waiting);
    }
    if (tried >= patience.attempts) throw new CallError(`${endpoint.model} ${problem}, ${tried} times.`);
    const backoff = patience.firstDelayMs * 2 ** (tried - 1) * (1 + Math.random() / 2);
    const wait = Math.min(Math.max(backoff, askedWait), LONGEST_WAIT_MS);
    const next = `Attempt ${tried + 1} of ${patience.attempts} starts in ${seconds(wait)}.`;
    warnOfDelay(call, "model_retry", `The ${role}'s call to ${endpoint.model} ${problem}. ${next}`);
    await sleep(wait, undefined, { signal });
  }
}

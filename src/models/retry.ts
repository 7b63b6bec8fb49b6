import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CallError, ModelError, RequestTooLarge, rootCause } from "../errors.ts";
import { retryAfterMs } from "../network.ts";
import type { RetryLimits } from "../settings.ts";
import { untilAborted } from "./embedded/loading.ts";

export interface Endpoint {
  model: string;
  /** Its address. */
  server: string;
  /** What to do about each fault of set-up. */
  badKey: string;
  notFound: string;
  unreachable: string;
  /** Kept out of every message: some servers echo it. */
  key: string | undefined;
}

/** For a client's own timeout, which must never come before ours. */
export const NEVER_MS = 2 ** 31 - 1;
const LONGEST_WAIT_MS = 60_000;
/** A call that has seen this many others finish is not waiting in a queue. */
const LONGEST_QUEUE = 64;

const HttpFailure = z.object({
  status: z.number().optional(),
  /** Ollama's name for it. */
  status_code: z.number().optional(),
  /** The body, or the error in it. */
  error: z.unknown().optional(),
  headers: z.instanceof(Headers).optional().catch(undefined),
});
const Explained = z.object({ error: z.object({ message: z.string() }) });

const NO_CREDIT = /insufficient_quota|credit.balance|spend_limit|usage.limit|billing_error/i;
const PER_MINUTE = /limit:? (\d[\d,]*), requested:? ~?\d|of (\d[\d,]*) input tokens per minute/i;

/** The error to end the call with, and whether it may pass if the call is made again. */
function diagnose(
  error: unknown,
  { model, key, badKey, notFound, unreachable }: Endpoint,
  promptTokens: number,
): { error: Error; passing?: true } {
  const { status_code, status = status_code, error: body } = HttpFailure.safeParse(error).data ?? {};
  const explained = Explained.safeParse(body).data?.error.message;
  const cause = explained ? `${status} ${explained}` : rootCause(error).replace(/\s*Troubleshooting URL:[\s\S]*/, "");
  const said = (key ? cause.replaceAll(key, "[key]") : cause).replace(/\s+/g, " ").slice(0, 400);
  const setUp = (problem: string): { error: Error } => ({ error: new ModelError(`${model} ${problem}.`) });
  const refused = (problem: string): { error: Error } => ({ error: new CallError(`${model} ${problem}.`, true) });

  if (status === 402 || NO_CREDIT.test(`${said} ${JSON.stringify(body)}`)) return setUp(`has no quota left (${said})`);
  if (
    status === 401 ||
    status === 403 ||
    (status === 400 && /valid api.key|api.key (?:not|is in)valid|API key not/i.test(said))
  )
    return setUp(`refused the key (${said}). ${badKey}`);
  if (status === 404) return setUp(`was not found (${said}). ${notFound}`);
  const limit = Number(PER_MINUTE.exec(said)?.slice(1).join("").replaceAll(",", ""));
  // Anthropic words a full minute and an impossible request alike.
  if (limit > 0 && (/too large/i.test(said) || promptTokens > limit))
    return {
      error: new RequestTooLarge(
        `${model} takes no request this large (${said}). Lower --read-tokens, or raise the account's limit.`,
        limit,
      ),
    };
  if (/context.(?:length|window|size)|prompt is too long/i.test(said))
    return refused(`refused a long prompt (${said}). Set COPYDESK_WINDOW`);
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status))
    return refused(`refused a request (${said})`);
  if (/ECONNREFUSED|ENOTFOUND|bad port|Proxy response/.test(said))
    return setUp(`can't be reached (${said}). ${unreachable}`);
  return { error: new Error(`failed (${said})`), passing: true };
}

/** For each server, how to restart the clock of each call that it has yet to answer. */
const underWay = new Map<string, Set<() => void>>();

/** The one retry layer. The providers' clients have theirs switched off. */
export async function withRetries<T>(
  attempt: (signal: AbortSignal) => Promise<T>,
  endpoint: Endpoint,
  patience: RetryLimits,
  { signal, promptTokens }: { signal: AbortSignal | undefined; promptTokens: number },
): Promise<T> {
  const clocks = underWay.get(endpoint.server) ?? new Set();
  underWay.set(endpoint.server, clocks);
  for (let tried = 1; ; tried++) {
    // Not AbortSignal.timeout, which would keep each call's listeners alive until its time is up.
    const own = new AbortController();
    const abort = (): void => own.abort();
    const timer = setTimeout(abort, patience.timeoutMs);
    let overtaken = 0;
    // A server that answers one call at a time is at work on this one only once those before it are done.
    const restart = (): void => void (overtaken++ < LONGEST_QUEUE && timer.refresh());
    const stopClock = (): void => void (clocks.delete(restart) && clearTimeout(timer));
    clocks.add(restart);
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      // A user's own model may take no notice of the signal.
      const reply = await untilAborted(attempt(own.signal), own.signal).finally(stopClock);
      for (const other of clocks) other();
      return reply;
    } catch (thrown) {
      signal?.throwIfAborted();
      const { error, passing } = own.signal.aborted
        ? { error: new Error(`gave no whole reply in ${patience.timeoutMs / 1000} s`), passing: true }
        : diagnose(thrown, endpoint, promptTokens);
      if (!passing) throw error;
      if (tried >= patience.attempts) throw new CallError(`${endpoint.model} ${error.message}, ${tried} times.`);
      const backoff = patience.firstDelayMs * 2 ** (tried - 1) * (1 + Math.random() / 2);
      const asked = retryAfterMs(HttpFailure.safeParse(thrown).data?.headers);
      await sleep(Math.min(Math.max(backoff, asked), LONGEST_WAIT_MS), undefined, { signal });
    } finally {
      stopClock();
      signal?.removeEventListener("abort", abort);
    }
  }
}

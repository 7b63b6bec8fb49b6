import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CallError, ModelError, rootCause } from "../errors.ts";
import type { RetryLimits } from "../settings.ts";
import { untilAborted } from "./embedded/loading.ts";

export interface Endpoint {
  model: string;
  /** What to do about each fault of set-up. */
  badKey: string;
  notFound: string;
  unreachable: string;
  /** Kept out of every message: some servers echo it. */
  key: string | undefined;
}

/** A `passing` fault is retried, a `request` was refused for what it holds, and a fault of `setup` will hit every call. */
type Diagnosis = [kind: "passing" | "request" | "setup", problem: string];

const LONGEST_WAIT_MS = 60_000;

const HttpFailure = z.object({
  status: z.number().optional(),
  /** Ollama's name for it. */
  status_code: z.number().optional(),
  code: z.unknown().optional(),
  headers: z.instanceof(Headers).optional().catch(undefined),
});

function diagnose(error: unknown, { key, badKey, notFound, unreachable }: Endpoint): Diagnosis {
  const cause = rootCause(error).replace(/\s*Troubleshooting URL:[\s\S]*/, "");
  const said = (key ? cause.replaceAll(key, "[key]") : cause).replace(/\s+/g, " ").slice(0, 300);
  const { status_code, status = status_code, code } = HttpFailure.safeParse(error).data ?? {};
  if (status === 401 || status === 403) return ["setup", `refused the key (${said}). ${badKey}`];
  if (status === 404) return ["setup", `was not found (${said}). ${notFound}`];
  if (code === "insufficient_quota" || status === 402 || /credit balance|usage limits/i.test(said))
    return ["setup", `has no quota left (${said})`];
  if (/context.(?:length|window|size)|prompt is too long/i.test(said))
    return ["request", `refused a long prompt (${said}). Set COPYDESK_WINDOW`];
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status))
    return ["request", `refused a request (${said})`];
  if (/ECONNREFUSED|ENOTFOUND|bad port/.test(said)) {
    return ["setup", `can't be reached (${said}). ${unreachable}`];
  }
  return ["passing", `failed (${said})`];
}

function retryAfterMs(error: unknown): number {
  const header = HttpFailure.safeParse(error).data?.headers?.get("retry-after") ?? "";
  return (Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000) || 0;
}

/** The one retry layer. The providers' clients have theirs switched off. */
export async function withRetries<T>(
  attempt: (signal: AbortSignal) => Promise<T>,
  endpoint: Endpoint,
  patience: RetryLimits,
  signal: AbortSignal | undefined,
): Promise<T> {
  for (let tried = 1; ; tried++) {
    // Not AbortSignal.timeout, which would keep each call's listeners alive until its time is up.
    const own = new AbortController();
    const abort = (): void => own.abort();
    const timer = setTimeout(abort, patience.timeoutMs);
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      // A user's own model may take no notice of the signal.
      return await untilAborted(attempt(own.signal), own.signal).finally(() => clearTimeout(timer));
    } catch (error) {
      signal?.throwIfAborted();
      const [kind, problem]: Diagnosis = own.signal.aborted
        ? ["passing", `gave no whole reply in ${patience.timeoutMs / 1000} s`]
        : diagnose(error, endpoint);
      if (kind !== "passing" || tried >= patience.attempts) {
        const attempts = kind === "passing" ? `, ${tried} times` : "";
        const message = `${endpoint.model} ${problem}${attempts}.`;
        throw kind === "setup" ? new ModelError(message) : new CallError(message, kind === "request");
      }
      const backoff = patience.firstDelayMs * 2 ** (tried - 1) * (1 + Math.random() / 2);
      await sleep(Math.min(Math.max(backoff, retryAfterMs(error)), LONGEST_WAIT_MS), undefined, { signal });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
}

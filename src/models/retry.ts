import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ModelError, messageOf } from "../errors.ts";

export interface Patience {
  attempts: number;
  firstDelayMs: number;
  /** For one attempt, from the request to the end of the reply's body. */
  timeoutMs: number;
}

export interface Endpoint {
  model: string;
  /** The variables that a user would have to change. */
  keyVariable: string;
  urlVariable: string;
  /** Kept out of every message: some servers echo it. */
  key: string | undefined;
}

const LONGEST_WAIT_MS = 60_000;

const HttpFailure = z.object({
  status: z.number(),
  code: z.unknown().optional(),
  headers: z.instanceof(Headers).optional().catch(undefined),
});

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

/** What to tell the user, and whether another attempt could go better. */
function diagnose(error: unknown, { keyVariable, urlVariable }: Endpoint): { problem: string; passing: boolean } {
  const said = rootCause(error)
    .replace(/\s*Troubleshooting URL:[\s\S]*/, "")
    .replace(/\s+/g, " ")
    .slice(0, 300);
  const { status, code } = HttpFailure.safeParse(error).data ?? {};
  if (status === 401 || status === 403)
    return { problem: `refused the key (${said}). Check ${keyVariable}`, passing: false };
  if (status === 404) return { problem: `was not found (${said}). Check its name and ${urlVariable}`, passing: false };
  if (code === "insufficient_quota") return { problem: `has no quota left (${said})`, passing: false };
  if (status !== undefined)
    return { problem: `failed (${said})`, passing: [408, 409, 429].includes(status) || status >= 500 };
  if (/ECONNREFUSED|ENOTFOUND|bad port/.test(said)) {
    return {
      problem: `can't be reached (${said}). Check ${urlVariable}, and that the server is running`,
      passing: false,
    };
  }
  return { problem: `failed (${said})`, passing: true };
}

function retryAfterMs(error: unknown): number {
  const header = HttpFailure.safeParse(error).data?.headers?.get("retry-after") ?? "";
  return Number(header) * 1000 || Date.parse(header) - Date.now() || 0;
}

/** The one retry layer. The providers' clients have theirs switched off. */
export async function withRetries<T>(
  attempt: (signal: AbortSignal) => Promise<T>,
  endpoint: Endpoint,
  patience: Patience,
  signal: AbortSignal | undefined,
): Promise<T> {
  for (let tried = 1; ; tried++) {
    const deadline = AbortSignal.timeout(patience.timeoutMs);
    try {
      return await attempt(signal ? AbortSignal.any([signal, deadline]) : deadline);
    } catch (error) {
      signal?.throwIfAborted();
      const { problem, passing } = deadline.aborted
        ? { problem: `gave no whole reply in ${patience.timeoutMs / 1000} s`, passing: true }
        : diagnose(error, endpoint);
      if (!passing || tried >= patience.attempts) {
        const message = `${endpoint.model} ${problem}${tried > 1 ? `, after ${tried} attempts` : ""}.`;
        throw new ModelError(endpoint.key ? message.replaceAll(endpoint.key, "[key]") : message);
      }
      const backoff = patience.firstDelayMs * 2 ** (tried - 1) * (1 + Math.random() / 2);
      await sleep(Math.min(Math.max(backoff, retryAfterMs(error)), LONGEST_WAIT_MS), undefined, { signal });
    }
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CallError, ModelError, rootCause } from "../errors.ts";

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

/** A `passing` fault is retried, a `request` was refused for what it holds, and a fault of `setup` will hit every call. */
type Diagnosis = [kind: "passing" | "request" | "setup", problem: string];

const LONGEST_WAIT_MS = 60_000;

const HttpFailure = z.object({
  status: z.number(),
  code: z.unknown().optional(),
  headers: z.instanceof(Headers).optional().catch(undefined),
});

function diagnose(error: unknown, { key, keyVariable, urlVariable }: Endpoint): Diagnosis {
  const cause = rootCause(error).replace(/\s*Troubleshooting URL:[\s\S]*/, "");
  const said = (key ? cause.replaceAll(key, "[key]") : cause).replace(/\s+/g, " ").slice(0, 300);
  const { status, code } = HttpFailure.safeParse(error).data ?? {};
  if (status === 401 || status === 403) return ["setup", `refused the key (${said}). Check ${keyVariable}`];
  if (status === 404) return ["setup", `was not found (${said}). Check its name and ${urlVariable}`];
  if (code === "insufficient_quota") return ["setup", `has no quota left (${said})`];
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status))
    return ["request", `refused a request (${said})`];
  if (/context.(?:length|window|size)/i.test(said))
    return ["request", `refused a long prompt (${said}). Set COPYDESK_WINDOW`];
  if (/ECONNREFUSED|ENOTFOUND|bad port/.test(said)) {
    return ["setup", `can't be reached (${said}). Check ${urlVariable}, and that the server is running`];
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
  patience: Patience,
  signal: AbortSignal | undefined,
): Promise<T> {
  for (let tried = 1; ; tried++) {
    const deadline = AbortSignal.timeout(patience.timeoutMs);
    try {
      return await attempt(signal ? AbortSignal.any([signal, deadline]) : deadline);
    } catch (error) {
      signal?.throwIfAborted();
      const [kind, problem]: Diagnosis = deadline.aborted
        ? ["passing", `gave no whole reply in ${patience.timeoutMs / 1000} s`]
        : diagnose(error, endpoint);
      if (kind !== "passing" || tried >= patience.attempts) {
        const attempts = kind === "passing" ? `, ${tried} times` : "";
        const message = `${endpoint.model} ${problem}${attempts}.`;
        throw kind === "setup" ? new ModelError(message) : new CallError(message, kind === "request");
      }
      const backoff = patience.firstDelayMs * 2 ** (tried - 1) * (1 + Math.random() / 2);
      await sleep(Math.min(Math.max(backoff, retryAfterMs(error)), LONGEST_WAIT_MS), undefined, { signal });
    }
  }
}

import { z } from "zod";
import { CallError, ModelError, RequestTooLarge, rootCause } from "../errors.ts";
import { retryAfterMs } from "../network.ts";
import { redact } from "../secrets.ts";
import { oneLine } from "../text/lines.ts";

export interface Endpoint {
  model: string;
  /** Its address. */
  server: string;
  /** What to do about each fault of set-up. */
  badKey: string;
  notFound: string;
  unreachable: string;
}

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

/** What a client threw, with no secret in it. It keeps no `cause`, since that holds the server's raw words. */
export class ProviderFailure extends Error {
  override readonly name = "ProviderFailure";
  readonly status: number | undefined;
  /** As JSON. */
  readonly body: string;
  readonly retryAfterMs: number;

  constructor(thrown: unknown, secrets: readonly string[]) {
    const { status_code, status = status_code, error: body, headers } = HttpFailure.safeParse(thrown).data ?? {};
    const explained = Explained.safeParse(body).data?.error.message;
    const cause = explained
      ? `${status} ${explained}`
      : rootCause(thrown).replace(/\s*Troubleshooting URL:[\s\S]*/, "");
    super(oneLine(redact(cause, secrets)).slice(0, 400));
    this.status = status;
    this.body = redact(JSON.stringify(body ?? null), secrets);
    this.retryAfterMs = retryAfterMs(headers);
  }
}

/** The error to end the call with, and whether it may pass if the call is made again. */
export function diagnose(
  { message: said, status, body }: ProviderFailure,
  { model, badKey, notFound, unreachable }: Endpoint,
  promptTokens: number,
): { error: Error; passing?: true } {
  const setUp = (problem: string): { error: Error } => ({ error: new ModelError(`${model} ${problem}.`) });
  const refused = (problem: string): { error: Error } => ({ error: new CallError(`${model} ${problem}.`, true) });

  if (status === 402 || NO_CREDIT.test(`${said} ${body}`)) return setUp(`has no quota left (${said})`);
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
  if (/ECONNREFUSED|ENOTFOUND|bad port|Invalid URL|Proxy response/.test(said))
    return setUp(`can't be reached (${said}). ${unreachable}`);
  return { error: new Error(`failed (${said})`), passing: true };
}

import { setTimeout as sleep } from "node:timers/promises";
import { isDelay } from "../delays.ts";
import { InputError, messageOf, RunBusy } from "../errors.ts";
import type { RunEvent } from "../events.ts";
import { hashOf } from "../hash.ts";
import { parseOptions } from "../options.ts";
import { readEnvelope } from "./admission.ts";
import { inputOf, Request, replyTo } from "./envelope.ts";
import type { Entry } from "./ledger.ts";
import type { Post } from "./post.ts";
import type { Receiver, WorkOptions } from "./transport.ts";

const MOST_FAILURES = 3;
/** A message that kills each worker that takes it must not kill them all for ever. */
const MOST_STARTS = 8;
const RETRY_MS = 1000;
const SWEEP_MS = 30_000;

export interface WorkerOptions extends WorkOptions {
  /** Also take up open requests that nobody has queued. */
  sweeps: boolean;
  /** Called as each request starts, and as it is answered or put back. */
  onNews?(session: string, news: string): void;
}

/** Stops taking requests, gives those under way some milliseconds to finish, and hands back the rest. */
export type StopWorker = (grace: number) => Promise<void>;

type Outcome = { output: unknown } | { error: string } | { retryIn: number; because: string };

export async function startWorker(post: Post, options: WorkerOptions): Promise<StopWorker> {
  const { agents, ledger, transport, channels } = post;
  const { onNews, onTrouble, sweeps } = options;
  const underWay = new Set<AbortController>();
  let handingBack = false;

  async function attempt(
    request: Request,
    { message_id: id, starts, failures }: Entry,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { session_id, receiver_id: name } = request;
    const agent = agents.get(name);
    const input = inputOf(request);
    if (!agent || starts >= MOST_STARTS)
      return { error: `It was started ${starts} times, and its worker died each time.` };
    onNews?.(session_id, `started by the ${name}`);
    function onEvent(event: RunEvent): void {
      if (isDelay(event)) onNews?.(session_id, event.message);
      channels.publish("progress", { session_id, agent: name, event }).catch(() => {});
    }
    const key = `${session_id.replaceAll(":", "-").slice(0, 80)}-${hashOf(session_id, name, input).slice(0, 6)}`;
    await ledger.start(id, key);
    try {
      // A handler that ignores the signal must not hold up the worker's exit.
      const aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
      const output = await Promise.race([
        aborted,
        (async () => agent.handler(parseOptions(agent.input, input), { signal, onEvent, key }))(),
      ]);
      return { output: JSON.parse(JSON.stringify(output) ?? "null") };
    } catch (error) {
      if (signal.aborted || error instanceof RunBusy) {
        await ledger.count(id, "starts", -1);
        return { retryIn: handingBack ? 0 : RETRY_MS, because: messageOf(signal.aborted ? signal.reason : error) };
      }
      // By name, since a user's agent may have its own copy of the package.
      if ((error instanceof Error && error.name === InputError.name) || failures + 1 >= MOST_FAILURES)
        return { error: messageOf(error) };
      await ledger.count(id, "failures", 1);
      return { retryIn: RETRY_MS * 4 ** failures, because: messageOf(error) };
    }
  }

  async function handle(id: string, signal: AbortSignal): Promise<number | undefined> {
    const entry = await ledger.entry(id);
    if (!entry || entry.reply) return undefined;
    const stored: unknown = JSON.parse(entry.request);
    const read = readEnvelope(stored, agents);
    // Its sender knew an agent or a version that this worker doesn't. Whatever it was, the sender must hear back.
    const request =
      Request.safeParse(stored).data ??
      Request.parse({ ...Object(stored), version: 1, message_type: "AGENT_REQUEST", payload: { input: null } });
    if ("reason" in read) await ledger.setAside(read.reason, read.detail, stored);
    const outcome = "reason" in read ? { error: read.detail } : await attempt(request, entry, signal);
    if ("retryIn" in outcome) {
      onNews?.(entry.session_id, `put back: ${outcome.because}`);
      return outcome.retryIn;
    }
    const reply = replyTo(request, outcome);
    if (await ledger.answer(id, reply)) await post.announce(reply);
    else await ledger.setAside("stale", "Its session has its reply already.", reply);
    onNews?.(entry.session_id, "error" in outcome ? `${reply.message_type}: ${outcome.error}` : reply.message_type);
    return undefined;
  }

  const receive: Receiver = async (delivery) => {
    const work = new AbortController();
    underWay.add(work);
    try {
      if (handingBack) return 0;
      if ("foreign" in delivery) return void (await post.accept(delivery.foreign));
      // The transport may deliver twice, as when a worker seems dead but is only busy.
      const lock = await post.lock(`message ${delivery.id}`);
      if (!lock) return 2 * RETRY_MS;
      lock.lost.addEventListener("abort", () => work.abort(lock.lost.reason));
      return await handle(delivery.id, work.signal).finally(lock.release);
    } catch (error) {
      // The database is away, which is not the message's fault.
      onTrouble?.(error);
      return RETRY_MS;
    } finally {
      underWay.delete(work);
    }
  };

  const stopDeliveries = await transport.work(receive, options);
  // A sender can die between the ledger and the transport, and a job can be lost in an outage.
  const sweep = (): Promise<void> =>
    ledger
      .unanswered()
      .then((open) => transport.enqueue(open.map(({ message_id }) => message_id)))
      .catch((error) => onTrouble?.(error));
  const sweeper = sweeps ? setInterval(sweep, SWEEP_MS) : undefined;
  if (sweeps) await sweep();

  return async (grace) => {
    clearInterval(sweeper);
    const stopped = stopDeliveries();
    const waited = new AbortController();
    await Promise.race([stopped, sleep(grace, undefined, { signal: waited.signal }).catch(() => {})]);
    waited.abort();
    handingBack = true;
    for (const work of underWay) work.abort(new Error("The worker is stopping."));
    await stopped;
  };
}

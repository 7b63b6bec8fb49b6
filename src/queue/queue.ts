import { InputError } from "../errors.ts";
import type { Channels } from "./channels.ts";
import { ENVELOPE_VERSION, type Message, Reply } from "./envelope.ts";
import type { SetAside } from "./ledger.ts";
import type { Post } from "./post.ts";

/** A reply is announced at once. This finds one whose announcement was missed. */
const LOOK_MS = 1000;

export interface Receipt {
  session_id: string;
  message_id: string;
  /** Why the message was not taken, if it wasn't. */
  set_aside: "stale" | "repeated" | null;
}

export interface Queue extends Channels {
  /** Stores a message and returns. One that is invalid, or of an unknown type or agent, is set aside and also throws. */
  send(message: Message): Promise<Receipt>;
  /** The reply to a session's latest request, whenever and by whichever process it was sent. It waits out an outage. */
  reply(session: string, options?: { signal?: AbortSignal | undefined }): Promise<Reply>;
  /** The messages that were not acted on, newest first. */
  setAside(limit?: number): Promise<SetAside[]>;
  close(): Promise<void>;
}

interface Waiter {
  session: string;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** The sender's side. */
export async function createQueue({ accept, ledger, transport, channels }: Post): Promise<Queue> {
  const waiters = new Set<Waiter>();
  let timer: NodeJS.Timeout | undefined;

  async function look(sessions: Iterable<string>): Promise<void> {
    for (const session of new Set(sessions)) {
      const own = [...waiters].filter((waiter) => waiter.session === session);
      const reply = own.length > 0 && (await ledger.latest(session))?.reply;
      if (!reply) continue;
      const parsed = Reply.safeParse(JSON.parse(reply));
      for (const waiter of own)
        if (parsed.success) waiter.resolve(parsed.data);
        else waiter.reject(new InputError(`The reply in the session "${session}" is from a newer Copydesk. Upgrade.`));
    }
  }
  async function lookForAll(): Promise<void> {
    const awaited = [...waiters].map(({ session }) => session);
    await ledger
      .unanswered()
      .then((entries) => new Set(entries.map(({ session_id }) => session_id)))
      .then((open) => look(awaited.filter((session) => !open.has(session))))
      .catch(() => {});
    timer = waiters.size > 0 ? setTimeout(lookForAll, LOOK_MS) : undefined;
  }
  await channels.subscribe("replies", ({ session_id }) => void look([session_id]).catch(() => {}));

  return {
    ...channels,
    async send(message) {
      const filled = {
        version: ENVELOPE_VERSION,
        sender_id: "user",
        message_id: crypto.randomUUID(),
        session_id: crypto.randomUUID(),
      };
      const whole = { ...filled, ...JSON.parse(JSON.stringify(message) ?? "null") };
      const taken = await accept(whole);
      const ids = { session_id: whole.session_id, message_id: whole.message_id };
      if (!("reason" in taken)) return { ...ids, set_aside: null };
      if (taken.reason === "stale" || taken.reason === "repeated") return { ...ids, set_aside: taken.reason };
      throw new InputError(taken.detail);
    },
    async reply(session, { signal } = {}) {
      const entry = await ledger.latest(session);
      if (!entry) throw new InputError(`No request was sent in the session ${JSON.stringify(session)}.`);
      signal?.throwIfAborted();
      let waiter: Waiter | undefined;
      const abort = (): void => waiter?.reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      try {
        return await new Promise<Reply>((resolve, reject) => {
          waiter = { session, resolve, reject };
          waiters.add(waiter);
          timer ??= setTimeout(lookForAll, LOOK_MS);
          // With no server, the process that sent it may be gone, and this one is to do the work.
          (entry.reply ? look([session]) : transport.enqueue([entry.message_id])).catch(() => {});
        });
      } finally {
        if (waiter) waiters.delete(waiter);
        signal?.removeEventListener("abort", abort);
      }
    },
    setAside: (limit = 100) => ledger.aside(limit),
    async close() {
      clearTimeout(timer);
      for (const waiter of waiters)
        waiter.reject(new Error("The queue was closed. Open it again to collect the reply."));
      await transport.close();
    },
  };
}

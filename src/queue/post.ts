import type { Database } from "../runs/database.ts";
import { admit } from "./admission.ts";
import type { Agents } from "./agent.ts";
import { type Channels, createChannels } from "./channels.ts";
import { type Envelope, isRequest, type Reply } from "./envelope.ts";
import { createLedger, type Ledger, type SetAside } from "./ledger.ts";
import type { Transport } from "./transport.ts";

/** What senders and workers share. */
export interface Post {
  agents: Agents;
  ledger: Ledger;
  transport: Transport;
  channels: Channels;
  lock: Database["lock"];
  /** The one way in for a message, whoever wrote it. */
  accept(message: unknown): Promise<Envelope | SetAside>;
  announce(reply: Reply): Promise<void>;
}

export function createPost(database: Database, transport: Transport, agents: Agents): Post {
  const ledger = createLedger(database);
  const channels = createChannels(transport);
  // Whoever misses this finds the reply in the ledger a moment later.
  const announce = ({ session_id, message_type }: Reply): Promise<void> =>
    channels.publish("replies", { session_id, message_type }).catch(() => {});
  async function accept(message: unknown): Promise<Envelope | SetAside> {
    const admitted = await admit(ledger, agents, message);
    if (!("reason" in admitted))
      await (isRequest(admitted) ? transport.enqueue([admitted.message_id]) : announce(admitted));
    return admitted;
  }
  return { agents, ledger, transport, channels, lock: database.lock, accept, announce };
}

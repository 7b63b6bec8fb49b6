import pLimit from "p-limit";
import { InputError } from "../errors.ts";
import type { RunEvent } from "../events.ts";
import type { Reply } from "./envelope.ts";
import type { Transport } from "./transport.ts";

const MOST_CHARACTERS = 100_000;

/** What Copydesk itself broadcasts. Any other name is the user's. */
export interface ChannelData {
  progress: { session_id: string; agent: string; event: RunEvent };
  replies: { session_id: string; message_type: Reply["message_type"] };
}

type DataOf<Channel extends string> = Channel extends keyof ChannelData ? ChannelData[Channel] : unknown;

export interface Channels {
  /** Sends JSON to everyone who is subscribed now, on any machine. */
  publish<Channel extends string>(channel: Channel, data: DataOf<Channel>): Promise<void>;
  /** Resolves, once it listens, to the function that ends the subscription. */
  subscribe<Channel extends string>(channel: Channel, listener: (data: DataOf<Channel>) => void): Promise<() => void>;
}

export function createChannels(transport: Pick<Transport, "publish" | "listen">): Channels {
  const subscriptions = new Set<{ channel: string; hear(json: string): void }>();
  const inOrder = pLimit(1);
  let listening: Promise<void> | undefined;

  function hear(text: string): void {
    const [channel, json] = JSON.parse(text);
    for (const subscription of subscriptions) {
      try {
        if (subscription.channel === channel) subscription.hear(json);
      } catch (error) {
        // One subscriber's fault must not reach the others, or the agent that published.
        process.emitWarning(error instanceof Error ? error : String(error));
      }
    }
  }
  return {
    async publish(channel, data) {
      const json = JSON.stringify(data) ?? "null";
      if (json.length > MOST_CHARACTERS)
        throw new InputError(`A broadcast can have up to ${MOST_CHARACTERS.toLocaleString("en")} characters.`);
      await inOrder(() => transport.publish(JSON.stringify([channel, json])));
    },
    async subscribe(channel, listener) {
      listening ??= transport.listen(hear).catch((error: unknown) => {
        listening = undefined;
        throw error;
      });
      await listening;
      const subscription = { channel, hear: (json: string): void => listener(JSON.parse(json)) };
      subscriptions.add(subscription);
      return () => void subscriptions.delete(subscription);
    },
  };
}

import type { BaseCheckpointSaver } from "@langchain/langgraph";
import { isRecord, withoutRepeats, withRepeats } from "./repeats.ts";

/** SQLite's checkpointer serialises a whole checkpoint, and PostgreSQL's each channel's value apart. */
function inEachChannel(value: unknown, change: (channel: unknown) => unknown): unknown {
  if (!isRecord(value) || !isRecord(value.channel_values)) return change(value);
  const channels = Object.entries(value.channel_values).map(([name, channel]) => [name, change(channel)]);
  return { ...value, channel_values: Object.fromEntries(channels) };
}

/** Leaves out of each checkpoint what the items of its lists repeat, which is three quarters of a long text's state. */
export function withShortCheckpoints<Saver extends BaseCheckpointSaver>(saver: Saver): Saver {
  const { serde } = saver;
  saver.serde = {
    dumpsTyped: (value) => serde.dumpsTyped(inEachChannel(value, withoutRepeats)),
    loadsTyped: async (type, data) => inEachChannel(await serde.loadsTyped(type, data), withRepeats),
  };
  return saver;
}

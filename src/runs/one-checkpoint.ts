import type { BaseCheckpointSaver } from "@langchain/langgraph";

/** LangGraph numbers its input -1, and the step that copies that into the state 0. */
const FIRST_NODE = 1;

/** A checkpointer that stores only the state after a graph's first node. Each checkpoint is a copy of the whole state. */
export function onlyAfterFirstNode(saver: BaseCheckpointSaver): BaseCheckpointSaver {
  const sparing: Pick<BaseCheckpointSaver, "put" | "putWrites"> = {
    // No earlier checkpoint holds any channel, so all count as new.
    put: async (config, checkpoint, metadata) =>
      metadata.step === FIRST_NODE ? saver.put(config, checkpoint, metadata, checkpoint.channel_versions) : config,
    putWrites: async () => {},
  };
  return Object.assign(Object.create(saver), sparing);
}

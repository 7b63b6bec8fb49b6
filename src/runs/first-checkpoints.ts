import type { BaseCheckpointSaver } from "@langchain/langgraph";

/** LangGraph numbers its input -1, and the step that copies that into the state 0. */
const FIRST_NODE = 1;

/** A checkpointer that stores nothing after a graph's first node. Each checkpoint would be another copy of the whole state. */
export function upToFirstNode(saver: BaseCheckpointSaver): BaseCheckpointSaver {
  const sparing: Pick<BaseCheckpointSaver, "put" | "putWrites"> = {
    put: async (config, checkpoint, metadata, versions) =>
      metadata.step <= FIRST_NODE ? saver.put(config, checkpoint, metadata, versions) : config,
    putWrites: async () => {},
  };
  return Object.assign(Object.create(saver), sparing);
}

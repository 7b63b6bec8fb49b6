import type { BaseCheckpointSaver } from "@langchain/langgraph";

const UNDEFINED = '{"lc":2,"type":"undefined"}';

function withUndefined(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if ("lc" in value) return undefined;
  for (const [key, inner] of Object.entries(value))
    if (typeof inner === "object") Reflect.set(value, key, withUndefined(inner));
  return value;
}

/** LangGraph's loader awaits each value of a state in turn, which is slow for a long text. Plain JSON needs none of that. */
export function withQuickLoading<Saver extends BaseCheckpointSaver>(saver: Saver): Saver {
  const { serde } = saver;
  saver.serde = {
    dumpsTyped: (value) => serde.dumpsTyped(value),
    async loadsTyped(type, data) {
      const json = typeof data === "string" ? data : new TextDecoder().decode(data);
      const isPlain = type === "json" && json.split('"lc":').length === json.split(UNDEFINED).length;
      return isPlain ? withUndefined(JSON.parse(json)) : serde.loadsTyped(type, data);
    },
  };
  return saver;
}

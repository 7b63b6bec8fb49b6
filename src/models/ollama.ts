import { ChatOllama } from "@langchain/ollama";
import { fetchConfigured } from "../network.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { remoteModel, turnsOf } from "./langchain.ts";

export function ollamaModel(name: string, settings: Settings): ChatModel {
  const model = name || "llama3.1";
  const window = settings.window ?? 16_384;
  return remoteModel(
    {
      model: `ollama:${model}`,
      server: settings.ollama,
      key: undefined,
      badKey: "Check OLLAMA_BASE_URL",
      notFound: `Run \`ollama pull ${model}\``,
      unreachable: "Start it with `ollama serve`, or set OLLAMA_BASE_URL",
    },
    window,
    settings,
    ({ messages, schema, maxTokens, effort }, config, { noEffort, format }) =>
      new ChatOllama({
        model,
        baseUrl: settings.ollama,
        format: format ? "json" : schema,
        // Without it, the server cuts long prompts and says nothing.
        numCtx: window,
        numPredict: maxTokens,
        // Thinking is slow on most machines, so it is off unless asked for. A model that thinks all the same has room.
        think: !noEffort && effort !== undefined && effort !== "none",
        // The client looks at the signal only when a chunk arrives, and one may never come.
        fetch: (url, init) => fetchConfigured(url, { ...init, signal: config.signal }),
      }).invoke(turnsOf(messages), config),
  );
}

import { ChatOllama } from "@langchain/ollama";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { remoteModel, turnsOf } from "./langchain.ts";

export function ollamaModel(name: string, settings: Settings): ChatModel {
  const model = name || "llama3.1";
  const window = settings.window ?? 16_384;
  return remoteModel(
    {
      model: `ollama:${model}`,
      key: undefined,
      badKey: "Check OLLAMA_BASE_URL",
      notFound: `Run \`ollama pull ${model}\``,
      unreachable: "Start it with `ollama serve`, or set OLLAMA_BASE_URL",
    },
    { window, thinkingTokens: 0 },
    settings,
    ({ messages, schema, maxTokens }, config) =>
      new ChatOllama({
        model,
        baseUrl: settings.ollama,
        format: schema,
        // Without it, the server cuts long prompts and says nothing.
        numCtx: window,
        numPredict: maxTokens,
        think: false,
        // The client looks at the signal only when a chunk arrives, and one may never come.
        fetch: (url, init) => fetch(url, { ...init, signal: config.signal }),
      }).invoke(turnsOf(messages), config),
  );
}

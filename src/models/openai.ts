import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { effortFor } from "./chat.ts";
import { remoteModel, turnsOf } from "./langchain.ts";
import { clientFields, RawResponses, responseFormat } from "./openai-clients.ts";

export function openaiModel(name: string, settings: Settings): ChatModel {
  const { key, url = "https://api.openai.com/v1" } = settings.openai;
  if (!key) throw new InputError("openai: needs a key. Set OPENAI_API_KEY, or choose --model local: or none.");
  const model = name || "gpt-6-luna";
  const endpoint = {
    ...{ model: `openai:${model}`, server: url, key },
    badKey: "Check OPENAI_API_KEY",
    notFound: "Check its name",
    unreachable: "Check the network, and OPENAI_BASE_URL if you set it",
  };
  return remoteModel(endpoint, 128_000, settings, (request, config, quirks) => {
    const { role, messages, maxTokens, shared } = request;
    // The client sends `reasoning` only to models whose names it knows.
    const modelKwargs = {
      store: false,
      prompt_cache_key: hashOf(role, messages.at(-1)?.content.slice(0, shared ?? 0)).slice(0, 32),
      ...(!quirks.noEffort && { reasoning: { effort: effortFor(request) } }),
    };
    return new RawResponses({ ...clientFields(model, key, url), maxTokens, modelKwargs, zdrEnabled: true }).invoke(
      turnsOf(messages),
      {
        ...config,
        ...responseFormat(request, quirks),
      },
    );
  });
}

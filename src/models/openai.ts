import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { parseAddress } from "../network.ts";
import type { Settings } from "../settings.ts";
import { withCacheMarker } from "./caching.ts";
import type { ChatModel } from "./chat.ts";
import { effortFor } from "./chat.ts";
import { type Provider, remoteModel } from "./langchain.ts";
import { clientFields, RawResponses, responseFormat } from "./openai-clients.ts";
import { turnsWithPictures } from "./pictures.ts";

const DEFAULT_MODEL = { name: "gpt-6-luna", window: 1_050_000 };
/** For a model that the client knows nothing of. */
const USUAL_WINDOW = 128_000;
const EXPLICIT = { mode: "explicit" };

export function openaiModel(name: string, settings: Settings): ChatModel {
  const { key, url = "https://api.openai.com/v1" } = settings.openai;
  if (!key) throw new InputError("openai: needs a key. Set OPENAI_API_KEY, or choose --model local: or none.");
  const model = name || DEFAULT_MODEL.name;
  const address = parseAddress(url);
  const fields = clientFields(model, key, address);
  const { profile } = new RawResponses(fields);
  const knownWindow = model === DEFAULT_MODEL.name ? DEFAULT_MODEL.window : profile.maxInputTokens;
  const provider: Provider = {
    model: `openai:${model}`,
    server: address.url,
    window: knownWindow || USUAL_WINDOW,
    labels: { provider: "openai", modelName: model },
    schemas: "shown",
    effortFor,
    takesPictures: () => profile.imageInputs !== false,
    badKey: "Check OPENAI_API_KEY",
    notFound: "Check its name",
    unreachable: "Check the network, and OPENAI_BASE_URL if you set it",
  };
  return remoteModel(provider, settings, (request, config, quirks) => {
    const { role, maxTokens, shared, effort } = request;
    const client = new RawResponses({ ...fields, maxTokens, zdrEnabled: true });
    client.fields = {
      store: false,
      prompt_cache_key: hashOf(shared || role).slice(0, 32),
      // The client sends `reasoning` only to models whose names it knows.
      ...(effort && { reasoning: { effort } }),
      // Left to itself, OpenAI charges for caching all of each prompt, which no later call matches.
      ...(!quirks.noBreakpoints && { prompt_cache_options: EXPLICIT }),
      ...(!quirks.noBreakpoints &&
        !request.pictures && { input: withCacheMarker(request, "input_text", { prompt_cache_breakpoint: EXPLICIT }) }),
    };
    return client.invoke(turnsWithPictures(request), { ...config, ...responseFormat(request, quirks) });
  });
}

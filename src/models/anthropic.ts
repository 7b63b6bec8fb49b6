import { ChatAnthropic } from "@langchain/anthropic";
import { InputError } from "../errors.ts";
import { fetchFrom, parseAddress } from "../network.ts";
import type { Settings } from "../settings.ts";
import { CACHE_CONTROL, withCacheMarker } from "./caching.ts";
import type { ChatModel } from "./chat.ts";
import { effortFor } from "./chat.ts";
import { type Provider, remoteModel } from "./langchain.ts";
import { NEVER_MS } from "./retry.ts";

const DEFAULT_MODEL = { name: "claude-sonnet-5-6", window: 1_000_000 };
/** For a model that the client knows nothing of. */
const USUAL_WINDOW = 200_000;

export function anthropicModel(name: string, settings: Settings): ChatModel {
  const { key, url = "https://api.anthropic.com" } = settings.anthropic;
  if (!key) throw new InputError("anthropic: needs a key. Set ANTHROPIC_API_KEY, or choose --model local: or none.");
  const model = name || DEFAULT_MODEL.name;
  const address = parseAddress(url);
  const fields = { model, apiKey: key, anthropicApiUrl: address.url };
  const knownWindow =
    model === DEFAULT_MODEL.name ? DEFAULT_MODEL.window : new ChatAnthropic(fields).profile.maxInputTokens;
  const provider: Provider = {
    model: `anthropic:${model}`,
    server: address.url,
    window: knownWindow || USUAL_WINDOW,
    labels: { provider: "anthropic", modelName: model },
    schemas: "shown",
    effortFor,
    takesPictures: () => true,
    quirks: { noBounds: true },
    badKey: "Check ANTHROPIC_API_KEY",
    notFound: "Check its name",
    unreachable: "Check the network, and ANTHROPIC_BASE_URL if you set it",
  };
  return remoteModel(provider, settings, (request, config, { format }) => {
    const { effort, schema } = request;
    return new ChatAnthropic({
      ...fields,
      maxTokens: request.maxTokens,
      maxRetries: 0,
      disableStreaming: true,
      // With no timeout of its own, the client refuses to wait for a long reply.
      clientOptions: { timeout: NEVER_MS, fetch: (input, init) => fetchFrom(address, input, init) },
      outputConfig: {
        ...(schema && !format && { format: { type: "json_schema", schema } }),
        ...(effort && { effort: effort === "none" || effort === "minimal" ? "low" : effort }),
      },
    }).invoke(withCacheMarker(request, "text", CACHE_CONTROL), config);
  });
}

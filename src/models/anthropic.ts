import { ChatAnthropic } from "@langchain/anthropic";
import type { BaseMessageLike } from "@langchain/core/messages";
import { InputError } from "../errors.ts";
import { fetchConfigured } from "../network.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel, ChatRequest } from "./chat.ts";
import { effortFor } from "./chat.ts";
import { remoteModel } from "./langchain.ts";
import { NEVER_MS } from "./retry.ts";

const BOUNDS = ["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"];

/** Anthropic refuses a schema with bounds. The prompt still states them, and `ask` still checks them. */
const withoutBounds = (schema: object): Record<string, unknown> =>
  JSON.parse(
    JSON.stringify(schema, (key, value) => (BOUNDS.includes(key) && typeof value === "number" ? undefined : value)),
  );

const CACHED = { cache_control: { type: "ephemeral" } };

/** Anthropic caches only up to a mark. One goes after the instructions, and one after the sources. */
function withCacheMarks({ messages, shared = 0 }: ChatRequest): BaseMessageLike[] {
  return messages.map(({ role, content }, at) => {
    if (role === "system") return { role, content: [{ type: "text", text: content, ...CACHED }] };
    if (shared === 0 || at < messages.length - 1) return { role, content };
    const [sources, rest] = [content.slice(0, shared), content.slice(shared)];
    return {
      role,
      content: [
        { type: "text", text: sources, ...CACHED },
        { type: "text", text: rest },
      ],
    };
  });
}

export function anthropicModel(name: string, settings: Settings): ChatModel {
  const { key, url = "https://api.anthropic.com" } = settings.anthropic;
  if (!key) throw new InputError("anthropic: needs a key. Set ANTHROPIC_API_KEY, or choose --model local: or none.");
  const model = name || "claude-sonnet-5-6";
  const endpoint = {
    ...{ model: `anthropic:${model}`, server: url, key },
    badKey: "Check ANTHROPIC_API_KEY",
    notFound: "Check its name",
    unreachable: "Check the network, and ANTHROPIC_BASE_URL if you set it",
  };
  return remoteModel(endpoint, 200_000, settings, (request, config, { noEffort, format }) => {
    const effort = effortFor(request);
    return new ChatAnthropic({
      model,
      apiKey: key,
      anthropicApiUrl: url,
      maxTokens: request.maxTokens,
      maxRetries: 0,
      disableStreaming: true,
      // With no timeout of its own, the client refuses to wait for a long reply.
      clientOptions: { timeout: NEVER_MS, fetch: fetchConfigured },
      outputConfig: {
        ...(!format && { format: { type: "json_schema", schema: withoutBounds(request.schema) } }),
        ...(!noEffort && { effort: effort === "none" || effort === "minimal" ? "low" : effort }),
      },
    }).invoke(withCacheMarks(request), config);
  });
}

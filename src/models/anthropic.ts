import { ChatAnthropic } from "@langchain/anthropic";
import { InputError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { remoteModel, turnsOf } from "./langchain.ts";

const BOUNDS = ["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"];

/** Anthropic refuses a schema with bounds. The prompt still states them, and `ask` still checks them. */
const withoutBounds = (schema: object): Record<string, unknown> =>
  JSON.parse(
    JSON.stringify(schema, (key, value) => (BOUNDS.includes(key) && typeof value === "number" ? undefined : value)),
  );

export function anthropicModel(name: string, settings: Settings): ChatModel {
  const { key, url } = settings.anthropic;
  if (!key) throw new InputError("anthropic: needs a key. Set ANTHROPIC_API_KEY, or choose --model local: or none.");
  const model = name || "claude-sonnet-4-6";
  return remoteModel(
    {
      model: `anthropic:${model}`,
      key,
      badKey: "Check ANTHROPIC_API_KEY",
      notFound: "Check its name",
      unreachable: "Check the network, and ANTHROPIC_BASE_URL if you set it",
    },
    { window: 200_000, thinkingTokens: 2000 },
    settings,
    ({ messages, schema, maxTokens }, config) =>
      new ChatAnthropic({
        model,
        apiKey: key,
        anthropicApiUrl: url,
        maxTokens,
        maxRetries: 0,
        disableStreaming: true,
        // With no timeout of its own, the client refuses to wait for a long reply.
        clientOptions: { timeout: 2 * settings.patience.timeoutMs },
        outputConfig: { format: { type: "json_schema", schema: withoutBounds(schema) } },
      }).invoke(turnsOf(messages), config),
  );
}

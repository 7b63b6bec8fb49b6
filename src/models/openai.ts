import type { BaseChatOpenAIFields } from "@langchain/openai";
import { z } from "zod";
import { InputError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { RawCompletions, RawResponses } from "./openai-clients.ts";
import { type Endpoint, withRetries } from "./retry.ts";

/** Neither API raises on a reply that was cut short; each says so in its own field. */
const CutShort = z.union([
  z.object({ status: z.literal("incomplete") }),
  z.object({ finish_reason: z.enum(["length", "content_filter"]) }),
]);

function chatModel(
  endpoint: Endpoint,
  Client: typeof RawCompletions | typeof RawResponses,
  fields: BaseChatOpenAIFields,
  limits: Pick<ChatModel, "window" | "thinkingTokens">,
  { patience }: Settings,
): ChatModel {
  return {
    name: endpoint.model,
    ...limits,
    async complete({ role, messages, schema, maxTokens, signal }) {
      // Without disableStreaming, Studio's `messages` stream would take another path through the client than the CLI.
      const client = new Client({ ...fields, maxTokens, maxRetries: 0, disableStreaming: true });
      const format = { type: "json_schema" as const, json_schema: { name: role, strict: true, schema } };
      const turns = messages.map((message) => ({ ...message }));
      const reply = await withRetries(
        (attempt) => client.invoke(turns, { runName: `${role} model`, response_format: format, signal: attempt }),
        endpoint,
        patience,
        signal,
      );
      return {
        text: reply.text,
        truncated: CutShort.safeParse(reply.response_metadata).success,
        inputTokens: reply.usage_metadata?.input_tokens ?? 0,
        outputTokens: reply.usage_metadata?.output_tokens ?? 0,
      };
    },
  };
}

export function openaiModel(name: string, settings: Settings): ChatModel {
  const { key, url } = settings.openai;
  if (!key) throw new InputError("openai: needs a key. Set OPENAI_API_KEY, or choose --model local: or none.");
  const model = name || "gpt-5.4-mini";
  return chatModel(
    { model: `openai:${model}`, key, keyVariable: "OPENAI_API_KEY", urlVariable: "OPENAI_BASE_URL" },
    RawResponses,
    { model, apiKey: key, configuration: { baseURL: url } },
    { window: settings.window ?? 128_000, thinkingTokens: 2000 },
    settings,
  );
}

export function compatibleModel(model: string, settings: Settings): ChatModel {
  const { key, url } = settings.compatible;
  if (!url || !/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new InputError("compatible: needs a server. Set COPYDESK_COMPATIBLE_URL, such as http://127.0.0.1:8080/v1.");
  }
  if (!model) throw new InputError("compatible: needs the model's name, as in compatible:llama3.1.");
  return chatModel(
    {
      model: `compatible:${model}`,
      key,
      keyVariable: "COPYDESK_COMPATIBLE_KEY",
      urlVariable: "COPYDESK_COMPATIBLE_URL",
    },
    RawCompletions,
    {
      model,
      // Left unset, these would come from the OpenAI variables, and go to another party's server.
      apiKey: key ?? "none",
      configuration: { baseURL: url, organization: null, project: null },
    },
    { window: settings.window ?? 32_000, thinkingTokens: 0 },
    settings,
  );
}

import type { BaseChatOpenAIFields } from "@langchain/openai";
import { InputError } from "../errors.ts";
import { isWebAddress, type Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { type Invoke, remoteModel, turnsOf } from "./langchain.ts";
import { RawCompletions, RawResponses } from "./openai-clients.ts";

const invoking =
  (Client: typeof RawCompletions | typeof RawResponses, fields: BaseChatOpenAIFields): Invoke =>
  ({ role, messages, schema, maxTokens }, config) =>
    // Without disableStreaming, Studio's `messages` stream would take another path through the client than the CLI.
    new Client({ ...fields, maxTokens, maxRetries: 0, disableStreaming: true }).invoke(turnsOf(messages), {
      ...config,
      response_format: { type: "json_schema", json_schema: { name: role, strict: true, schema } },
    });

export function openaiModel(name: string, settings: Settings): ChatModel {
  const { key, url } = settings.openai;
  if (!key) throw new InputError("openai: needs a key. Set OPENAI_API_KEY, or choose --model local: or none.");
  const model = name || "gpt-5.4-mini";
  return remoteModel(
    {
      model: `openai:${model}`,
      key,
      badKey: "Check OPENAI_API_KEY",
      notFound: "Check its name",
      unreachable: "Check the network, and OPENAI_BASE_URL if you set it",
    },
    { window: 128_000, thinkingTokens: 2000 },
    settings,
    invoking(RawResponses, { model, apiKey: key, configuration: { baseURL: url } }),
  );
}

export function compatibleModel(model: string, settings: Settings): ChatModel {
  const { key, url } = settings.compatible;
  if (!isWebAddress(url))
    throw new InputError("compatible: needs a server. Set COPYDESK_COMPATIBLE_URL, such as http://127.0.0.1:8080/v1.");
  if (!model) throw new InputError("compatible: needs the model's name, as in compatible:llama3.1.");
  return remoteModel(
    {
      model: `compatible:${model}`,
      key,
      badKey: "Check COPYDESK_COMPATIBLE_KEY",
      notFound: "Check its name and COPYDESK_COMPATIBLE_URL",
      unreachable: "Check COPYDESK_COMPATIBLE_URL, and that the server is running",
    },
    { window: 32_000, thinkingTokens: 0 },
    settings,
    // Left unset, these would come from the OpenAI variables, and go to another party's server.
    invoking(RawCompletions, {
      model,
      apiKey: key ?? "none",
      configuration: { baseURL: url, organization: null, project: null },
    }),
  );
}

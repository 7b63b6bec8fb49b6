import type { BaseChatOpenAIFields, ChatOpenAICallOptions, ClientOptions } from "@langchain/openai";
import { ChatOpenAICompletions, ChatOpenAIResponses, type OpenAIClient } from "@langchain/openai";
import { type Address, fetchFrom } from "../network.ts";
import type { ChatRequest } from "./chat.ts";
import { withPlainErrors } from "./provider-fetch.ts";
import type { Quirks } from "./quirks.ts";
import { NEVER_MS } from "./retry.ts";

/** Without disableStreaming, Studio's `messages` stream would take another path through the client than the CLI. */
export const clientFields = (
  model: string,
  apiKey: string,
  address: Address,
  more: ClientOptions = {},
): BaseChatOpenAIFields => ({
  model,
  apiKey,
  maxRetries: 0,
  disableStreaming: true,
  timeout: NEVER_MS,
  configuration: {
    baseURL: address.url,
    fetch: (input, init) => fetchFrom(address, input, init).then(withPlainErrors),
    ...more,
  },
});

export function responseFormat(
  { role, schema }: ChatRequest,
  { format }: Quirks,
): Pick<ChatOpenAICallOptions, "response_format"> {
  if (!schema || format === "text") return {};
  if (format) return { response_format: { type: format } };
  return { response_format: { type: "json_schema", json_schema: { name: role, strict: true, schema } } };
}

// Given a schema, the stock classes parse the reply and throw if it is not JSON or was cut off. That loses the text
// that `ask` needs for its repair, and the tokens that it cost. These send the same request and parse nothing.

type Options = OpenAIClient.RequestOptions;
type Chat = OpenAIClient.Chat.ChatCompletion;
type Chunks = AsyncIterable<OpenAIClient.Chat.ChatCompletionChunk>;
type Response = OpenAIClient.Responses.Response;
type Events = AsyncIterable<OpenAIClient.Responses.ResponseStreamEvent>;

/** A model may remark on its work in messages of their own, which the stock class would join to the answer. */
const withoutCommentary = (response: Response): Response => ({
  ...response,
  output: response.output.filter((item) => item.type !== "message" || item.phase !== "commentary"),
});

export class RawCompletions extends ChatOpenAICompletions {
  /** Sent as they are. The stock class would choose among them by the model's name. */
  fields: object = {};
  /** The stock class drops it. */
  refusal: string | undefined;

  override completionWithRetry(
    request: OpenAIClient.Chat.ChatCompletionCreateParamsStreaming,
    options?: Options,
  ): Promise<Chunks>;
  override completionWithRetry(
    request: OpenAIClient.Chat.ChatCompletionCreateParamsNonStreaming,
    options?: Options,
  ): Promise<Chat>;
  override async completionWithRetry(
    request: OpenAIClient.Chat.ChatCompletionCreateParams,
    options?: Options,
  ): Promise<Chat | Chunks> {
    const connected = this._getClientOptions(options);
    const completion = await this.client.chat.completions.create({ ...request, ...this.fields }, connected);
    if ("choices" in completion) this.refusal = completion.choices[0]?.message?.refusal ?? undefined;
    return completion;
  }
}

export class RawResponses extends ChatOpenAIResponses {
  /** Sent as they are. The stock class would drop a cache marker. */
  fields: object = {};

  override completionWithRetry(
    request: OpenAIClient.Responses.ResponseCreateParamsStreaming,
    options?: Options,
  ): Promise<Events>;
  override completionWithRetry(
    request: OpenAIClient.Responses.ResponseCreateParamsNonStreaming,
    options?: Options,
  ): Promise<Response>;
  override async completionWithRetry(
    request: OpenAIClient.Responses.ResponseCreateParams,
    options?: Options,
  ): Promise<Response | Events> {
    const connected = this._getClientOptions(options);
    const response = await this.client.responses.create({ ...request, ...this.fields }, connected);
    return "output" in response ? withoutCommentary(response) : response;
  }
}

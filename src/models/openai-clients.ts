import { ChatOpenAICompletions, ChatOpenAIResponses, type OpenAIClient } from "@langchain/openai";

// Given a schema, the stock classes parse the reply and throw if it is not JSON or was cut off. That loses the text
// that `ask` needs for its repair, and the tokens that it cost. These send the same request and parse nothing.

type Options = OpenAIClient.RequestOptions;
type Chat = OpenAIClient.Chat.ChatCompletion;
type Chunks = AsyncIterable<OpenAIClient.Chat.ChatCompletionChunk>;
type Response = OpenAIClient.Responses.Response;
type Events = AsyncIterable<OpenAIClient.Responses.ResponseStreamEvent>;

export class RawCompletions extends ChatOpenAICompletions {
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
    return this.client.chat.completions.create(request, connected);
  }
}

export class RawResponses extends ChatOpenAIResponses {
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
    return this.client.responses.create(request, connected);
  }
}

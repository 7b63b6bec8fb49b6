import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { AIMessage } from "@langchain/core/messages";
import { z } from "zod";
import { CallError, RequestTooLarge } from "../errors.ts";
import type { Completion, Message } from "../runs/store.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel, ChatRequest } from "./chat.ts";
import { roomToThink, tokensIn } from "./chat.ts";
import type { Quirks } from "./quirks.ts";
import { portable, quirksOf, remedyFor } from "./quirks.ts";
import { type Endpoint, withRetries } from "./retry.ts";

/** No provider raises on a reply that was cut short, declined or spoiled. Each says so in a field of its own. */
const CutShort = z.union([
  z.object({ status: z.literal("incomplete") }),
  z.object({ finish_reason: z.literal("length") }),
  z.object({ stop_reason: z.enum(["max_tokens", "model_context_window_exceeded"]) }),
  z.object({ done_reason: z.literal("length") }),
]);
const Declined = z.union([
  z.object({ refusal: z.string().min(1) }).transform(({ refusal }) => refusal),
  z
    .object({ stop_details: z.object({ explanation: z.string().min(1) }) })
    .transform(({ stop_details }) => stop_details.explanation),
  z.object({ stop_reason: z.literal("refusal") }).transform(() => "it gave no reason"),
  z
    .union([
      z.object({ finish_reason: z.literal("content_filter") }),
      z.object({ incomplete_details: z.object({ reason: z.literal("content_filter") }) }),
    ])
    .transform(() => "the provider's content filter stopped the reply"),
]);

export function completionOf(reply: AIMessage): Completion {
  const said = { ...reply.additional_kwargs, ...reply.response_metadata };
  const spoiled = z.object({ stop_reason: z.literal("schema_enforcement_failed") }).safeParse(said).success;
  return {
    text: reply.text,
    truncated: CutShort.safeParse(said).success,
    refusal: Declined.safeParse(said).data,
    spoiled: spoiled ? "the provider could not hold it to the schema" : undefined,
    inputTokens: reply.usage_metadata?.input_tokens ?? 0,
    cachedTokens: reply.usage_metadata?.input_token_details?.cache_read || undefined,
    outputTokens: reply.usage_metadata?.output_tokens ?? 0,
  };
}

/** LangChain's message type wants an index signature, which a spread gives. */
export const turnsOf = (messages: readonly Message[]) => messages.map((message) => ({ ...message }));

/** One attempt at a request. `config` names its span, and carries its deadline. */
export type Invoke = (
  request: ChatRequest,
  config: { runName: string; signal: AbortSignal },
  quirks: Quirks,
) => Promise<AIMessage>;

/** The request with no more room to think than the server, or the account, allows. */
function within(
  request: ChatRequest,
  { noRoomToThink, requestLimit = Infinity }: Quirks,
  promptTokens: number,
): ChatRequest {
  const { maxTokens, thinkingTokens: wanted = 0 } = request;
  const thinkingTokens = noRoomToThink
    ? 0
    : Math.max(0, Math.min(wanted, requestLimit - promptTokens - (maxTokens - wanted)));
  return {
    ...request,
    schema: portable(request.schema),
    maxTokens: maxTokens - wanted + thinkingTokens,
    thinkingTokens,
  };
}

/**
 * Puts a provider's LangChain client behind the one retry layer. A request that is refused for a setting goes again without
 * it. COPYDESK_WINDOW overrides the provider's window.
 */
export function remoteModel(endpoint: Endpoint, usualWindow: number, settings: Settings, invoke: Invoke): ChatModel {
  const window = settings.window ?? usualWindow;
  const quirks = quirksOf(`${endpoint.server} ${endpoint.model}`);

  async function complete(asked: ChatRequest): Promise<Completion> {
    const promptTokens = tokensIn(asked.messages.map(({ content }) => content).join("\n"));
    const sent = { ...quirks };
    const request = within(asked, sent, promptTokens);
    const attempt = (signal: AbortSignal): Promise<AIMessage> =>
      invoke(request, { runName: `${request.role} model`, signal }, sent);
    try {
      return completionOf(
        await withRetries(attempt, endpoint, settings.patience, { signal: request.signal, promptTokens }),
      );
    } catch (error) {
      if (error instanceof RequestTooLarge) quirks.requestLimit = error.limit;
      // The reply's cap counts towards the limit, so less room to think may be all that it takes.
      const fitsNow =
        error instanceof RequestTooLarge &&
        promptTokens < error.limit &&
        within(asked, quirks, promptTokens).maxTokens < request.maxTokens;
      const remedy =
        error instanceof CallError &&
        error.refused &&
        remedyFor(error.message.slice(endpoint.model.length), sent, request);
      if (!fitsNow && !remedy) throw error;
      Object.assign(quirks, remedy);
      return complete(asked);
    }
  }
  return { name: endpoint.model, window, thinkingTokens: roomToThink(window), complete };
}

/** A user's own model. Not every one can be held to a schema, so it is only asked to keep to it. */
export function ownModel(name: string, model: BaseChatModel, settings: Settings): ChatModel {
  const advice = "Check how the model is set up";
  const endpoint = { model: name, server: name, key: undefined, badKey: advice, notFound: advice, unreachable: advice };
  return remoteModel(endpoint, 32_000, settings, ({ messages, schema }, config) => {
    const spelledOut = JSON.stringify(schema);
    const turns = turnsOf(messages).map((turn) =>
      turn.role === "system" && !turn.content.includes("of this schema:")
        ? { ...turn, content: `${turn.content}\n\nReply with one JSON object of this schema:\n${spelledOut}` }
        : turn,
    );
    return model.invoke(turns, { ...config, maxRetries: 0 });
  });
}

import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { AIMessage } from "@langchain/core/messages";
import { z } from "zod";
import type { Completion, Message } from "../runs/store.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel, ChatRequest } from "./chat.ts";
import { type Endpoint, withRetries } from "./retry.ts";

/** No provider raises on a reply that was cut short or refused midway. Each says so in a field of its own. */
const CutShort = z.union([
  z.object({ status: z.literal("incomplete") }),
  z.object({ finish_reason: z.enum(["length", "content_filter"]) }),
  z.object({ stop_reason: z.enum(["max_tokens", "refusal", "model_context_window_exceeded"]) }),
  z.object({ done_reason: z.literal("length") }),
]);

export const completionOf = (reply: AIMessage): Completion => ({
  text: reply.text,
  truncated: CutShort.safeParse(reply.response_metadata).success,
  inputTokens: reply.usage_metadata?.input_tokens ?? 0,
  outputTokens: reply.usage_metadata?.output_tokens ?? 0,
});

/** LangChain's message type wants an index signature, which a spread gives. */
export const turnsOf = (messages: readonly Message[]) => messages.map((message) => ({ ...message }));

/** One attempt at a request. `config` names its span, and carries its deadline. */
export type Invoke = (request: ChatRequest, config: { runName: string; signal: AbortSignal }) => Promise<AIMessage>;

/** Puts a provider's LangChain client behind the one retry layer. COPYDESK_WINDOW overrides the provider's window. */
export function remoteModel(
  endpoint: Endpoint,
  limits: Pick<ChatModel, "window" | "thinkingTokens">,
  settings: Settings,
  invoke: Invoke,
): ChatModel {
  return {
    name: endpoint.model,
    thinkingTokens: limits.thinkingTokens,
    window: settings.window ?? limits.window,
    async complete(request) {
      const attempt = (signal: AbortSignal): Promise<AIMessage> =>
        invoke(request, { runName: `${request.role} model`, signal });
      return completionOf(await withRetries(attempt, endpoint, settings.patience, request.signal));
    },
  };
}

/** A user's own model. Not every one can be held to a schema, so it is only asked to keep to it. */
export function ownModel(name: string, model: BaseChatModel, settings: Settings): ChatModel {
  const advice = "Check how the model is set up";
  const endpoint = { model: name, key: undefined, badKey: advice, notFound: advice, unreachable: advice };
  return remoteModel(endpoint, { window: 32_000, thinkingTokens: 0 }, settings, ({ messages, schema }, config) => {
    const spelledOut = JSON.stringify(schema);
    const turns = turnsOf(messages).map((turn) =>
      turn.role === "system" && !turn.content.includes(spelledOut)
        ? { ...turn, content: `${turn.content}\n\nReply with one JSON object of this schema:\n${spelledOut}` }
        : turn,
    );
    return model.invoke(turns, { ...config, maxRetries: 0 });
  });
}

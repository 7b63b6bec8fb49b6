import { AIMessage } from "@langchain/core/messages";
import { z } from "zod";
import { warnOfDelay } from "../delays.ts";
import { CallError, ModelError, RequestTooLarge } from "../errors.ts";
import type { Effort } from "../options.ts";
import type { Completion, Message } from "../runs/store.ts";
import { redact, secretsForeignTo } from "../secrets.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel, ChatRequest } from "./chat.ts";
import { roomToThink, tokensIn } from "./chat.ts";
import { untilAborted } from "./embedded/loading.ts";
import { type Endpoint, ProviderFailure } from "./failure.ts";
import { isAboutPictures, PicturesRefused } from "./pictures.ts";
import type { Quirks } from "./quirks.ts";
import { acceptedEffort, acceptedSchema, quirksOf, remedyFor } from "./quirks.ts";
import { withRetries } from "./retry.ts";
import { askForShape } from "./shape.ts";
import { inSpan, type SpanLabels } from "./span.ts";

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

/** A reply as it may be traced and stored: with no secret that the server echoed, and with all its thinking counted. */
function cleaned(reply: AIMessage, secrets: readonly string[]): AIMessage {
  const { id, content, additional_kwargs, response_metadata, usage_metadata: usage } = reply;
  const json = JSON.stringify({ id, content, additional_kwargs, response_metadata }, (_, value) =>
    typeof value === "string" ? redact(value, secrets) : value,
  );
  // Gemini counts thinking only in the total.
  const unlisted = usage?.input_tokens && usage.total_tokens - usage.input_tokens;
  return new AIMessage({
    ...JSON.parse(json),
    usage_metadata: usage && { ...usage, output_tokens: Math.max(usage.output_tokens || 0, unlisted || 0) },
  });
}

/** All that is known of a provider's model before its first call. */
export interface Provider extends Endpoint {
  /** In tokens. COPYDESK_WINDOW overrides it. */
  window: number;
  schemas?: ChatModel["schemas"];
  labels: SpanLabels;
  /** The effort to send, if the model takes it. */
  effortFor(request: ChatRequest): Effort | undefined;
  quirks?: Quirks | undefined;
  /** Whether it is thought to, until it refuses one. COPYDESK_PICTURES overrides it. */
  takesPictures(): boolean | Promise<boolean>;
}

/** One attempt at a request, which has the effort and the schema to send. `config` carries its deadline. */
export type Invoke = (
  request: ChatRequest,
  config: { runName: string; signal: AbortSignal },
  quirks: Quirks,
) => Promise<AIMessage>;

/** For a server that takes no schema. */
function withSchemaInWords({ role, schema, messages }: ChatRequest): Message[] {
  const shape = schema && askForShape(role, schema);
  if (!shape || messages.some(({ content }) => content.includes(shape))) return messages;
  return messages.map((message, at) =>
    at === 0 ? { ...message, content: `${message.content}\n\n${shape}` } : message,
  );
}

/** The request as the server takes it, with no more room to think than the server, or the account, allows. */
function within(request: ChatRequest, quirks: Quirks, promptTokens: number): ChatRequest {
  const { noRoomToThink, requestLimit = Infinity } = quirks;
  const { maxTokens, thinkingTokens: wanted = 0 } = request;
  const thinkingTokens = noRoomToThink
    ? 0
    : Math.max(0, Math.min(wanted, requestLimit - promptTokens - (maxTokens - wanted)));
  return {
    ...request,
    effort: acceptedEffort(request.effort, quirks),
    messages: quirks.format ? withSchemaInWords(request) : request.messages,
    schema: request.schema && acceptedSchema(request.schema, quirks),
    maxTokens: maxTokens - wanted + thinkingTokens,
    thinkingTokens,
  };
}

/**
 * Puts a provider's LangChain client behind the one retry layer, and lets no secret out of it. A request that is refused
 * for a setting goes again with the nearest that may pass.
 */
export function remoteModel(provider: Provider, settings: Settings, invoke: Invoke): ChatModel {
  const { patience, secrets, window = provider.window } = settings;
  const quirks = quirksOf(`${provider.server} ${provider.model}`, provider.quirks);

  async function complete(asked: ChatRequest): Promise<Completion> {
    const { role, signal, writer } = asked;
    const prompt = asked.messages.map(({ content }) => content).join("\n");
    const promptTokens = tokensIn(prompt);
    const sent = { ...quirks };
    const request = within({ ...asked, effort: provider.effortFor(asked) }, sent, promptTokens);

    async function send(deadline: AbortSignal): Promise<AIMessage> {
      try {
        // A user's own model may take no notice of the signal.
        const reply = await untilAborted(
          invoke(request, { runName: `${role} model`, signal: deadline }, sent),
          deadline,
        );
        return cleaned(reply, secretsForeignTo(prompt, secrets));
      } catch (error) {
        throw new ProviderFailure(error, secrets);
      }
    }
    const attempt = (deadline: AbortSignal): Promise<AIMessage> =>
      inSpan(provider.labels, request, () => send(deadline));

    /** Learns from a refusal. Gives the change that may get the request through, if there is one. */
    function learnFrom(error: CallError | RequestTooLarge): string | undefined {
      if (error instanceof RequestTooLarge) {
        quirks.requestLimit = error.limit;
        // The reply's cap counts towards the limit, so less room to think may be all that it takes.
        const fitsNow = promptTokens < error.limit && within(asked, quirks, promptTokens).maxTokens < request.maxTokens;
        return fitsNow ? "with less room to think" : undefined;
      }
      const remedy = error.refused ? remedyFor(error.message.slice(provider.model.length), sent, request) : undefined;
      Object.assign(quirks, remedy?.quirks);
      return remedy?.change;
    }

    try {
      return completionOf(await withRetries(attempt, provider, patience, { role, signal, writer, promptTokens }));
    } catch (error) {
      if (
        asked.pictures &&
        error instanceof ModelError &&
        isAboutPictures(error.message.slice(provider.model.length))
      ) {
        quirks.noPictures = true;
        throw new PicturesRefused(error.message);
      }
      const change = (error instanceof CallError || error instanceof RequestTooLarge) && learnFrom(error);
      if (!change) throw error;
      warnOfDelay(asked, "model_retry", `${provider.model} refused the ${role}'s call. It is sent again ${change}.`);
      return complete(asked);
    }
  }
  return {
    name: provider.model,
    window,
    thinkingTokens: roomToThink(window),
    schemas: provider.schemas,
    takesPictures: async () => !quirks.noPictures && (settings.pictures ?? provider.takesPictures()),
    complete,
  };
}

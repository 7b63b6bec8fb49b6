import { AsyncLocalStorage } from "node:async_hooks";
import { BaseChatModel, type LangSmithParams } from "@langchain/core/language_models/chat_models";
import type { AIMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { AsyncLocalStorageProviderSingleton as context } from "@langchain/core/singletons";
import type { Message } from "../runs/store.ts";
import type { ChatRequest } from "./chat.ts";

/** All that a trace is told about a model. LangSmith finds a call's price by the provider and the model's name. */
export interface SpanLabels {
  provider: string;
  modelName: string;
  tags?: string[] | undefined;
  metadata?: Record<string, unknown> | undefined;
}

/** LangChain's message type wants an index signature, which a spread gives. */
const turnsOf = (messages: readonly Message[]) => messages.map((message) => ({ ...message }));

/** With no parent and an empty config, LangChain neither traces the work nor calls the callbacks of the graph around it. */
function untraced<T>(work: () => T): T {
  // LangGraph does this when it loads, but `doctor` has no graph.
  context.initializeGlobalInstance(new AsyncLocalStorage());
  return context.getInstance().run(undefined, () => context.runWithConfig({}, work));
}

class Span extends BaseChatModel {
  constructor(
    private readonly labels: SpanLabels,
    private readonly request: ChatRequest,
    private readonly work: () => Promise<AIMessage>,
  ) {
    super({ tags: labels.tags ?? [], metadata: labels.metadata ?? {} });
  }

  _llmType(): string {
    return "copydesk";
  }

  override getLsParams(): LangSmithParams {
    return {
      ls_model_type: "chat",
      ls_provider: this.labels.provider,
      ls_model_name: this.labels.modelName,
      ls_max_tokens: this.request.maxTokens,
    };
  }

  override invocationParams(): object {
    const { maxTokens, effort, schema } = this.request;
    return { model: this.labels.modelName, max_tokens: maxTokens, effort, response_format: schema };
  }

  async _generate(): Promise<ChatResult> {
    const message = await untraced(this.work);
    return { generations: [{ text: message.text, message }] };
  }
}

/**
 * Records one call in the trace: its request, and what `work` returns or throws. A provider's client is never traced
 * itself, since LangChain would upload its address, its headers and its raw errors.
 */
export const inSpan = (labels: SpanLabels, request: ChatRequest, work: () => Promise<AIMessage>): Promise<AIMessage> =>
  new Span(labels, request, work).invoke(turnsOf(request.messages), { runName: `${request.role} model` });

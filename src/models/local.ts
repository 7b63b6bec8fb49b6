import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import type { ChatModel, ChatRequest } from "./chat.ts";
import type { EmbeddedWriter } from "./embedded/writer.ts";
import { completionOf, turnsOf } from "./langchain.ts";

/** One call to the embedded writer as a LangChain model, so that a trace shows it like any other. */
class EmbeddedCall extends BaseChatModel {
  constructor(
    private readonly writer: EmbeddedWriter,
    private readonly request: ChatRequest,
  ) {
    super({});
  }

  _llmType(): string {
    return "embedded";
  }

  async _generate(): Promise<ChatResult> {
    const { text, truncated, inputTokens, outputTokens } = await this.writer.generate(this.request);
    const message = new AIMessage({
      content: text,
      response_metadata: { finish_reason: truncated ? "length" : "stop" },
      usage_metadata: {
        input_tokens: inputTokens,
        output_tokens: outputTokens,
        total_tokens: inputTokens + outputTokens,
      },
    });
    return { generations: [{ text, message }] };
  }
}

export function localModel(writer: EmbeddedWriter): ChatModel {
  return {
    name: `local:${writer.name}`,
    window: writer.window,
    thinkingTokens: 0,
    async complete(request) {
      const call = new EmbeddedCall(writer, request);
      return completionOf(await call.invoke(turnsOf(request.messages), { runName: `${request.role} model` }));
    },
  };
}

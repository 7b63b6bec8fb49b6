import { AIMessage } from "@langchain/core/messages";
import type { ChatModel, ChatRequest } from "./chat.ts";
import type { EmbeddedWriter } from "./embedded/writer.ts";
import { completionOf } from "./langchain.ts";
import { inSpan } from "./span.ts";

async function generate(writer: EmbeddedWriter, request: ChatRequest): Promise<AIMessage> {
  const { text, truncated, inputTokens, outputTokens } = await writer.generate(request);
  return new AIMessage({
    content: text,
    response_metadata: { finish_reason: truncated ? "length" : "stop" },
    usage_metadata: {
      input_tokens: inputTokens,
      output_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    },
  });
}

export function localModel(writer: EmbeddedWriter): ChatModel {
  const labels = { provider: "local", modelName: writer.name };
  return {
    name: `local:${writer.name}`,
    window: writer.window,
    thinkingTokens: 0,
    schemas: "grammar",
    complete: async (request) => completionOf(await inSpan(labels, request, () => generate(writer, request))),
  };
}

import { z } from "zod";
import { parseReply } from "../../src/models/reply.ts";
import type { Role } from "../../src/models/role.ts";
import type { Usage } from "../../src/result.ts";
import { createServices } from "../../src/services.ts";

const REPLY_TOKENS = 8000;

/** One call, outside any run. */
export async function call<Reply>(
  model: string,
  { name, instructions, output }: Role<Reply>,
  input: string,
): Promise<{ reply: Reply; usage: Usage }> {
  const chat = await createServices().models.chat(model, { offline: false });
  const { $schema: _, ...schema } = z.toJSONSchema(output);
  const completion = await chat.complete({
    role: name,
    messages: [
      { role: "system", content: instructions },
      { role: "user", content: input },
    ],
    schema,
    maxTokens: REPLY_TOKENS + chat.thinkingTokens,
    thinkingTokens: chat.thinkingTokens,
  });
  const parsed = parseReply(completion, output);
  if ("fault" in parsed) throw new Error(`The ${name}'s reply could not be used: ${parsed.fault}`);
  const { inputTokens, outputTokens, cachedTokens = 0 } = completion;
  return {
    reply: parsed.reply,
    usage: { calls: 1, input_tokens: inputTokens, output_tokens: outputTokens, cached_tokens: cachedTokens },
  };
}

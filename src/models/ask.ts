import { z } from "zod";
import { type Runtime, warn } from "../events.ts";
import { hashOf } from "../hash.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import type { Completion, Message, RunStore } from "../runs/store.ts";
import { type ChatModel, tokensIn } from "./chat.ts";
import { createMeter } from "./meter.ts";
import { parseReply } from "./reply.ts";
import type { Role } from "./role.ts";

export interface AskOptions<Reply> {
  run: Run;
  runtime: Runtime;
  /** The longest reply that the caller expects. */
  maxTokens?: number;
  /** What is wrong with a reply that fits the schema, if anything. It is repaired like any other fault. */
  faultIn?: (reply: Reply) => string | undefined;
  /** The call may spend the tokens that are held back for the check. */
  forTheCheck?: boolean;
}

/** Without a reply the caller takes its plain way, and the warnings say why. */
export interface Answer<Reply> {
  reply: Reply | undefined;
  warnings: Warning[];
}

/**
 * The one way to a model. A finished call is never paid for twice in a run. An invalid reply is repaired once.
 * A spent budget is a returned value, so that the publisher still runs; an outage, a bad key or an abort throws.
 */
export type Ask = <Reply>(
  role: Role<Reply>,
  input: string | object,
  options: AskOptions<Reply>,
) => Promise<Answer<Reply>>;

function messagesFor<Reply>(role: Role<Reply>, input: string | object, schema: object): Message[] {
  // Examples show the format. Without them, spell it out: not every server passes the schema on to its model.
  const format = role.examples ? "" : `\n\nReply with one JSON object of this schema:\n${JSON.stringify(schema)}`;
  return [
    { role: "system", content: role.instructions + format },
    ...(role.examples ?? []).flatMap((example): Message[] => [
      { role: "user", content: example.input },
      { role: "assistant", content: JSON.stringify(example.reply) },
    ]),
    { role: "user", content: typeof input === "string" ? input : JSON.stringify(input) },
  ];
}

export function createAsk(store: RunStore, chatModel: (run: Run, runtime: Runtime) => Promise<ChatModel>): Ask {
  const meter = createMeter(store);

  return async (role, input, { run, runtime, maxTokens = 1000, faultIn, forTheCheck = false }) => {
    if (run.model === "none") return { reply: undefined, warnings: [] };
    const without = (code: string, why: string): Answer<never> => ({
      reply: undefined,
      warnings: [warn(runtime, code, `The ${role.name} worked without its model: ${why}.`)],
    });
    const model = await chatModel(run, runtime);
    const { $schema: _, ...schema } = z.toJSONSchema(role.output, {
      override: ({ jsonSchema }) => void delete jsonSchema.default,
    });
    let messages = messagesFor(role, input, schema);
    let fault = "";

    for (const attempt of [1, 2]) {
      const key = hashOf(role.name, model.name, messages, schema, attempt);
      const promptTokens = tokensIn(messages.map(({ content }) => content).join("\n"));
      const room = model.window - promptTokens;
      if (room < maxTokens / 2) return without("prompt_too_long", `its prompt doesn't fit the window of ${model.name}`);
      const replyTokens = Math.min(maxTokens * attempt + model.thinkingTokens, room);

      const complete = async (): Promise<Completion> => {
        const { signal } = runtime;
        signal?.throwIfAborted();
        const started = new Date();
        const completion = await model.complete({ role: role.name, messages, schema, maxTokens: replyTokens, signal });
        const timing = { startedAt: started.toISOString(), milliseconds: Date.now() - started.getTime() };
        // Some servers report no usage, and a budget must hold for them too.
        const usage = {
          inputTokens: completion.inputTokens || promptTokens,
          outputTokens: completion.outputTokens || tokensIn(completion.text),
        };
        const call = { key, role: role.name, model: model.name, messages, ...completion, ...usage, ...timing };
        await store.saveCall(run.id, call);
        return call;
      };
      const completion =
        (await store.call(run.id, key)) ??
        (await meter(run, { tokens: promptTokens + replyTokens, forTheCheck }, complete));
      if (!completion) return without("budget_spent", "the token budget is spent");

      const parsed = parseReply(completion, role.output);
      fault = "fault" in parsed ? parsed.fault : (faultIn?.(parsed.reply) ?? "");
      if ("reply" in parsed && !fault) return { reply: parsed.reply, warnings: [] };
      messages = [
        ...messages,
        { role: "assistant", content: completion.text.slice(0, 2000) || "(nothing)" },
        {
          role: "user",
          content: `That reply could not be used: ${fault}. Send the whole JSON object again, corrected.`,
        },
      ];
    }
    return without("invalid_reply", `the reply was still invalid after one repair (${fault})`);
  };
}

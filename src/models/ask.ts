import { z } from "zod";
import { type Runtime, warn } from "../events.ts";
import { hashOf } from "../hash.ts";
import type { Effort } from "../options.ts";
import type { Warning } from "../result.ts";
import { timeLeft } from "../runs/clock.ts";
import { modelFor, type Run } from "../runs/run.ts";
import type { Call, Completion, Message, RunStore } from "../runs/store.ts";
import { oneLine } from "../text/lines.ts";
import { type ChatModel, type ChatRequest, tokensIn } from "./chat.ts";
import { createMeter } from "./meter.ts";
import { parseReply } from "./reply.ts";
import { instructionsOf, type Role } from "./role.ts";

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

const tokensOf = (messages: readonly Message[]): number => tokensIn(messages.map(({ content }) => content).join("\n"));

/** How many times a model's usual room to think an effort gets. A reply that was cut off gets twice the room. */
const THINKING: Partial<Record<Effort, number>> = { high: 2, xhigh: 2, max: 2 };

/** The length of an input's JSON up to the end of its sources, which come first. */
function sharedIn(input: string | object): number {
  const [name, value] = (typeof input === "object" && Object.entries(input)[0]) || [];
  return name === "sources" ? JSON.stringify({ [name]: value }).length - 1 : 0;
}

type Reading<Reply> = { reply: Reply; fault: null } | { fault: string };

export function createAsk(
  store: RunStore,
  chatModel: (name: string, run: Run, runtime: Runtime) => Promise<ChatModel>,
): Ask {
  const meter = createMeter(store);

  /** Makes one call within the run's limits, and logs it. Resolves to the limit that stopped it, if one did. */
  async function pay(
    model: ChatModel,
    key: string,
    request: ChatRequest,
    { run, runtime, forTheCheck = false }: AskOptions<never>,
    faultOf: (completion: Completion) => string | null,
  ): Promise<Completion | "token budget" | "time"> {
    const { role, messages } = request;
    const promptTokens = tokensOf(messages);
    const { thinkingTokens: extra = 0 } = request;
    const replyTokens = request.maxTokens - extra;
    const paid = await meter(
      run,
      { tokens: promptTokens + replyTokens, extra, forTheCheck },
      async (thinkingTokens) => {
        runtime.signal?.throwIfAborted();
        const left = await timeLeft(store, run, forTheCheck);
        if (left <= 0) return "time";
        const deadline = left < Infinity ? AbortSignal.timeout(Math.ceil(left)) : undefined;
        const signal = AbortSignal.any([runtime.signal, deadline].filter((each) => each !== undefined));
        const started = new Date();
        const completion = await model
          .complete({
            ...request,
            maxTokens: replyTokens + thinkingTokens,
            thinkingTokens,
            signal,
            writer: runtime.writer,
          })
          .catch((error: unknown) => {
            if (runtime.signal?.aborted || !deadline?.aborted) throw error;
          });
        if (!completion) return "time";
        const call: Call = {
          ...{ key, role, model: model.name, messages, ...completion, fault: faultOf(completion) },
          // Some servers report no usage, and a budget must hold for them too.
          inputTokens: completion.inputTokens || promptTokens,
          outputTokens: completion.outputTokens || tokensIn(completion.text),
          startedAt: started.toISOString(),
          milliseconds: Date.now() - started.getTime(),
        };
        await store.saveCall(run.id, call);
        return call;
      },
    );
    return paid ?? "token budget";
  }

  return async <Reply>(
    role: Role<Reply>,
    input: string | object,
    options: AskOptions<Reply>,
  ): Promise<Answer<Reply>> => {
    const { run, runtime, maxTokens = 1000, faultIn } = options;
    if (run.model === "none") return { reply: undefined, warnings: [] };
    const without = (code: string, why: string): Answer<Reply> => ({
      reply: undefined,
      warnings: [warn(runtime, code, `The ${role.name} worked without its model: ${why}.`)],
    });
    function read(completion: Completion): Reading<Reply> {
      const parsed = parseReply(completion, role.output);
      const fault = "fault" in parsed ? parsed.fault : faultIn?.(parsed.reply);
      return "reply" in parsed && !fault ? { ...parsed, fault: null } : { fault: fault ?? "" };
    }
    const model = await chatModel(modelFor(run, role.name), run, runtime);
    // Strict decoding refuses a schema with defaults.
    const { $schema: _, ...schema } = z.toJSONSchema(role.output, {
      override: ({ jsonSchema }) => void delete jsonSchema.default,
    });
    const instructions = instructionsOf(role, run.instructions?.[role.name]);
    let messages = messagesFor({ ...role, instructions }, input, schema);

    for (let attempt = 1; ; attempt++) {
      const room = model.window - tokensOf(messages);
      if (room < maxTokens / 2) return without("prompt_too_long", `its prompt doesn't fit the window of ${model.name}`);
      const key = hashOf(role.name, model.name, messages, schema, attempt);
      const replyTokens = Math.min(maxTokens * attempt, room);
      const wanted = model.thinkingTokens * Math.max(attempt, THINKING[run.effort ?? "low"] ?? 1);
      // Even with the effort "none": not every model can stop thinking, and room that is not used costs nothing.
      const thinkingTokens = Math.min(wanted, room - replyTokens);
      const request = {
        ...{ role: role.name, messages, schema, effort: run.effort },
        ...{ maxTokens: replyTokens + thinkingTokens, thinkingTokens, shared: attempt === 1 ? sharedIn(input) : 0 },
      };
      const completion =
        (await store.call(run.id, key)) ?? (await pay(model, key, request, options, (each) => read(each).fault));
      if (typeof completion === "string") return without("budget_spent", `the run's ${completion} is spent`);

      // Asked again, it would only decline again.
      if (completion.refusal)
        return without("model_refused", `${model.name} declined (${oneLine(completion.refusal).slice(0, 300)})`);
      const reading = read(completion);
      if (reading.fault === null) return { reply: reading.reply, warnings: [] };
      if (attempt > 1)
        return without("invalid_reply", `the reply was still invalid after one repair (${reading.fault})`);
      messages = [
        ...messages,
        { role: "assistant", content: completion.text.slice(0, 2000) || "(nothing)" },
        {
          role: "user",
          content: `That reply could not be used: ${reading.fault}. Send the whole JSON object again, corrected.`,
        },
      ];
    }
  };
}

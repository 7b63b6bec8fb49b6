import { CallError, UnusableReply } from "../errors.ts";
import { type Runtime, warn } from "../events.ts";
import { hashOf } from "../hash.ts";
import type { Effort } from "../options.ts";
import type { Warning } from "../result.ts";
import { timeLeft } from "../runs/clock.ts";
import { modelFor, type Run } from "../runs/run.ts";
import type { Call, Completion, Message, RunStore } from "../runs/store.ts";
import { oneLine } from "../text/lines.ts";
import { createCacheWarmer } from "./caching.ts";
import { type ChatModel, type ChatRequest, tokensIn } from "./chat.ts";
import { createMeter } from "./meter.ts";
import { PicturesRefused, TOKENS_OF_A_PICTURE } from "./pictures.ts";
import { type Prefix, promptFor, repairOf } from "./prompt.ts";
import { parseReply } from "./reply.ts";
import { instructionsOf, type Role, repliesInText } from "./role.ts";
import { jsonSchemaFor } from "./shape.ts";

export interface AskOptions<Reply> {
  run: Run;
  runtime: Runtime;
  /** The sources that the role reads. */
  prefix?: Prefix | undefined;
  /** As data URLs, for a call with no shared prefix. A model that refuses them gives no reply. */
  pictures?: readonly string[] | undefined;
  /** The run stops, resumably, unless it gets a usable reply or has spent its budget. */
  required?: boolean;
  /** The longest reply that the caller expects. */
  maxTokens?: number;
  /** What is wrong with a reply that fits the schema, if anything. It is repaired like any other fault. */
  faultIn?: (reply: Reply) => string | undefined;
  /** The call may spend the tokens that are held back for the check. */
  forTheCheck?: boolean;
}

/** Where there is no reply, the warnings say why. */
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

const tokensOf = (messages: readonly Message[], pictures: readonly string[] = []): number =>
  tokensIn(messages.map(({ content }) => content).join("\n")) + pictures.length * TOKENS_OF_A_PICTURE;

/** How many times a model's usual room to think an effort gets. A reply that was cut off gets twice the room. */
const THINKING: Partial<Record<Effort, number>> = { high: 2, xhigh: 2, max: 2 };

type Reading<Reply> = { reply: Reply; fault: null } | { fault: string };

const ATTEMPTS = 2;

/** Why there is no reply. */
interface Failure {
  code: "prompt_too_long" | "budget_spent" | "model_refused" | "invalid_reply" | "pictures_refused";
  why: string;
  /** It comes from the call log, and so is no news. */
  wasLogged?: boolean;
}

function asFailure(error: unknown): Failure {
  if (error instanceof PicturesRefused) return { code: "pictures_refused", why: error.message.replace(/\.$/, "") };
  throw error;
}

export function createAsk(
  store: RunStore,
  chatModel: (name: string, run: Run, runtime: Runtime) => Promise<ChatModel>,
): Ask {
  const meter = createMeter(store);
  const warmed = createCacheWarmer();

  /** Makes one call within the run's limits, and logs it. Resolves to the limit that stopped it, if one did. */
  async function pay(
    model: ChatModel,
    key: string,
    request: ChatRequest,
    { run, runtime, forTheCheck = false }: AskOptions<never>,
    faultOf: (completion: Completion) => string | null,
  ): Promise<Completion | "token budget" | "time"> {
    const { role, messages } = request;
    const promptTokens = tokensOf(messages, request.pictures);
    const { thinkingTokens: extra = 0 } = request;
    const replyTokens = request.maxTokens - extra;
    const paid = await meter(
      run,
      { tokens: promptTokens + replyTokens, extra, forTheCheck },
      async (thinkingTokens, spend) => {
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
          key,
          role,
          model: model.name,
          messages,
          ...completion,
          fault: faultOf(completion),
          // Some servers report no usage, and a budget must hold for them too.
          inputTokens: completion.inputTokens || promptTokens,
          outputTokens: completion.outputTokens || tokensIn(completion.text),
          startedAt: started.toISOString(),
          milliseconds: Date.now() - started.getTime(),
        };
        await store.saveCall(run.id, call);
        spend(call.inputTokens + call.outputTokens);
        return call;
      },
    );
    return paid ?? "token budget";
  }

  /** Asks, and has an unusable reply repaired once. Each `round` has its own entries in the call log. */
  async function converse<Reply>(
    model: ChatModel,
    role: Role<Reply>,
    input: string | object,
    options: AskOptions<Reply>,
    round: number,
  ): Promise<{ reply: Reply } | Failure> {
    const { run, prefix, pictures, maxTokens = 1000, faultIn } = options;
    const schema = repliesInText(role) ? undefined : jsonSchemaFor(role.output);
    function read(completion: Completion): Reading<Reply> {
      const parsed = parseReply(completion, role.output);
      const fault = "fault" in parsed ? parsed.fault : faultIn?.(parsed.reply);
      return "reply" in parsed && !fault ? { ...parsed, fault: null } : { fault: fault ?? "" };
    }
    let prompt = promptFor(role, input, { schema, prefix }, model);

    for (let attempt = 1; ; attempt++) {
      const room = model.window - tokensOf(prompt.messages, pictures);
      if (room < maxTokens / 2)
        return { code: "prompt_too_long", why: `its prompt doesn't fit the window of ${model.name}` };
      const replyTokens = Math.min(maxTokens * attempt, room);
      const wanted = model.thinkingTokens * Math.max(attempt, THINKING[run.effort ?? "low"] ?? 1);
      // Even with the effort "none": not every model can stop thinking, and room that is not used costs nothing.
      const thinkingTokens = Math.min(wanted, room - replyTokens);
      const request: ChatRequest = {
        ...prompt,
        role: role.name,
        effort: run.effort,
        maxTokens: replyTokens + thinkingTokens,
        thinkingTokens,
        shared: prefix?.shared,
        pictures,
      };
      const key = hashOf(
        role.name,
        model.name,
        prompt.messages,
        schema,
        attempt + ATTEMPTS * round,
        ...(pictures ?? []),
      );
      const logged = await store.call(run.id, key);
      const paid = (): ReturnType<typeof pay> => pay(model, key, request, options, (each) => read(each).fault);
      const completion = logged ?? (await warmed(model.name, request.shared ?? "", paid, options.runtime.signal));
      if (typeof completion === "string") return { code: "budget_spent", why: `the run's ${completion} is spent` };

      const wasLogged = logged !== undefined;
      // Asked again at once, it would only decline again.
      if (completion.refusal) {
        const why = `${model.name} declined (${oneLine(completion.refusal).slice(0, 300)})`;
        return { code: "model_refused", why, wasLogged };
      }
      const reading = read(completion);
      if (reading.fault === null) return reading;
      if (attempt === ATTEMPTS) {
        const why = `the reply of ${model.name} was still invalid after one repair (${reading.fault})`;
        return { code: "invalid_reply", why, wasLogged };
      }
      prompt = repairOf(prompt, schema, completion.text, reading.fault);
    }
  }

  return async (role, input, options) => {
    const { run, runtime, required } = options;
    if (run.model === "none") return { reply: undefined, warnings: [] };
    const model = await chatModel(modelFor(run, role.name), run, runtime);
    const instructed = { ...role, instructions: instructionsOf(role, run.instructions[role.name]) };
    for (let round = 0; ; round++) {
      const outcome = await converse(model, instructed, input, options, round).catch(asFailure);
      if ("reply" in outcome) return { reply: outcome.reply, warnings: [] };
      const { code, why, wasLogged } = outcome;
      if (!required || code === "budget_spent" || code === "pictures_refused")
        return {
          reply: undefined,
          warnings: [warn(runtime, code, `The ${role.name} had no reply to work with: ${why}.`)],
        };
      // The failure that stopped the run is in its log. A resumed run asks afresh.
      if (wasLogged) continue;
      const message = `The ${role.name} can't go on: ${why}.`;
      throw code === "model_refused" ? new CallError(message, true) : new UnusableReply(message);
    }
  };
}

import type { Runtime } from "../events.ts";
import type { Effort } from "../options.ts";
import type { Completion, Message } from "../runs/store.ts";
import type { JsonSchema } from "./shape.ts";

export interface ChatRequest {
  /** The role's name. It names the call's span in a trace. */
  role: string;
  messages: Message[];
  /** The JSON Schema that the server is to hold the reply to. */
  schema: JsonSchema | undefined;
  /** For the reply and the thinking before it. */
  maxTokens: number;
  /** The part of `maxTokens` that is room to think. */
  thinkingTokens?: number;
  /** What the user asked for. Without it, a provider that is known to take one gets the role's own. */
  effort?: Effort | undefined;
  /** The start of the first user message, which other calls share. A provider is told to cache it. */
  shared?: string | undefined;
  /** As data URLs. They follow the first user message, and are neither traced nor logged. */
  pictures?: readonly string[] | undefined;
  signal?: AbortSignal | undefined;
  /** Hears of each retry, and of a long wait. */
  writer?: Runtime["writer"];
}

/** A provider's model. Only `ask` calls it. It throws a ModelError when it can't answer at all. */
export interface ChatModel {
  /** "provider:name" in full. */
  name: string;
  /** The most tokens that a prompt and its reply may have together. */
  window: number;
  /** Tokens to add to every reply's limit, for a model that thinks before it answers. */
  thinkingTokens: number;
  /** Whether a request's schema is known to be shown to the model, or only to bind it as a grammar. */
  schemas?: "shown" | "grammar" | undefined;
  /** Without it, the model takes none. */
  takesPictures?(): Promise<boolean>;
  complete(request: ChatRequest): Promise<Completion>;
}

/** The room that OpenAI advises. A small window gives a quarter of itself at most. */
export const roomToThink = (window: number): number => Math.min(25_000, Math.floor(window / 4));

/** Writing and judging gain from thought, and calls share a cache only at one effort. The other roles sort and select. */
export const effortFor = ({ role, effort, shared }: ChatRequest): Effort =>
  effort ?? (shared || ["writer", "judge", "coder"].includes(role) ? "medium" : "low");

/** A high estimate, by bytes so that it holds for other scripts. Real tokenizers would need a download. */
export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3.2);

/** The first items whose JSON fits in a number of tokens. */
export function fitting<T>(items: readonly T[], tokens: number, shown: (item: T) => unknown = (item) => item): T[] {
  let used = 0;
  const end = items.findIndex((item) => {
    used += tokensIn(JSON.stringify(shown(item)));
    return used > tokens;
  });
  return items.slice(0, end === -1 ? undefined : end);
}

/** The items in order, in batches of at most `most` that fit in a number of tokens. One that fits nowhere goes alone. */
export function batched<T>(items: readonly T[], most: number, tokens: number, shown: (item: T) => unknown): T[][] {
  const batches: T[][] = [];
  for (let start = 0; start < items.length; start += batches.at(-1)?.length ?? 1) {
    const count = fitting(items.slice(start, start + most), tokens, shown).length;
    batches.push(items.slice(start, start + Math.max(count, 1)));
  }
  return batches;
}

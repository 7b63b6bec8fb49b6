import type { Call, Message } from "../runs/store.ts";
import { jsonIn } from "./reply.ts";

export interface CallHistory {
  role: string;
  model: string;
  started_at: string;
  seconds: number;
  input_tokens: number;
  output_tokens: number;
  prompt: Message[];
  reply: string;
  /** The reply as it was understood, or null with the fault. */
  decision: unknown;
  fault: string | null;
}

export const callHistory = ({
  role,
  model,
  startedAt,
  milliseconds,
  inputTokens,
  outputTokens,
  messages,
  text,
  fault,
}: Call): CallHistory => ({
  role,
  model,
  started_at: startedAt,
  seconds: milliseconds / 1000,
  input_tokens: inputTokens,
  output_tokens: outputTokens,
  prompt: messages,
  reply: text,
  decision: fault ? null : (jsonIn(text) ?? text),
  fault,
});

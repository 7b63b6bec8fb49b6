import type { z } from "zod";
import { InputError } from "../errors.ts";
import type { RunEvent } from "../events.ts";

export interface AgentContext {
  /** Aborted when the caller gives up, or the worker hands the message back. */
  signal: AbortSignal | undefined;
  /** Reports progress: to the caller's `onEvent`, or on the queue to the channel "progress". */
  onEvent(event: RunEvent): void;
  /** On the queue, the same for every attempt at one request, so that an agent can tell work that it has done. */
  key: string | undefined;
}

export interface Agent<Input = unknown, Output = unknown> {
  input: z.ZodType<Input>;
  /** On the queue its output must be JSON. An `InputError` is final; after any other it is tried again. */
  handler(input: Input, context: AgentContext): Promise<Output> | Output;
}

export interface QueuedAgent<Input = unknown> extends Agent<Input> {
  /** Replaces what only the sender's machine has, such as files, by references to what it stores in the database. */
  pack?(input: Input): Promise<unknown>;
}

export type Agents = ReadonlyMap<string, QueuedAgent>;

export const unknownAgent = (agents: Agents, name: string): InputError =>
  new InputError(
    `There is no agent named ${JSON.stringify(name)}. The known ones are ${[...agents.keys()].join(", ")}.`,
  );

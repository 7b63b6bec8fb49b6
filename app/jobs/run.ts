import { randomBytes } from "node:crypto";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { RunEvent } from "../../src/events.ts";
import type { Services } from "../../src/services.ts";
import type { Observers } from "./options.ts";

interface StreamOptions<Context> {
  context: Context & { run: string };
  configurable: { thread_id: string };
  metadata: { run: string };
  streamMode: ("custom" | "values")[];
  durability: "sync";
  signal: AbortSignal | undefined;
}

/** What `runGraph` needs of a compiled graph. */
interface Graph<Input, Context> {
  checkpointer?: BaseCheckpointSaver | boolean;
  stream(input: Input, options: StreamOptions<Context>): Promise<AsyncIterable<unknown>>;
}

const Streamed = z.union([z.tuple([z.literal("custom"), RunEvent]), z.tuple([z.literal("values"), z.unknown()])]);

/** Sorts by time, and is short enough to type. */
const newRunId = (): string =>
  `${new Date().toISOString().slice(0, 10).replaceAll("-", "")}-${randomBytes(4).toString("hex")}`;

/** Drives a graph as one run: names it, locks it, checkpoints each step, passes its events on, and gives its last state. */
export async function runGraph<Input, Context extends { run?: string | undefined }>(
  { store, database }: Pick<Services, "store" | "database">,
  graph: Graph<Input, Context>,
  { input, context }: { input: Input; context: Context },
  { onEvent, signal }: Observers,
): Promise<unknown> {
  const run = context.run ?? newRunId();
  const release = await store.lock(run);
  try {
    if (!release || (await store.run(run)))
      throw new InputError(`A run named "${run}" already exists. Choose another name.`);
    graph.checkpointer = new SqliteSaver(database());
    const options: StreamOptions<Context> = {
      context: { ...context, run },
      configurable: { thread_id: run },
      metadata: { run },
      streamMode: ["custom", "values"],
      durability: "sync",
      signal,
    };
    let state: unknown;
    for await (const streamed of await graph.stream(input, options)) {
      const [mode, chunk] = Streamed.parse(streamed);
      if (mode === "values") state = chunk;
      else onEvent?.(chunk);
    }
    return state;
  } finally {
    await release?.();
  }
}

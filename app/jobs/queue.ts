import { z } from "zod";
import { isDelay } from "../../src/delays.ts";
import { InputError, messageOf } from "../../src/errors.ts";
import { warn, working } from "../../src/events.ts";
import { parseOptions, wholeNumber } from "../../src/options.ts";
import type { Agent } from "../../src/queue/agent.ts";
import { inProcess } from "../../src/queue/in-process.ts";
import { createPost, type Post } from "../../src/queue/post.ts";
import { createQueue, type Queue } from "../../src/queue/queue.ts";
import { startWorker } from "../../src/queue/worker.ts";
import type { Services } from "../../src/services.ts";
import { agentsOf } from "./agents.ts";
import { type Observers, observers } from "./options.ts";

export type OwnAgents = ReadonlyMap<string, Agent>;

export const Concurrency = wholeNumber(1, 256).default(4);

async function openPost(services: Services, own: OwnAgents): Promise<Post> {
  const agents = agentsOf(services, own);
  const { databaseUrl } = services.settings();
  // Reaches the server first, for an error that says what to do.
  await services.database.checkpointer();
  const transport = databaseUrl
    ? await (await import("../../src/queue/bullmq.ts")).bullmq(databaseUrl, services.database)
    : inProcess();
  return createPost(services.database, transport, agents);
}

const QueueOptions = z.strictObject({ concurrency: Concurrency, onEvent: observers.onEvent });
export type QueueOptions = z.input<typeof QueueOptions>;

/** With a database, workers answer. Without one this process does, `concurrency` requests at a time. */
export async function openQueue(services: Services, own: OwnAgents, given: QueueOptions = {}): Promise<Queue> {
  const { concurrency, onEvent } = parseOptions(QueueOptions, given);
  const post = await openPost(services, own);
  const queue = await createQueue(post);
  const stop = services.settings().databaseUrl ? undefined : await startWorker(post, { concurrency, sweeps: false });
  if (onEvent && (await post.transport.workers()) === 0)
    warn(
      { writer: onEvent },
      "no_worker",
      "No worker is running, so the requests will wait. Start one with `copydesk worker`.",
    );
  return {
    ...queue,
    async close() {
      await stop?.(0);
      await queue.close();
    },
  };
}

/** For a command that sends many requests: passes on what a person must see of their runs: downloads and a model's delays. */
export async function withQueue<T>(
  services: Services,
  { concurrency, onEvent }: Observers & { concurrency: number },
  use: (queue: Queue) => Promise<T>,
): Promise<T> {
  const queue = await openQueue(services, new Map(), { concurrency, onEvent });
  const worksHere = !services.settings().databaseUrl;
  // Workers broadcast everyone's runs.
  const awaited = new Set<string>();
  try {
    await queue.subscribe("progress", ({ session_id, event }) => {
      const isOwn = worksHere || awaited.has(session_id);
      if ((isOwn && isDelay(event)) || (worksHere && event.type === "loading")) onEvent?.(event);
    });
    return await use({
      ...queue,
      reply(session, options) {
        awaited.add(session);
        return queue.reply(session, options);
      },
    });
  } finally {
    await queue.close();
  }
}

const WorkerOptions = z.strictObject({
  concurrency: Concurrency,
  globalConcurrency: wholeNumber(0, 100_000).optional(),
  grace: wholeNumber(0, 86_400).default(20),
  ...observers,
  signal: z.instanceof(AbortSignal, { error: "is missing: a worker runs until it is aborted" }),
});
export type WorkerOptions = z.input<typeof WorkerOptions>;

export async function worker(services: Services, own: OwnAgents, given: WorkerOptions): Promise<void> {
  const { grace, signal, onEvent: writer, ...limits } = parseOptions(WorkerOptions, given);
  if (!services.settings().databaseUrl)
    throw new InputError(
      "A worker needs COPYDESK_DATABASE_URL. Without a server, `batch` and `ideas` do their own work.",
    );
  const post = await openPost(services, own);
  try {
    const stop = await startWorker(post, {
      ...limits,
      sweeps: true,
      onNews: (session, news) => working({ writer }, "worker", `${session} ${news}`),
      onTrouble: (error) => warn({ writer }, "database_trouble", `PostgreSQL: ${messageOf(error) || "no connection"}`),
    });
    working({ writer }, "worker", `ready for ${[...post.agents.keys()].join(", ")}; ${limits.concurrency} at a time`);
    if (!signal.aborted) await new Promise((done) => signal.addEventListener("abort", done));
    working({ writer }, "worker", `stopping; work under way has ${grace} seconds to finish`);
    await stop(1000 * grace);
  } finally {
    await post.transport.close();
  }
}

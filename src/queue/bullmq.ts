import { setTimeout as sleep } from "node:timers/promises";
import {
  createPostgresBackend,
  DelayedError,
  type Job,
  type PostgresConnectionOptions,
  type PostgresQueueBackend,
  Queue,
  Worker,
} from "bullmq";
import { z } from "zod";
import { hashOf } from "../hash.ts";
import type { Database } from "../runs/database.ts";
import { ignore } from "../runs/postgres/connection.ts";
import { notifications } from "./notifications.ts";
import type { Transport } from "./transport.ts";

const QUEUE = "copydesk";
/** A dead worker's jobs go to others once their locks run out and a check sees it: within about 15 seconds. */
const TIMING = { lockDuration: 10_000, stalledInterval: 2500, runRetryDelay: 1000 };
/** The ledger counts attempts and keeps results. A job is only a call to look there. */
const FORGET = { removeOnComplete: true, removeOnFail: true };

const OwnJob = z.strictObject({ id: z.string() });

/** The queue across machines: BullMQ on its PostgreSQL backend. */
export async function bullmq(url: string, database: Pick<Database, "query">): Promise<Transport> {
  const connection = { connectionString: url, max: 2, keepAlive: true, connectionTimeoutMillis: 15_000 };
  const queue = new Queue<
    unknown,
    void,
    string,
    unknown,
    void,
    string,
    PostgresQueueBackend,
    PostgresConnectionOptions
  >(QUEUE, { connection: { ...connection, migrate: true } }, createPostgresBackend).on("error", ignore);
  await queue.waitUntilReady();
  const broadcast = notifications(url, database);

  return {
    ...broadcast,
    async enqueue(ids) {
      // BullMQ refuses ids that are numbers or have a colon.
      await queue.addBulk(
        ids.map((id) => ({ name: "request", data: { id }, opts: { ...FORGET, jobId: `m${hashOf(id)}` } })),
      );
    },
    async work(receive, { concurrency, globalConcurrency, onTrouble = ignore }) {
      if (globalConcurrency === 0) await queue.removeGlobalConcurrency();
      else if (globalConcurrency) await queue.setGlobalConcurrency(globalConcurrency);
      async function process(job: Job, token?: string): Promise<void> {
        const delay = await receive(OwnJob.safeParse(job.data).data ?? { foreign: job.data });
        if (delay === undefined) return;
        await job.moveToDelayed(Date.now() + delay, token);
        throw new DelayedError();
      }
      const options = { connection, concurrency, ...TIMING, maxStalledCount: 1000, autorun: false };
      const worker = new Worker(QUEUE, process, options, createPostgresBackend).on("error", onTrouble);
      await worker.waitUntilReady();
      let stopping = false;
      void (async () => {
        // BullMQ retries a refused connection by itself, but not one that broke.
        while (!stopping) await worker.run().catch((error) => sleep(TIMING.runRetryDelay).then(() => onTrouble(error)));
      })();
      return async () => {
        stopping = true;
        await worker.close();
      };
    },
    workers: () => queue.getWorkersCount(),
    close: async () => void (await Promise.all([broadcast.close(), queue.close()])),
  };
}

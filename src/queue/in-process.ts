import type { Receiver, Transport } from "./transport.ts";

/** The queue within one process. It needs to keep nothing, since the ledger outlives it. */
export function inProcess(): Transport {
  const waiting: string[] = [];
  /** Waiting, under way, or to be tried again. */
  const queued = new Set<string>();
  const underWay = new Set<Promise<void>>();
  const timers = new Set<NodeJS.Timeout>();
  const listeners: ((text: string) => void)[] = [];
  let worker: { receive: Receiver; concurrency: number } | undefined;

  function later(id: string, delay: number): void {
    const timer = setTimeout(() => {
      timers.delete(timer);
      waiting.push(id);
      deliver();
    }, delay);
    timers.add(timer);
  }
  function deliver(): void {
    while (worker && underWay.size < worker.concurrency) {
      const id = waiting.shift();
      if (id === undefined) return;
      const delivery = worker.receive({ id }).then((delay) => {
        underWay.delete(delivery);
        if (delay === undefined) queued.delete(id);
        else later(id, delay);
        deliver();
      });
      underWay.add(delivery);
    }
  }

  return {
    async enqueue(ids) {
      for (const id of ids) {
        if (!queued.has(id)) waiting.push(id);
        queued.add(id);
      }
      deliver();
    },
    async work(receive, { concurrency, globalConcurrency }) {
      worker = { receive, concurrency: Math.min(concurrency, globalConcurrency || Infinity) };
      deliver();
      return async () => {
        worker = undefined;
        await Promise.all(underWay);
      };
    },
    workers: async () => (worker ? 1 : 0),
    async publish(text) {
      for (const hear of listeners) hear(text);
    },
    listen: async (hear) => void listeners.push(hear),
    close: async () => timers.forEach(clearTimeout),
  };
}

import { messageOf } from "../../src/errors.ts";
import type { Observers } from "../jobs/options.ts";
import { inDeskTerms } from "./wording.ts";

/** The runs that this server is working on. A run belongs to no request, so it goes on when its page is closed. */
export interface Work {
  /** Resolves when the job has ended. */
  run(id: string, job: (observers: Observers) => Promise<unknown>): Promise<void>;
  /** Resolves once the job is under way, and rejects if it is refused before that. */
  start(id: string, job: (observers: Observers) => Promise<unknown>): Promise<void>;
  /** One run, or all. */
  stop(id?: string): Promise<void>;
  has(id: string): boolean;
  failureOf(id: string): string | undefined;
}

export function createWork(): Work {
  const active = new Set<{ id: string; stopper: AbortController; ended: Promise<unknown> }>();
  const failures = new Map<string, string>();

  async function run(id: string, job: (observers: Observers) => Promise<unknown>): Promise<void> {
    const stopper = new AbortController();
    const own = { id, stopper, ended: job({ signal: stopper.signal }) };
    active.add(own);
    failures.delete(id);
    try {
      await own.ended;
    } catch (error) {
      if (!stopper.signal.aborted) failures.set(id, inDeskTerms(messageOf(error)));
      throw error;
    } finally {
      active.delete(own);
    }
  }

  return {
    run,
    start: (id, job) =>
      new Promise((begun, refused) => {
        run(id, (observers) => job({ ...observers, onEvent: () => begun() })).then(begun, refused);
      }),
    async stop(id) {
      const own = [...active].filter((each) => id === undefined || each.id === id);
      for (const { stopper } of own) stopper.abort();
      await Promise.allSettled(own.map(({ ended }) => ended));
    },
    has: (id) => [...active].some((each) => each.id === id),
    failureOf: (id) => failures.get(id),
  };
}

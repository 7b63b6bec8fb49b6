import { z } from "zod";
import type { RunEvent } from "../../src/events.ts";

export interface Observers {
  /** Called with each event as it happens. */
  onEvent?: ((event: RunEvent) => void) | undefined;
  /** Stops the job. The promise then rejects. */
  signal?: AbortSignal | undefined;
}

/** For a job's schema, which refuses options that it doesn't know. */
export const observers = {
  onEvent: z.custom<(event: RunEvent) => void>((value) => typeof value === "function", "must be a function").optional(),
  signal: z.instanceof(AbortSignal).optional(),
};

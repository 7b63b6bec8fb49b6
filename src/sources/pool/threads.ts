import { existsSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { fileURLToPath } from "node:url";
import pLimit from "p-limit";
import type { Piscina } from "piscina";
import { type FileToRead, failedReading, type Reading } from "./reading.ts";

/** What reading a file at its format's limit takes. */
const BYTES_PER_THREAD = 1024 ** 3;
/** A thread that has had no work for this long gives its memory back. An idle one never keeps the process alive. */
const IDLE_MS = 10_000;
/** Twice the usual. Parsing makes little but short-lived objects, and so fewer collections save time. */
const YOUNG_HEAP_MB = 96;

const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
export const THREADS = Math.max(1, Math.min(availableParallelism(), Math.floor(memory / BYTES_PER_THREAD)));

const isTypeScript = new URL(import.meta.url).pathname.endsWith(".ts");
const WORKER = fileURLToPath(new URL(isTypeScript ? "worker.ts" : "worker.js", import.meta.url));
const WORKER_OPTIONS = isTypeScript ? ["--import", new URL("register-tsx.mjs", import.meta.url).href] : [];

/** A program that has bundled Copydesk into a file of its own has left the worker behind. */
let canStart = existsSync(WORKER);
let pool: Promise<Piscina<FileToRead, Reading>> | undefined;
/** Files wait here, because Piscina's own queue stands still once a crash or an abort has ended its last thread. */
const whenFree = pLimit(THREADS);

async function startPool(): Promise<Piscina<FileToRead, Reading>> {
  const { Piscina } = await import("piscina");
  const started = new Piscina<FileToRead, Reading>({
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: IDLE_MS,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    // None of the program's own, such as --eval.
    execArgv: WORKER_OPTIONS,
    // Else a thread is frozen between files, with the clearing up after the last one undone.
    atomics: "disabled",
  });
  // A thread has failed while it had no file. If one is waiting for it to start, it would wait for ever.
  started.on("error", () => {
    if (started.queueSize === 0) return;
    canStart = false;
    void started.destroy();
  });
  return started;
}

/**
 * Reads a file in the pool that the whole process shares. A thread that crashes costs only the file that it had.
 * Gives nothing where threads can't be started.
 */
export const readInThread = (file: FileToRead, signal: AbortSignal): Promise<Reading | undefined> =>
  whenFree(async () => {
    if (!canStart) return undefined;
    pool ??= startPool();
    const reading = (await pool).run(file, { filename: WORKER, signal });
    return reading.catch((error: unknown) => (canStart ? failedReading(error) : undefined));
  });

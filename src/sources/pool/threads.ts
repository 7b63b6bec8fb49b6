import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, totalmem } from "node:os";
import { fileURLToPath, pathToFileURL } from "node:url";
import pLimit from "p-limit";
import type { Piscina } from "piscina";
import { type FileToRead, failedReading, type Reading } from "./reading.ts";

/** What reading a file at its format's limit takes. */
const BYTES_PER_THREAD = 1024 ** 3;
/** A thread that has had no work for this long gives its memory back. An idle one never keeps the process alive. */
const IDLE_MS = 10_000;

const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
export const THREADS = Math.max(1, Math.min(availableParallelism(), Math.floor(memory / BYTES_PER_THREAD)));

const isTypeScript = new URL(import.meta.url).pathname.endsWith(".ts");
const WORKER = fileURLToPath(new URL(isTypeScript ? "worker.ts" : "worker.js", import.meta.url));

/** A program that has bundled Copydesk into a file of its own has left the worker behind. */
export const hasWorker = (): boolean => existsSync(WORKER);

/** A thread takes none of the program's own options. In a checkout it needs tsx, which Node doesn't pass on to it. */
function workerOptions(): string[] {
  if (!isTypeScript) return [];
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx/esm/api"));
  const script = `import tsx from ${JSON.stringify(tsx)}; tsx.register();`;
  return ["--import", `data:text/javascript,${encodeURIComponent(script)}`];
}

async function startPool(): Promise<Piscina<FileToRead, Reading>> {
  const { Piscina } = await import("piscina");
  const started = new Piscina<FileToRead, Reading>({
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: IDLE_MS,
    execArgv: workerOptions(),
    // Else a thread is frozen between files, with the clearing up after the last one undone.
    atomics: "disabled",
  });
  // A thread that fails while it has no file has cost nothing, and is replaced at need.
  started.on("error", () => {});
  return started;
}

let pool: Promise<Piscina<FileToRead, Reading>> | undefined;
/** Files wait here, because Piscina's own queue stands still once a crash or an abort has ended its last thread. */
const whenFree = pLimit(THREADS);

/** Reads a file in the pool that the whole process shares. A thread that crashes costs only the file that it had. */
export const readInThread = (file: FileToRead, signal: AbortSignal): Promise<Reading> =>
  whenFree(async () => {
    pool ??= startPool();
    return (await pool).run(file, { filename: WORKER, signal }).catch(failedReading);
  });

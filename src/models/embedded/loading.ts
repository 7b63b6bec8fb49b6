import { setMaxListeners } from "node:events";
import { InputError, ModelError, messageOf } from "../../errors.ts";
import { cacheFolder } from "./cache.ts";
import type { LoadOptions } from "./download.ts";

/**
 * Shares one load of each model among all callers, and forgets a load that failed. A caller is never failed by
 * another's signal or offline flag: it tries again with its own.
 */
export function oncePerModel<T>(): (model: string, options: LoadOptions, load: () => Promise<T>) => Promise<T> {
  const loads = new Map<string, { result: Promise<T>; options: LoadOptions }>();
  return async function once(model, options, load): Promise<T> {
    options.signal?.throwIfAborted();
    const key = `${cacheFolder()}\n${model}`;
    const shared = loads.get(key) ?? {
      options,
      result: load().catch((error: unknown) => {
        loads.delete(key);
        throw error;
      }),
    };
    loads.set(key, shared);
    try {
      return await untilAborted(shared.result, options.signal);
    } catch (error) {
      options.signal?.throwIfAborted();
      if (shared.options.signal?.aborted || (shared.options.offline && !options.offline)) {
        return once(model, options, load);
      }
      throw failure(`Can't load ${model}`, error);
    }
  };
}

export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    // Every call of a long text waits here at once, which Node would take for a leak.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** Words any error as one line that says what failed and why. */
export function failure(what: string, error: unknown): InputError | ModelError {
  if (error instanceof InputError || error instanceof ModelError) return error;
  return new ModelError(`${what}: ${causeOf(error).replace(/\.$/, "")}.`, { cause: error });
}

const codeOf = (error: unknown): unknown => (error instanceof Error && "code" in error ? error.code : undefined);

function causeOf(error: unknown): string {
  switch (codeOf(error)) {
    case "ENOSPC":
    case "EDQUOT":
      return `the disk is full; free some space for ${cacheFolder()}, or set COPYDESK_CACHE to another folder`;
    case "EACCES":
    case "EPERM":
    case "EROFS":
    case "ENOTDIR":
      return `${messageOf(error)}; set COPYDESK_CACHE to a folder that you can write to`;
    default:
      return messageOf(error).replace(/\s+/g, " ").trim();
  }
}

/** Imports an optional package. `spec` is what to pass to `npm install` when it is missing. */
export async function importRuntime<T>(spec: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    const missing = codeOf(error) === "ERR_MODULE_NOT_FOUND" || codeOf(error) === "MODULE_NOT_FOUND";
    const problem = missing ? "is not installed" : `does not start (${messageOf(error)})`;
    throw new Error(`its runtime ${problem}; run \`npm install ${spec}\``, { cause: error });
  }
}

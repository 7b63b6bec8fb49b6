import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { failure, importRuntime } from "./loading.ts";

type Onnx = typeof import("onnxruntime-common");
/** Runs one sequence of tokens, whose second half starts at `half`, and gives the output of that name. */
export type Encoder = (ids: readonly number[], half: number, output: string) => Promise<Float32Array>;

const MAX_THREADS = 8;

// The package is CommonJS that loaders import in different ways, and it ships no types but those it re-exports.
export const loadOnnx = (): Promise<Onnx> =>
  importRuntime("onnxruntime-node@1.17.0", async () => createRequire(import.meta.url)("onnxruntime-node"));

export async function openEncoder(ort: Onnx, name: string, path: string): Promise<Encoder> {
  const session = await ort.InferenceSession.create(path, {
    intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
    // Every sequence has another length, so a memory plan for each would only pile up.
    enableMemPattern: false,
    logSeverityLevel: 4,
  });

  const run: Encoder = async (ids, half, output) => {
    const inputs = {
      input_ids: ids,
      attention_mask: ids.map(() => 1),
      token_type_ids: ids.map((_, index) => (index < half ? 0 : 1)),
    };
    const feeds = Object.entries(inputs)
      .filter(([input]) => session.inputNames.includes(input))
      .map(([input, values]) => [input, new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length])]);
    // A run blocks the thread: let timers and signals through between one and the next.
    await nextTurn();
    try {
      const data = (await session.run(Object.fromEntries(feeds)))[output]?.data;
      if (!(data instanceof Float32Array)) throw new Error(`its graph gave no ${output}`);
      return data;
    } catch (error) {
      throw failure(`${name} failed`, error);
    }
  };
  const inTurn = pLimit(1);
  return (ids, half, output) => inTurn(run, ids, half, output);
}

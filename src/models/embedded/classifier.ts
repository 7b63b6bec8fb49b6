import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { withLock } from "./cache.ts";
import type { ClassifierModel } from "./catalog.ts";
import { download, type LoadOptions } from "./download.ts";
import { failure, importRuntime, oncePerModel } from "./loading.ts";
import { loadTokenizer } from "./tokenizer.ts";

/** The tokens that the two halves of a pair may have together: 512, less the three marks. */
export const PAIR_TOKENS = 509;

export interface Classifier {
  tokenize(text: string): number[];
  /** The logits for one pair, which must fit in PAIR_TOKENS. */
  classify(first: readonly number[], second: readonly number[]): Promise<number[]>;
}

const MAX_THREADS = 8;
const once = oncePerModel<Classifier>();

// The package is CommonJS that loaders import in different ways, and it ships no types but those it re-exports.
const requireOnnx = async (): Promise<typeof import("onnxruntime-common")> =>
  createRequire(import.meta.url)("onnxruntime-node");

export function loadClassifier(model: ClassifierModel, options: LoadOptions): Promise<Classifier> {
  return once(model.repo, options, async () => {
    const ort = await importRuntime("onnxruntime-node@1.17.0", requireOnnx);
    const folder = await download(model, options);
    const tokenize = await loadTokenizer(join(folder, "tokenizer.json"));
    const session = await ort.InferenceSession.create(await placeGraph(model.graph, folder, options.signal), {
      intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
      // Every pair has another length, so a memory plan for each would only pile up.
      enableMemPattern: false,
      logSeverityLevel: 4,
    });

    async function run(first: readonly number[], second: readonly number[]): Promise<number[]> {
      const { start, separator } = model.marks;
      const ids = [start, ...first, separator, ...second, separator];
      const inputs = {
        input_ids: ids,
        attention_mask: ids.map(() => 1),
        token_type_ids: ids.map((_, index) => (index < first.length + 2 ? 0 : 1)),
      };
      const feeds = Object.entries(inputs)
        .filter(([name]) => session.inputNames.includes(name))
        .map(([name, values]) => [name, new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length])]);
      // A run blocks the thread: let timers and signals through between one and the next.
      await nextTurn();
      try {
        const { logits } = await session.run(Object.fromEntries(feeds));
        if (!(logits?.data instanceof Float32Array)) throw new Error("its graph gave no logits");
        return Array.from(logits.data);
      } catch (error) {
        throw failure(`${model.repo} failed`, error);
      }
    }

    const inTurn = pLimit(1);
    return { tokenize, classify: (first, second) => inTurn(run, first, second) };
  });
}

/** ONNX Runtime looks for a graph's weights in the graph's own folder, so the shipped graph is copied there. */
async function placeGraph(name: string, folder: string, signal: AbortSignal | undefined): Promise<string> {
  // The compiled file lies one folder deeper than its source.
  const shipped = ["../../..", "../../../.."]
    .map((root) => new URL(`${root}/assets/${name}`, import.meta.url))
    .find(existsSync);
  if (!shipped) throw new Error(`assets/${name} is missing; reinstall copydesk`);
  const graph = await readFile(shipped);
  const path = join(folder, name);
  const placed = await readFile(path).catch(() => undefined);
  if (!placed?.equals(graph)) {
    await withLock(folder, signal, async () => {
      await writeFile(`${path}.part`, graph);
      await rename(`${path}.part`, path);
    });
  }
  return path;
}

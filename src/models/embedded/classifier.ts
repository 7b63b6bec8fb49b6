import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withLock } from "./cache.ts";
import type { ClassifierModel } from "./catalog.ts";
import { download, type LoadOptions } from "./download.ts";
import { oncePerModel } from "./loading.ts";
import { loadOnnx, openEncoder } from "./onnx.ts";
import { loadTokenizer } from "./tokenizer.ts";

/** The tokens that the two halves of a pair may have together: 512, less the three marks. */
export const PAIR_TOKENS = 509;

export interface Classifier {
  tokenize(text: string): number[];
  /** The logits for one pair, which must fit in PAIR_TOKENS. */
  classify(first: readonly number[], second: readonly number[]): Promise<number[]>;
}

const once = oncePerModel<Classifier>();

export function loadClassifier(model: ClassifierModel, options: LoadOptions): Promise<Classifier> {
  return once(model.repo, options, async () => {
    const ort = await loadOnnx();
    const folder = await download(model, options);
    const tokenize = await loadTokenizer(join(folder, "tokenizer.json"));
    const encode = await openEncoder(ort, model.repo, await placeGraph(model.graph, folder, options.signal));
    const { start, separator } = model.marks;
    return {
      tokenize,
      classify: async (first, second) => [
        ...(await encode([start, ...first, separator, ...second, separator], first.length + 2, "logits")),
      ],
    };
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

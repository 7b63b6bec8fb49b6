import { join } from "node:path";
import { EMBEDDER } from "./catalog.ts";
import { download, type LoadOptions } from "./download.ts";
import { oncePerModel } from "./loading.ts";
import { loadOnnx, openEncoder } from "./onnx.ts";
import { loadTokenizer } from "./tokenizer.ts";

export interface Embedder {
  /** Changes whenever a text's vector would. */
  name: string;
  /** A vector of length 1. Texts that mean the same have vectors that point the same way. */
  embed(text: string): Promise<Float32Array>;
}

/** The model was trained on this many, and time grows with them. The rest of a text is cut. */
const TOKENS = 128;

const once = oncePerModel<Omit<Embedder, "embed"> & { encode(text: string): Promise<Float32Array> }>();

export async function loadEmbedder(options: LoadOptions): Promise<Embedder> {
  const { name, encode } = await once(EMBEDDER.repo, options, async () => {
    const ort = await loadOnnx();
    const folder = await download(EMBEDDER, options);
    const tokenize = await loadTokenizer(join(folder, "tokenizer.json"));
    const run = await openEncoder(ort, EMBEDDER.repo, join(folder, EMBEDDER.graph));
    const { start, separator } = EMBEDDER.marks;
    return {
      name: `${EMBEDDER.repo}@${EMBEDDER.revision}/${TOKENS}`,
      // One text a run, so that a vector can't depend on its neighbours.
      async encode(text) {
        const ids = [start, ...tokenize(text).slice(0, TOKENS - 2), separator];
        const states = await run(ids, ids.length, "last_hidden_state");
        const sum = new Float32Array(states.length / ids.length);
        for (let at = 0; at < states.length; at++)
          sum[at % sum.length] = (sum[at % sum.length] ?? 0) + (states[at] ?? 0);
        const length = Math.hypot(...sum);
        return sum.map((value) => value / length);
      },
    };
  });
  return {
    name,
    embed(text) {
      // A long document is thousands of calls, and the user may stop at any of them.
      options.signal?.throwIfAborted();
      return encode(text);
    },
  };
}

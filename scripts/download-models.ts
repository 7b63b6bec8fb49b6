// Fills the cache with the models that the tests use: npm run models

import { messageOf } from "../src/errors.ts";
import { TINY_WRITER } from "../src/models/embedded/catalog.ts";
import type { LoadOptions } from "../src/models/embedded/download.ts";
import { loadEmbedder } from "../src/models/embedded/embedder.ts";
import { loadEntailment } from "../src/models/embedded/entailment.ts";
import { loadReranker } from "../src/models/embedded/reranker.ts";
import { loadWriter } from "../src/models/embedded/writer.ts";

const announced = new Set<string>();
const options: LoadOptions = {
  offline: false,
  onProgress({ model, stage, total }) {
    const line = `${stage} ${model} (${Math.round(total / 1e6)} MB)`;
    if (!announced.has(line)) console.error(line);
    announced.add(line);
  },
};

try {
  await loadReranker(options);
  await loadEmbedder(options);
  await loadEntailment(options);
  await loadWriter(TINY_WRITER.repo, options);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}

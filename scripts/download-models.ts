// Fills the cache with the models that the tests use: npm run models
import { TINY_WRITER } from "../src/embedded/catalog.ts";
import type { LoadOptions } from "../src/embedded/download.ts";
import { loadEntailment } from "../src/embedded/entailment.ts";
import { loadReranker } from "../src/embedded/reranker.ts";
import { loadWriter } from "../src/embedded/writer.ts";
import { messageOf } from "../src/errors.ts";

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
  await loadEntailment(options);
  await loadWriter(TINY_WRITER.repo, options);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}

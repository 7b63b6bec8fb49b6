import { join } from "node:path";
import { isPublished, modelFolder } from "../../src/models/embedded/cache.ts";
import { EMBEDDER, JUDGE, RERANKER, TINY_WRITER } from "../../src/models/embedded/catalog.ts";
import type { Snapshot } from "../../src/models/embedded/hub.ts";
import { parseWriterName } from "../../src/models/embedded/writer-name.ts";

const isCached = (model: Snapshot): boolean =>
  model.files.every((file) => isPublished(join(modelFolder(model), file.path)));

/** For `describe.skipIf`. `writer` is the 135M model. scripts/download-models.ts fetches them all. */
export const downloaded: { reranker: boolean; judge: boolean; writer: boolean } = {
  reranker: isCached(RERANKER) && isCached(EMBEDDER),
  judge: isCached(JUDGE),
  writer: isPublished(parseWriterName(TINY_WRITER.repo).path),
};

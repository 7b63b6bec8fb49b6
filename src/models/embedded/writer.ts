import pLimit from "p-limit";
import type { LoadOptions } from "./download.ts";
import { importLlama, openModel, type WriterReply, type WriterRequest } from "./llama.ts";
import { failure, oncePerModel, untilAborted } from "./loading.ts";
import { fetchWriter } from "./writer-file.ts";
import { parseWriterName } from "./writer-name.ts";

export interface EmbeddedWriter {
  /** The resolved name: `loadWriter(name)` gives this model again. */
  name: string;
  /** Tokens, of prompt and reply together. */
  window: number;
  /** Decodes greedily, held to the schema. Calls wait their turn; one that starts like the last skips that part. */
  generate(request: WriterRequest): Promise<WriterReply>;
}

const onceAsAsked = oncePerModel<EmbeddedWriter>();
const onceAsResolved = oncePerModel<EmbeddedWriter>();

/** `name` is a hub name, the path of a .gguf file, or "" for the default writer. */
export async function loadWriter(name: string, options: LoadOptions): Promise<EmbeddedWriter> {
  return onceAsAsked(name === "" ? "the default writer" : parseWriterName(name).name, options, async () => {
    // Without the runtime, the download would be wasted.
    await importLlama();
    const source = await fetchWriter(name, options);
    return onceAsResolved(source.name, options, () => startWriter(source.name, source.path));
  });
}

async function startWriter(name: string, path: string): Promise<EmbeddedWriter> {
  const { window, generate } = await openModel(path);
  const inTurn = pLimit(1);
  return {
    name,
    window,
    generate: (request) =>
      untilAborted(inTurn(generate, request), request.signal).catch((error: unknown) => {
        request.signal?.throwIfAborted();
        throw failure(`${name} failed`, error);
      }),
  };
}

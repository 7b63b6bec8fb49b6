import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { warn } from "../../src/events.ts";
import { parseOptions, Source } from "../../src/options.ts";
import type { Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { wholeText } from "../../src/sources/document.ts";
import { loadDocument } from "../../src/sources/snapshot.ts";
import { observers } from "./options.ts";

const ReadOptions = z.strictObject({ source: Source, ...observers });
export type ReadOptions = z.input<typeof ReadOptions>;

export interface ReadResult {
  text: string;
  warnings: Warning[];
}

export async function read({ sources, store }: Services, given: ReadOptions): Promise<ReadResult> {
  const { source, onEvent, signal } = parseOptions(ReadOptions, given);
  const { documents, warnings } = await sources.snapshot([source], { signal, onEvent });
  const [only, ...more] = documents;
  if (!only || more.length > 0) throw new InputError(`read takes one file, but this names ${documents.length}.`);
  return {
    text: wholeText(await loadDocument(store, only.key)),
    warnings: warnings.map(({ code, message }) => warn({ writer: onEvent }, code, message)),
  };
}

import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { warn } from "../../src/events.ts";
import { parseOptions, Source } from "../../src/options.ts";
import type { Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { BETWEEN_PARTS, wholeText } from "../../src/sources/document.ts";
import { isZip } from "../../src/sources/folders/zip.ts";
import { loadDocument } from "../../src/sources/snapshot.ts";
import { observers } from "./options.ts";

const ReadOptions = z.strictObject({ source: Source, ...observers });
export type ReadOptions = z.input<typeof ReadOptions>;

export interface ReadResult {
  text: string;
  warnings: Warning[];
}

function namesZip(source: Source): boolean {
  if (typeof source === "string") return isZip(source);
  return "bytes" in source && isZip(source.name);
}

/** The files of a zip come one after another, each under its name. */
export async function read({ sources, store }: Services, given: ReadOptions): Promise<ReadResult> {
  const { source, onEvent, signal } = parseOptions(ReadOptions, given);
  const { documents, warnings } = await sources.snapshot([source], { signal, onEvent });
  const isOneFile = documents.length === 1;
  if (!isOneFile && !namesZip(source)) throw new InputError(`read takes one file, but this names ${documents.length}.`);
  const texts: string[] = [];
  for (const document of documents) {
    if (!isOneFile) texts.push(`==> ${document.source} <==`);
    texts.push(wholeText(await loadDocument(store, document.key)));
  }
  return {
    text: texts.join(BETWEEN_PARTS),
    warnings: warnings.map(({ code, message }) => warn({ writer: onEvent }, code, message)),
  };
}

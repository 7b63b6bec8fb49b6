import pLimit from "p-limit";
import { z } from "zod";
import { InputError, messageOf } from "../errors.ts";
import { fileProgress, type RunEvent } from "../events.ts";
import { hashOf } from "../hash.ts";
import type { Source } from "../options.ts";
import { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import { Document } from "./document.ts";
import { isOwnOutput } from "./own-outputs.ts";
import { createReader } from "./pool/reader.ts";
import type { FileToRead, Reading } from "./pool/reading.ts";
import { THREADS } from "./pool/threads.ts";
import { isPicture, isText, typeOf } from "./readers/index.ts";
import { hasOcr } from "./readers/ocr/installed.ts";

/** Part of every document's key. Raise it when a reader's output changes, so that files are read again. */
const READERS_VERSION = 7;
/** Bytes in one stored text. */
const CHUNK = 3 * 1024 * 1024;

/** `fetched` is when a page was read from the web, `path` is where a file really lay, and `sha` a hash of its bytes. */
const Entry = z.object({
  source: z.string(),
  key: z.string(),
  fetched: z.string().optional(),
  path: z.string().optional(),
  sha: z.string().optional(),
  /** The other files that have the same bytes. */
  copies: z.array(z.string()).optional(),
});

export type Entry = z.infer<typeof Entry>;

const Manifest = z.object({
  documents: z.array(Entry),
  warnings: z.array(Warning),
  /** Scans and pictures that OCR couldn't read. Only their bytes are stored, for a model that takes pictures. */
  illegible: z.array(Entry).optional(),
  /** Where to read the files again: absolute paths, globs and addresses, and the files to leave out. */
  origins: z.object({ patterns: z.array(z.string()), except: z.array(z.string()) }).optional(),
});
type Manifest = z.infer<typeof Manifest>;

/** The sources as they were when they were read. `id` is a hash of their names and content. */
export type Snapshot = Manifest & { id: string };

/** Something to read. `bytes` throws an InputError if it can't be had. */
export interface SourceInput {
  source: string;
  /** Its extension picks the reader. */
  fileName: string;
  bytes(): Promise<Uint8Array>;
  fetched?: string;
  path?: string;
  /** It was found in a folder or by a glob. */
  unnamed?: boolean;
}

export interface Watching {
  signal?: AbortSignal | undefined;
  /** Told of each file, if there is much to read. */
  onEvent?: ((event: RunEvent) => void) | undefined;
}

/** What became of an input: a stored document, or the reason why there is none. */
type Outcome =
  { key: string; warnings: string[]; sha: string } | { warning: Warning; illegible?: { key: string; sha: string } };

type Texts = Pick<RunStore, "text" | "saveText">;

export async function loadSnapshot(store: Texts, id: string): Promise<Snapshot> {
  const manifest = Manifest.safeParse(JSON.parse((await store.text(id)) ?? "null"));
  if (!manifest.success) throw new InputError(`No set of sources is stored under ${JSON.stringify(id)}.`);
  return { id, ...manifest.data };
}

export async function saveSnapshot(
  store: Texts,
  { documents, warnings, illegible = [], origins }: Manifest,
): Promise<Snapshot> {
  const manifest = { documents, warnings, ...(illegible.length > 0 && { illegible }), origins };
  const id = hashOf(manifest);
  await store.saveText(id, JSON.stringify(manifest));
  return { id, ...manifest };
}

/** A document that a model has added to is stored under its file's key, and a suffix. */
export const fileKey = (key: string): string => key.replace(/\..*/, "");

export async function loadDocument(store: Texts, key: string): Promise<Document> {
  return Document.parse(JSON.parse((await store.text(key)) ?? "null"));
}

/** The bytes of a PDF or a picture, so that a cited page can be shown as it was. Other formats, and older snapshots, have none. */
export async function loadBytes(store: Texts, documentKey: string): Promise<Uint8Array | undefined> {
  const key = fileKey(documentKey);
  const chunks: Buffer[] = [];
  for (let text = await store.text(`${key}.bytes.0`); text; text = await store.text(`${key}.bytes.${chunks.length}`))
    chunks.push(Buffer.from(text, "base64"));
  return chunks.length > 0 ? Buffer.concat(chunks) : undefined;
}

/** Whether `loadBytes` gives a PDF. */
export const hasPdf = async (store: Texts, key: string): Promise<boolean> =>
  !(await store.text(`${fileKey(key)}.picture`)) && (await store.text(`${fileKey(key)}.bytes.0`)) !== undefined;

export async function saveBytes(store: Texts, key: string, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at * CHUNK < bytes.length; at++)
    await store.saveText(
      `${key}.bytes.${at}`,
      Buffer.from(bytes.subarray(at * CHUNK, (at + 1) * CHUNK)).toString("base64"),
    );
}

/** A file that may hold scans is read again once OCR is installed. */
export const documentKey = (fileName: string, bytes: Uint8Array): string =>
  hashOf(READERS_VERSION, typeOf(fileName), isText(fileName) || hasOcr(), bytes);

const hasPages = (fileName: string): boolean => isPicture(fileName) || typeOf(fileName) === ".pdf";

const unreadable = (source: string, error: unknown): Warning => ({
  code: "source_unreadable",
  message: `${source}: ${messageOf(error)}`,
});

/** Parses only bytes that were never seen before. Gives the warnings, which are stored apart so that the text needn't be loaded. */
async function storeDocument(
  store: Texts,
  key: string,
  file: FileToRead,
  read: (file: FileToRead) => Promise<Reading>,
): Promise<string[]> {
  const known = await store.text(`${key}.warnings`);
  if (known) return JSON.parse(known);
  const refusal = await store.text(`${key}.refusal`);
  if (refusal) throw new InputError(refusal);
  const reading = await read(file);
  if ("refusal" in reading && !reading.refusal.startsWith("scanned")) throw new InputError(reading.refusal);
  if (isPicture(file.fileName)) await store.saveText(`${key}.picture`, "1");
  if (hasPages(file.fileName)) await saveBytes(store, key, file.bytes);
  if ("refusal" in reading) {
    // Else every run would put a folder's photographs through OCR again.
    await store.saveText(`${key}.refusal`, reading.refusal);
    throw new InputError(reading.refusal);
  }
  await store.saveText(key, reading.json);
  await store.saveText(`${key}.warnings`, JSON.stringify(reading.warnings));
  return reading.warnings;
}

/** Stores several inputs at once, and gives their outcomes in the inputs' order. */
async function storeInputs(
  store: Texts,
  inputs: readonly SourceInput[],
  { signal, onEvent }: Watching,
): Promise<{ input: SourceInput; outcome: Outcome }[]> {
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const read = createReader(stop);
  const report = fileProgress({ writer: onEvent }, "read", inputs.length);
  const inTurn = pLimit(1);
  const storing = new Map<string, Promise<string[]>>();

  async function storeInput({ source, fileName, bytes: load, unnamed }: SourceInput, at: number): Promise<Outcome> {
    stop.throwIfAborted();
    const bytes = await inTurn(load);
    if (unnamed && (await isOwnOutput(store, bytes))) {
      const message = `${source}: skipped, since Copydesk wrote it; name it outright to have it read`;
      return { warning: { code: "source_skipped", message } };
    }
    const key = documentKey(fileName, bytes);
    const stored =
      storing.get(key) ??
      storeDocument(store, key, { fileName, bytes }, (file) => read(file, () => report(source, at + 1)));
    storing.set(key, stored);
    const sha = hashOf(bytes);
    try {
      return { key, warnings: await stored, sha };
    } catch (error) {
      const isScan = error instanceof InputError && error.message.startsWith("scanned") && hasPages(fileName);
      if (!isScan) throw error;
      return { warning: unreadable(source, error), illegible: { key, sha } };
    }
  }

  // One more than the threads, so that a file is at hand when a thread is free. No others are held in memory.
  const outcomes = await pLimit(THREADS + 1).map(inputs, async (input, at) => {
    const outcome = await storeInput(input, at).catch((error: unknown): Outcome => {
      // Any other error stops the rest, and is thrown below once nothing uses the store.
      if (!(error instanceof InputError)) failure.abort(error);
      return { warning: unreadable(input.source, error) };
    });
    return { input, outcome };
  });
  stop.throwIfAborted();
  return outcomes;
}

/** A file that is given again is no copy of itself. */
function noteCopy(original: Entry, { source, path }: SourceInput): void {
  const { copies = [] } = original;
  const isItself = source === original.source || (path !== undefined && path === original.path);
  if (!isItself && !copies.includes(source)) original.copies = [...copies, source];
}

/** Stores the material after what `base` holds, so that the passages of `base` keep their ids. What can't be read becomes a warning. */
export async function takeSnapshot(
  store: Texts,
  base: Manifest,
  material: readonly SourceInput[],
  watching: Watching = {},
): Promise<Snapshot> {
  const { documents, warnings, illegible = [], origins } = structuredClone(base);
  const byKey = new Map(documents.map((entry) => [entry.key, entry]));
  const names = new Set(documents.map(({ source }) => source));
  const lastCopies = new Map<string, number>();
  const isHeldPage = ({ source, fetched }: SourceInput): boolean => fetched !== undefined && names.has(source);

  function takeName(name: string): string {
    let source = name;
    for (let copy = lastCopies.get(name) ?? 2; names.has(source); copy++) {
      source = `${name} (${copy})`;
      lastCopies.set(name, copy);
    }
    names.add(source);
    return source;
  }

  const wanted = material.filter((input) => !isHeldPage(input));
  for (const { input, outcome } of await storeInputs(store, wanted, watching)) {
    if (isHeldPage(input)) continue;
    if ("warning" in outcome) {
      warnings.push(outcome.warning);
      if (outcome.illegible) illegible.push({ source: input.source, path: input.path, ...outcome.illegible });
      continue;
    }
    // A copy of a document is no second witness, and would fill the hits with repeats.
    const original = byKey.get(outcome.key);
    if (original) {
      noteCopy(original, input);
      continue;
    }
    const { fetched, path } = input;
    const source = takeName(input.source);
    const entry = {
      source,
      key: outcome.key,
      ...(fetched && { fetched }),
      ...(path && { path, sha: outcome.sha }),
    };
    documents.push(entry);
    byKey.set(outcome.key, entry);
    warnings.push(...outcome.warnings.map((cause) => ({ code: "source_incomplete", message: `${source}: ${cause}` })));
  }
  return saveSnapshot(store, { documents, warnings, illegible, origins });
}

/** The warnings on the sources that were read in part, by source. */
export function warningsOn({ documents, warnings }: Manifest): Map<string, Warning[]> {
  const names = new Set(documents.map(({ source }) => source));
  const bySource = new Map<string, Warning[]>();
  for (const warning of warnings.filter(({ code }) => code === "source_incomplete")) {
    const starts = Array.from(warning.message.matchAll(/: /g), ({ index }) => warning.message.slice(0, index));
    const source = starts.find((each) => names.has(each));
    if (source) bySource.set(source, [...(bySource.get(source) ?? []), warning]);
  }
  return bySource;
}

/** The sources that couldn't be read at all, each with the cause. */
export const unreadableIn = (warnings: readonly Warning[]): { source: string; cause: string }[] =>
  warnings.flatMap(({ code, message }) => {
    const [source = "", ...cause] = message.split(": ");
    return code === "source_unreadable" ? { source, cause: cause.join(": ") } : [];
  });

/** The error for a snapshot that has no document. */
export function nothingRead({ warnings }: Manifest): InputError {
  const cause = warnings.find(({ code }) => code === "source_unreadable") ?? warnings[0];
  return new InputError(`No source could be read. ${cause?.message ?? "Give one with --source."}`);
}

/** The snapshot that a graph's state refers to, once its first node has taken one. */
export function snapshotOf({ sources: [source] }: { sources: readonly Source[] }): string {
  if (typeof source === "object" && "snapshot" in source) return source.snapshot;
  throw new Error("The sources have no snapshot: the router must run first.");
}

export const snapshotsIn = (sources: readonly Source[]): string[] =>
  sources.flatMap((source) => (typeof source === "object" && "snapshot" in source ? source.snapshot : []));

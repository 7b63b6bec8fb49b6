import { z } from "zod";
import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import type { Source } from "../options.ts";
import { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import { Document } from "./document.ts";
import { isOwnOutput } from "./own-outputs.ts";
import { isText, readDocument, typeOf } from "./readers/index.ts";
import { hasOcr } from "./readers/ocr/installed.ts";

/** Part of every document's key. Raise it when a reader's output changes, so that files are read again. */
const READERS_VERSION = 6;
/** Bytes in one stored text. */
const CHUNK = 3 * 1024 * 1024;

const Manifest = z.object({
  /** `fetched` is when a page was read from the web, `path` is where a file really lay, and `sha` a hash of its bytes. */
  documents: z.array(
    z.object({
      source: z.string(),
      key: z.string(),
      fetched: z.string().optional(),
      path: z.string().optional(),
      sha: z.string().optional(),
    }),
  ),
  warnings: z.array(Warning),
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

type Texts = Pick<RunStore, "text" | "saveText">;

export async function loadSnapshot(store: Texts, id: string): Promise<Snapshot> {
  const manifest = Manifest.safeParse(JSON.parse((await store.text(id)) ?? "null"));
  if (!manifest.success) throw new InputError(`No set of sources is stored under ${JSON.stringify(id)}.`);
  return { id, ...manifest.data };
}

export async function loadDocument(store: Texts, key: string): Promise<Document> {
  return Document.parse(JSON.parse((await store.text(key)) ?? "null"));
}

/** The bytes of a PDF, so that a cited page can be shown as it was. Other formats, and older snapshots, have none. */
export async function loadBytes(store: Texts, key: string): Promise<Uint8Array | undefined> {
  const chunks: Buffer[] = [];
  for (let text = await store.text(`${key}.bytes.0`); text; text = await store.text(`${key}.bytes.${chunks.length}`))
    chunks.push(Buffer.from(text, "base64"));
  return chunks.length > 0 ? Buffer.concat(chunks) : undefined;
}

async function saveBytes(store: Texts, key: string, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at * CHUNK < bytes.length; at++)
    await store.saveText(
      `${key}.bytes.${at}`,
      Buffer.from(bytes.subarray(at * CHUNK, (at + 1) * CHUNK)).toString("base64"),
    );
}

/** Parses only bytes that were never seen before. The warnings are stored apart, so that the text needn't be loaded. */
async function storeDocument(
  store: Texts,
  fileName: string,
  bytes: Uint8Array,
): Promise<{ key: string; warnings: string[] }> {
  const type = typeOf(fileName);
  // A file that may hold scans is read again once OCR is installed.
  const key = hashOf(READERS_VERSION, type, isText(fileName) || hasOcr(), bytes);
  const known = await store.text(`${key}.warnings`);
  if (known) return { key, warnings: JSON.parse(known) };
  const refusal = await store.text(`${key}.refusal`);
  if (refusal) throw new InputError(refusal);
  const document = await readDocument(fileName, bytes).catch(async (error: unknown) => {
    // Else every run would put a folder's photographs through OCR again.
    if (error instanceof InputError && error.message.startsWith("scanned"))
      await store.saveText(`${key}.refusal`, error.message);
    throw error;
  });
  await store.saveText(key, JSON.stringify(document));
  if (type === ".pdf") await saveBytes(store, key, bytes);
  await store.saveText(`${key}.warnings`, JSON.stringify(document.warnings));
  return { key, warnings: document.warnings };
}

/** Stores the material after what `base` holds, so that the passages of `base` keep their ids. What can't be read becomes a warning. */
export async function takeSnapshot(store: Texts, base: Manifest, material: readonly SourceInput[]): Promise<Snapshot> {
  const { documents, warnings } = structuredClone(base);
  const keys = new Set(documents.map(({ key }) => key));
  const names = new Set(documents.map(({ source }) => source));

  for (const { source: name, fileName, bytes, fetched, path, unnamed } of material) {
    try {
      if (fetched && names.has(name)) continue;
      const content = await bytes();
      if (unnamed && (await isOwnOutput(store, content))) {
        warnings.push({
          code: "source_skipped",
          message: `${name}: skipped, since Copydesk wrote it; name it outright to have it read`,
        });
        continue;
      }
      const stored = await storeDocument(store, fileName, content);
      // A copy of a document is no second witness, and would fill the hits with repeats.
      if (keys.has(stored.key)) continue;
      let source = name;
      for (let copy = 2; names.has(source); copy++) source = `${name} (${copy})`;
      documents.push({
        source,
        key: stored.key,
        ...(fetched && { fetched }),
        ...(path && { path, sha: hashOf(content) }),
      });
      keys.add(stored.key);
      names.add(source);
      warnings.push(...stored.warnings.map((cause) => ({ code: "source_incomplete", message: `${source}: ${cause}` })));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push({ code: "source_unreadable", message: `${name}: ${error.message}` });
    }
  }
  const id = hashOf({ documents, warnings });
  await store.saveText(id, JSON.stringify({ documents, warnings }));
  return { id, documents, warnings };
}

/** The snapshot that a graph's state refers to, once its first node has taken one. */
export function snapshotOf({ sources: [source] }: { sources: readonly Source[] }): string {
  if (typeof source === "object" && "snapshot" in source) return source.snapshot;
  throw new Error("The sources have no snapshot: the router must run first.");
}

export const snapshotsIn = (sources: readonly Source[]): string[] =>
  sources.flatMap((source) => (typeof source === "object" && "snapshot" in source ? source.snapshot : []));

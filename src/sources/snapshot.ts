import { extname } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../errors.ts";
import { hashOf } from "../hash.ts";
import type { Source } from "../options.ts";
import { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import { Document } from "./document.ts";
import { findFiles, readBytes } from "./files.ts";
import { readDocument } from "./readers/index.ts";

/** Part of every document's key. Raise it when a reader's output changes, so that files are read again. */
const READERS_VERSION = 1;

const Manifest = z.object({
  documents: z.array(z.object({ source: z.string(), key: z.string() })),
  warnings: z.array(Warning),
});

/** The sources as they were when a run began. `id` is a hash of their names and content. */
export type Snapshot = z.infer<typeof Manifest> & { id: string };

type Texts = Pick<RunStore, "text" | "saveText">;

/** A text that is given in place of a file is Markdown, unless its name says that it is plain. */
export const fileNameOf = (name: string): string => (/\.te?xt$/i.test(name) ? name : `${name}.md`);

export async function loadSnapshot(store: Texts, id: string): Promise<Snapshot> {
  const manifest = Manifest.safeParse(JSON.parse((await store.text(id)) ?? "null"));
  if (!manifest.success) throw new InputError(`No set of sources is stored under ${JSON.stringify(id)}.`);
  return { id, ...manifest.data };
}

export async function loadDocument(store: Texts, key: string): Promise<Document> {
  return Document.parse(JSON.parse((await store.text(key)) ?? "null"));
}

/** Reads and stores every source. One that can't be read becomes a warning, unless none can. */
export async function takeSnapshot(store: Texts, sources: readonly Source[]): Promise<Snapshot> {
  const documents = new Map<string, Snapshot["documents"][number]>();
  const warnings: Warning[] = [];

  async function add(source: string, fileName: string, bytesOf: () => Promise<Uint8Array>): Promise<void> {
    try {
      const bytes = await bytesOf();
      const key = hashOf(READERS_VERSION, extname(fileName).toLowerCase(), bytes);
      const stored = await store.text(key);
      const document: Document = stored ? JSON.parse(stored) : await readDocument(fileName, bytes);
      if (!stored) await store.saveText(key, JSON.stringify(document));
      // A copy of a document is no second witness, and would fill the hits with repeats.
      if (!documents.has(key)) documents.set(key, { source, key });
      warnings.push(
        ...document.warnings.map((cause) => ({ code: "source_incomplete", message: `${source}: ${cause}` })),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push({ code: "source_unreadable", message: `${source}: ${messageOf(error)}` });
    }
  }

  const found = await findFiles(sources.filter((source) => typeof source === "string"));
  warnings.push(...found.warnings.map((message) => ({ code: "source_skipped", message })));
  for (const file of found.files) await add(file, file, () => readBytes(file));
  for (const source of sources) {
    if (typeof source === "string") continue;
    if ("text" in source) {
      await add(source.name, fileNameOf(source.name), async () => Buffer.from(source.text));
      continue;
    }
    const earlier = await loadSnapshot(store, source.snapshot);
    for (const document of earlier.documents) documents.set(document.key, document);
    warnings.push(...earlier.warnings);
  }

  if (documents.size === 0) {
    const cause = warnings.find(({ code }) => code === "source_unreadable") ?? warnings[0];
    throw new InputError(`No source could be read. ${cause?.message ?? "Give one with --source."}`);
  }
  const manifest = { documents: [...documents.values()], warnings };
  const id = hashOf(manifest);
  await store.saveText(id, JSON.stringify(manifest));
  return { id, ...manifest };
}

import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../../src/errors.ts";
import { hashOf } from "../../src/hash.ts";
import { makePrivateFolder, PRIVATE } from "../../src/private-files.ts";
import type { Services } from "../../src/services.ts";
import { wholeText } from "../../src/sources/document.ts";
import { isSecret } from "../../src/sources/folders/secrets.ts";
import { isZip } from "../../src/sources/folders/zip.ts";
import { unzipped } from "../../src/sources/inputs.ts";
import { isOwnOutput } from "../../src/sources/own-outputs.ts";
import { loadDocument } from "../../src/sources/snapshot.ts";
import { titleOf } from "../../src/sources/sources.ts";
import { usableBytes } from "../../src/team/template/files.ts";
import { countWords } from "../../src/text/words.ts";
import { removeDocuments } from "../jobs/leftovers.ts";
import type { CollectedSource, Collection, Pattern } from "./api.ts";
import { pageAt } from "./excerpts.ts";
import { holdsBytes, loadPattern, patternNames, patternWith, removePattern, savePattern } from "./patterns.ts";
import { missing, type Upload } from "./requests.ts";
import { bySourceName } from "./source-order.ts";

const FORMAT = 1;
const MOST_SOURCES = 2000;
const ID = /^[\da-f]{16}$/;

export type { Upload };

type StoredSource = CollectedSource & { key: string };

/** Named sets of uploaded files. Each is a folder in the home, with a file's bytes and its description under one id. */
export interface Collections {
  list(): Promise<Collection[]>;
  /** Gives the one of that name, if there is one. */
  create(name: string): Promise<Collection>;
  /**
   * A file takes the place of an earlier one of its name. One that came in a folder is held to a folder's rules.
   * A zip is added as its files. The first of them is returned, and its warnings say which others were left out.
   */
  add(id: string, file: Upload): Promise<CollectedSource>;
  /** The whole collection, or one source of it. */
  remove(id: string, source?: string): Promise<void>;
  files(id: string, source?: string): Promise<Upload[]>;
  /** Keeps a template or an example in place of any earlier one. A source that is the same file stops being a source. */
  setPattern(id: string, pattern: Pattern, file: Upload): Promise<void>;
  removePattern(id: string, pattern: Pattern): Promise<void>;
  pattern(id: string, pattern: Pattern): Promise<Upload>;
}

const idOf = (name: string): string => hashOf(name.normalize()).slice(0, 16);
const readJson = async <T>(file: string): Promise<T> => JSON.parse(await readFile(file, "utf8"));

export function collectionsOf(services: Services): Collections {
  const root = join(services.settings().home, "collections");
  const exists = (id: string): boolean => ID.test(id) && existsSync(join(root, id, "collection.json"));

  function folderOf(id: string): string {
    if (!exists(id)) throw missing("collection");
    return join(root, id);
  }

  const descriptionsIn = async (id: string): Promise<string[]> =>
    (await readdir(join(root, id))).filter((file) => file.endsWith(".source.json"));

  async function load(id: string): Promise<Omit<Collection, "sources"> & { sources: StoredSource[] }> {
    const { format, name } = await readJson<{ format: number; name: string }>(join(folderOf(id), "collection.json"));
    if (format > FORMAT) throw new InputError(`The collection "${name}" is from a newer Copydesk. Upgrade to open it.`);
    const sources: StoredSource[] = [];
    for (const file of await descriptionsIn(id)) {
      // A source may be removed while the collection is listed.
      const source = await readJson<StoredSource>(join(root, id, file)).catch((error: unknown) =>
        existsSync(join(root, id, file)) ? Promise.reject(error) : undefined,
      );
      if (source) sources.push(source);
    }
    sources.sort(bySourceName);
    return { id, name, sources, patterns: await patternNames(join(root, id)) };
  }

  async function chosen(id: string, source: string | undefined): Promise<StoredSource[]> {
    const sources = (await load(id)).sources.filter((each) => source === undefined || each.id === source);
    if (source !== undefined && sources.length === 0) throw missing("source");
    return sources;
  }

  async function describe({ name, bytes }: Upload): Promise<StoredSource> {
    if (name.includes("/") && isSecret(name, bytes))
      throw new InputError(`${name}: skipped, since it looks like a file of keys. Add it by itself to have it read.`);
    if (name.includes("/") && (await isOwnOutput(services.store, bytes)))
      throw new InputError(`${name}: skipped, since Copydesk wrote it. Add it by itself to have it read.`);
    const { documents, warnings } = await services.sources.snapshot([{ name, bytes }], { mayBeEmpty: true });
    const key = documents[0]?.key;
    if (!key) throw new InputError(warnings[0]?.message ?? `${name} can't be read.`);
    const document = await loadDocument(services.store, key);
    const pages = Math.max(0, ...document.parts.slice(-1000).map((part) => pageAt(part, Infinity) ?? 0));
    return {
      id: idOf(name),
      key,
      name,
      title: titleOf(name, document),
      date: document.date,
      pages: pages || null,
      words: countWords(wholeText(document)),
      warnings: document.warnings,
    };
  }

  const saveDescription = (id: string, source: StoredSource): Promise<void> =>
    writeFileAtomic(join(root, id, `${source.id}.source.json`), JSON.stringify(source), PRIVATE);

  async function addFile(id: string, file: Upload): Promise<StoredSource> {
    const base = join(root, id, idOf(file.name));
    const earlier = existsSync(`${base}.source.json`) && (await readJson<StoredSource>(`${base}.source.json`));
    if (!earlier && (await descriptionsIn(id)).length >= MOST_SOURCES)
      throw new InputError(`${file.name}: a collection holds at most ${MOST_SOURCES} files.`);
    const use = await patternWith(join(root, id), file.bytes);
    if (use)
      throw new InputError(`${file.name}: skipped, since it is this collection's ${use}, which is never a source.`);
    const source = await describe(file);
    await writeFileAtomic(`${base}.bytes`, Buffer.from(file.bytes), PRIVATE);
    await saveDescription(id, source);
    if (earlier && earlier.key !== source.key) await removeDocuments(services, [earlier.key]);
    return source;
  }

  async function addZip(id: string, { name, bytes }: Upload): Promise<StoredSource> {
    const { material, warnings } = await unzipped({ source: name, fileName: name, bytes: async () => bytes });
    const added: StoredSource[] = [];
    const refusals: string[] = [];
    for (const { source, bytes: unpack } of material) {
      try {
        added.push(await addFile(id, { name: source, bytes: await unpack() }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refusals.push(error.message.startsWith(source) ? error.message : `${source}: ${error.message}`);
      }
    }
    const [first] = added;
    if (!first) throw new InputError(refusals[0] ?? `${name} can't be read.`);
    const described = { ...first, warnings: [...first.warnings, ...warnings, ...refusals] };
    await saveDescription(id, described);
    const addedIds = new Set(added.map((source) => source.id));
    const { sources } = await load(id);
    const outdated = sources.filter((source) => source.name.startsWith(`${name}/`) && !addedIds.has(source.id));
    if (outdated.length > 0) await removeSources(id, outdated);
    return described;
  }

  async function removeSources(id: string, sources: readonly StoredSource[]): Promise<void> {
    const keys = sources.map(({ key }) => key);
    await services.database.reclaim(() => removeDocuments(services, keys));
    for (const source of sources)
      for (const ending of ["source.json", "bytes"]) await rm(join(root, id, `${source.id}.${ending}`));
  }

  return {
    async list() {
      const all = await Promise.all((existsSync(root) ? await readdir(root) : []).filter(exists).map(load));
      return all.sort((a, b) => a.name.localeCompare(b.name));
    },
    async create(name) {
      const id = idOf(name.toLowerCase());
      makePrivateFolder(join(root, id));
      if (!exists(id))
        await writeFileAtomic(join(root, id, "collection.json"), JSON.stringify({ format: FORMAT, name }), PRIVATE);
      return load(id);
    },
    async add(id, file) {
      if (!exists(id)) throw missing("collection");
      return isZip(file.name) ? addZip(id, file) : addFile(id, file);
    },
    async remove(id, source) {
      await removeSources(id, await chosen(id, source));
      if (source === undefined) await rm(join(root, id), { recursive: true });
    },
    async files(id, source) {
      const files: Upload[] = [];
      for (const each of await chosen(id, source))
        files.push({ name: each.name, bytes: await readFile(join(root, id, `${each.id}.bytes`)) });
      if (files.length === 0) throw new InputError("This collection has no sources yet. Add some files first.");
      return files;
    },
    async setPattern(id, pattern, file) {
      const folder = folderOf(id);
      await usableBytes(pattern, file.name, async () => file.bytes);
      await savePattern(folder, pattern, file);
      const copies: StoredSource[] = [];
      for (const source of (await load(id)).sources)
        if (await holdsBytes(join(folder, `${source.id}.bytes`), file.bytes)) copies.push(source);
      if (copies.length > 0) await removeSources(id, copies);
    },
    removePattern: (id, pattern) => removePattern(folderOf(id), pattern),
    pattern: (id, pattern) => loadPattern(folderOf(id), pattern),
  };
}

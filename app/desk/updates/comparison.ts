import { z } from "zod";
import { TABLE_OF_DOCUMENTS } from "../../../src/research/tables/documents.ts";
import { documentKey, type Entry, fileKey, type Snapshot } from "../../../src/sources/snapshot.ts";
import type { Collection } from "../api.ts";
import type { Collections } from "../collections.ts";
import type { ComparedCollection } from "./api.ts";

const Described = z.object({ name: z.string(), key: z.string() });

export interface Comparison extends Omit<ComparedCollection, "mayBeOwn"> {
  /** How many of the run's files the collection still has as they were. */
  shared: number;
}

/** The files that a run was handed. Pages from the web and files on a disk are read again by themselves. */
const handedIn = ({ documents }: Snapshot): Entry[] =>
  documents.filter(({ source, path, fetched }) => !path && !fetched && source !== TABLE_OF_DOCUMENTS);

/**
 * Each file's name, and a key of its content. A key also names the release that read the file, so one that was added under
 * another release than the run's gets today's key from its bytes.
 */
async function keyedFiles(
  collections: Collections,
  { id, sources }: Collection,
  read: readonly Entry[],
): Promise<Map<string, string>> {
  const keys = new Map(sources.map((source) => Described.parse(source)).map(({ name, key }) => [name, key]));
  const held = new Set(read.map(({ key }) => fileKey(key)));
  const isInDoubt = (name: string): boolean => keys.has(name) && !held.has(keys.get(name) ?? "");
  if (!read.some(({ source }) => isInDoubt(source))) return keys;
  for (const { name, bytes } of await collections.files(id)) {
    if (isInDoubt(name)) keys.set(name, documentKey(name, bytes));
  }
  return keys;
}

/** A renamed file or a copy is no change. */
export async function compareCollection(
  collections: Collections,
  collection: Collection,
  snapshot: Snapshot,
): Promise<Comparison> {
  const read = handedIn(snapshot);
  const files = await keyedFiles(collections, collection, read);
  const readNames = new Set(read.map(({ source }) => source));
  const readKeys = new Set([...snapshot.documents, ...(snapshot.illegible ?? [])].map(({ key }) => fileKey(key)));
  const todaysKeys = new Set(files.values());
  const unread = new Set([...files].filter(([, key]) => !readKeys.has(key)).map(([name]) => name));
  const lost = read.filter(({ key }) => !todaysKeys.has(fileKey(key))).map(({ source }) => source);
  const changed = lost.filter((name) => files.has(name));
  return {
    id: collection.id,
    name: collection.name,
    added: [...unread].filter((name) => !readNames.has(name)),
    changed: [...new Set([...changed, ...[...unread].filter((name) => readNames.has(name))])],
    gone: lost.filter((name) => !files.has(name)),
    shared: read.length - lost.length,
  };
}

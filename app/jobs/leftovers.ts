import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import type { StoredRun } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { removeVectors } from "../../src/sources/index/vectors.ts";
import { removeIndexes } from "../../src/sources/keyword-index.ts";
import { fileKey, loadSnapshot } from "../../src/sources/snapshot.ts";
import { READING_SOURCES } from "../../src/sources/sources.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { forgetRulings } from "../../src/verify/memory.ts";

/** Where a run's input or state refers to stored texts. */
const HOLDING_KEYS = ["sources", "files", "stored", "form", "reports", "template", "like"] as const;
const Holder = z.object(Object.fromEntries(HOLDING_KEYS.map((key) => [key, z.unknown().optional()]))).catch({});

/** These get no files beyond those in their request, so their state matters only for what a model derived from those. */
const Settled = z.object({
  input: z.object({
    web: z.literal(false).optional(),
    fix: z.literal(false).optional(),
    revise: z.undefined().optional(),
  }),
});

const keysIn = (json: string): string[] =>
  Array.from(json.matchAll(/"(?:snapshot|stored)":"([\da-f]{64})"/g), ([, key = ""]) => key);

/** A run's state may refer to more than its request does: pages from the web, a fixed text, what a model read. */
async function keysOf(services: Services, { id, request }: StoredRun): Promise<string[]> {
  return keysIn(JSON.stringify([request, Holder.parse(await savedState(services, id, HOLDING_KEYS))]));
}

/** The keys, and with each snapshot's those of its documents. */
async function withDocuments({ store }: Services, keys: readonly string[]): Promise<Set<string>> {
  const all = new Set(keys);
  for (const key of new Set(keys)) {
    const snapshot = await loadSnapshot(store, key).catch((error: unknown) =>
      error instanceof InputError ? undefined : Promise.reject(error),
    );
    for (const document of [...(snapshot?.documents ?? []), ...(snapshot?.illegible ?? [])])
      all.add(fileKey(document.key));
  }
  return all;
}

/** Removes the stored texts that no run but `gone` and no queued request uses. `indexed` are those that an index may hold. */
async function removeUnused(
  services: Services,
  keys: readonly string[],
  gone: ReadonlySet<string>,
  indexed: ReadonlySet<string>,
  hasDerived = false,
): Promise<void> {
  const { store } = services;
  const others = (await store.openRequests()).flatMap(keysIn);
  for (const id of keys.length > 0 ? await store.runIds() : []) {
    const other = gone.has(id) ? undefined : await store.run(id);
    if (!other) continue;
    const isInItsRequest = !hasDerived && Settled.safeParse(other.request).success;
    others.push(...(isInItsRequest ? keysIn(JSON.stringify(other.request)) : await keysOf(services, other)));
  }
  const used = await withDocuments(services, others);
  const unused = keys.filter((key) => !used.has(key));
  // An index may have been made from a copy of another, so none is known to be free of these words. Each is rebuilt at need.
  if (unused.some((key) => indexed.has(key))) removeIndexes(services.settings().home);
  // The documents go before their snapshot, so that a second attempt still finds them.
  for (const key of unused.reverse()) await store.removeTexts(key);
}

/** Removes the sources and documents that only these runs use, and what was derived from them. */
export async function removeWhatOnlyTheyUse(services: Services, runs: readonly StoredRun[]): Promise<void> {
  const held: string[] = [];
  for (const run of runs) held.push(...(await keysOf(services, run)));
  const own = [...(await withDocuments(services, held))];
  const documents = new Set(own.filter((key) => !held.includes(key)));
  const requested = new Set(keysIn(JSON.stringify(runs.map(({ request }) => request))));
  const hasDerived = held.some((key) => !requested.has(key));
  for (const { id } of runs) await forgetRulings(services.store, id);
  await removeUnused(services, own, new Set(runs.map(({ id }) => id)), documents, hasDerived);
}

/** Removes the text of documents that were read outside any run, unless a run has used them since. */
export const removeDocuments = (services: Services, keys: readonly string[]): Promise<void> =>
  removeUnused(services, keys, new Set(), new Set(keys));

/** With the last run goes all that no run ever held: what was only searched or read, or was read for a run that never began. */
export async function emptyIfNoRunIsLeft({ store, settings }: Services): Promise<void> {
  const nobodyReads = await store.lock(READING_SOURCES);
  if (!nobodyReads) return;
  try {
    if ((await store.runs(1)).length > 0 || (await store.openRequests()).length > 0) return;
    removeIndexes(settings().home);
    removeVectors(settings().home);
    // What tells Copydesk's own files from the user's must outlast the runs.
    await store.removeTextsExcept("output.");
  } finally {
    await nobodyReads.release();
  }
}

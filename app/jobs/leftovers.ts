import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { savedState } from "../../src/runs/saved-state.ts";
import type { StoredRun } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { removeIndexes } from "../../src/sources/keyword-index.ts";
import { loadSnapshot } from "../../src/sources/snapshot.ts";
import { forgetRulings } from "../../src/verify/memory.ts";

/** Where a run's input or state refers to stored texts. */
const Holder = z
  .object({ sources: z.unknown(), files: z.unknown(), stored: z.unknown(), reports: z.unknown() })
  .partial()
  .catch({});
/** These get no texts beyond those in their request. */
const Settled = z.object({
  input: z.object({
    web: z.literal(false).optional(),
    fix: z.literal(false).optional(),
    revise: z.undefined().optional(),
  }),
});

const keysIn = (json: string): string[] =>
  Array.from(json.matchAll(/"(?:snapshot|stored)":"([\da-f]{64})"/g), ([, key = ""]) => key);

async function keysOf(services: Services, { id, request }: StoredRun): Promise<string[]> {
  const state = Settled.safeParse(request).success ? {} : Holder.parse(await savedState(services, id));
  return keysIn(JSON.stringify([request, state]));
}

/** The keys, and with each snapshot's those of its documents. */
async function withDocuments({ store }: Services, keys: readonly string[]): Promise<Set<string>> {
  const all = new Set(keys);
  for (const key of new Set(keys)) {
    const snapshot = await loadSnapshot(store, key).catch((error: unknown) =>
      error instanceof InputError ? undefined : Promise.reject(error),
    );
    for (const document of snapshot?.documents ?? []) all.add(document.key);
  }
  return all;
}

/** Removes the sources and documents that no other run and no queued request uses, and what was derived from them. */
export async function removeWhatOnlyItUses(services: Services, run: StoredRun): Promise<void> {
  const { store } = services;
  const own = await withDocuments(services, await keysOf(services, run));
  const others = (await store.openRequests()).flatMap(keysIn);
  for (const other of own.size > 0 ? await store.runs(2 ** 31 - 1) : [])
    if (other.id !== run.id) others.push(...(await keysOf(services, other)));
  const used = await withDocuments(services, others);
  const unused = [...own].filter((key) => !used.has(key));
  // An index may have been made from a copy of another, so none is known to be free of these words. Each is rebuilt at need.
  if (unused.length > 0) removeIndexes(services.settings().home);
  await forgetRulings(store, run.id);
  // The documents go before their snapshot, so that a second attempt still finds them.
  for (const key of unused.reverse()) await store.removeTexts(key);
}

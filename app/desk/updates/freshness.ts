import { InputError } from "../../../src/errors.ts";
import { shortNames } from "../../../src/sources/names.ts";
import { changesOnDisk } from "../../../src/sources/outdated.ts";
import { loadSnapshot, type Snapshot, snapshotsIn } from "../../../src/sources/snapshot.ts";
import { originsIn } from "../../../src/sources/update.ts";
import { type RefreshOptions, restsOnAnEarlierTable } from "../../jobs/refresh.ts";
import type { Desk } from "../desk.ts";
import { missing } from "../requests.ts";
import { stateOfRun } from "../view.ts";
import type { ComparedCollection, Freshness } from "./api.ts";
import { type Comparison, compareCollection } from "./comparison.ts";
import { ancestryOf, mayBeOwn, rememberCollection, rememberedCollection } from "./own-collection.ts";

/** Undefined for a run that can't be made again: it had no sources, or answers from a table. */
async function snapshotToRefresh({ services }: Desk, run: string): Promise<Snapshot | undefined> {
  const state = await stateOfRun(services, run);
  const [id] = snapshotsIn(state.sources ?? []);
  const snapshot = id ? await loadSnapshot(services.store, id) : undefined;
  return snapshot && !restsOnAnEarlierTable(snapshot, state) ? snapshot : undefined;
}

export async function freshnessOf(desk: Desk, run: string): Promise<Freshness> {
  const { services, collections } = desk;
  const snapshot = await snapshotToRefresh(desk, run);
  if (!snapshot) return { from: "nowhere" };
  const ancestry = await ancestryOf(desk, run);
  const remembered = await rememberedCollection(desk, ancestry);
  if (!remembered && originsIn(snapshot).patterns.length > 0) {
    const { added, changed, gone } = await changesOnDisk(services.store, snapshot, services.settings().roots);
    const shorten = shortNames(snapshot.documents.map(({ source }) => source));
    return { from: "paths", changes: { added, changed: changed.map(shorten), gone: gone.map(shorten) } };
  }
  const filled = (await collections.list()).filter(({ sources }) => sources.length > 0);
  if (filled.length === 0) return { from: "nowhere" };
  const compared: (Comparison & ComparedCollection)[] = [];
  for (const collection of filled) {
    const comparison = await compareCollection(collections, collection, snapshot);
    compared.push({ ...comparison, mayBeOwn: await mayBeOwn(desk, comparison, ancestry) });
  }
  const [only, other] = compared.filter((each) => each.mayBeOwn);
  // A file's name alone proves nothing.
  const evident = only && only.shared > 0 && !other ? only.id : undefined;
  const own = remembered ?? evident;
  if (own && !remembered) await rememberCollection(desk, run, own);
  return { from: "collection", own: compared.find(({ id }) => id === own)?.id ?? null, collections: compared };
}

/** What `refresh` must be given, so that a run ends up with a collection's files, or else with today's at its own paths. */
export async function sourcesForRefresh(
  desk: Desk,
  run: string,
  collection: string | undefined,
): Promise<Pick<RefreshOptions, "sources" | "without">> {
  const { services, collections } = desk;
  const snapshot = await snapshotToRefresh(desk, run);
  if (!snapshot) throw new InputError("This has no sources of its own, so it can't be brought up to date.");
  if (collection) {
    const chosen = (await collections.list()).find(({ id }) => id === collection);
    if (!chosen) throw missing("collection");
    const { gone } = await compareCollection(collections, chosen, snapshot);
    return { sources: await collections.files(collection), without: gone };
  }
  // A file that has left a folder goes by itself, and may come back. One that was named must be dropped by name.
  const { gone } = await changesOnDisk(services.store, snapshot, services.settings().roots);
  const { patterns } = originsIn(snapshot);
  const paths = snapshot.documents.flatMap(({ source, path }) => (path && gone.includes(source) ? path : []));
  return { without: paths.filter((path) => patterns.includes(path)) };
}

import { z } from "zod";
import type { Services } from "../../services.ts";
import { changesOnDisk } from "../../sources/outdated.ts";
import { loadSnapshot } from "../../sources/snapshot.ts";
import { savedState } from "../../stored/saved-state.ts";

const Sourced = z.object({ sources: z.tuple([z.object({ snapshot: z.string() })]) });

/** Gives the files that have changed, gone or come since a run read its sources. Each set of sources is looked at once. */
export function createChangeFinder(
  services: Pick<Services, "database" | "settings" | "store">,
): (runId: string) => Promise<string[]> {
  const { store, settings } = services;
  const bySnapshot = new Map<string, Promise<string[]>>();

  async function changedFiles(snapshot: string): Promise<string[]> {
    const { changed, gone, added } = await changesOnDisk(store, await loadSnapshot(store, snapshot), settings().roots);
    return [...changed, ...gone, ...added];
  }

  return async (runId) => {
    const state = Sourced.safeParse(await savedState(services, runId, ["sources"]));
    if (!state.success) return [];
    const [{ snapshot }] = state.data.sources;
    const files = bySnapshot.get(snapshot) ?? changedFiles(snapshot);
    bySnapshot.set(snapshot, files);
    return files;
  };
}

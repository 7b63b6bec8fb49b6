import { z } from "zod";
import type { RunStore, StoredRun } from "../../../src/runs/store.ts";
import type { Version } from "../api.ts";

const Input = z.object({
  after: z.string().optional(),
  revise: z.object({ instruction: z.string(), refresh: z.boolean().optional() }).optional(),
  refresh: z.boolean().optional(),
  correction: z.unknown().optional(),
  isRestored: z.boolean().default(false),
});

/** How a run came to be, as its stored request tells. */
export interface Origin extends Pick<StoredRun, "id" | "job" | "title" | "createdAt"> {
  /** The run that it is a follow-up to. */
  after: string | undefined;
  instruction: string;
  isRefresh: boolean;
  /** Nothing was asked of a model: a person typed, corrected a cell or went back. */
  isEdit: boolean;
}

function originOf({ id, job, title, createdAt, request }: StoredRun): Origin {
  const { after, revise, refresh, correction, isRestored } =
    z.object({ input: Input }).safeParse(request).data?.input ?? {};
  const isRefresh = (revise?.refresh ?? refresh) === true;
  const isEdit = isRestored || correction !== undefined || (revise?.instruction === "" && !isRefresh);
  return { id, job, title, createdAt, after, instruction: revise?.instruction ?? "", isRefresh, isEdit };
}

export interface Origins {
  of(id: string): Promise<Origin | undefined>;
  /** Every run that is a follow-up, oldest first. */
  followUps(): Promise<Origin[]>;
}

export function createOrigins(store: RunStore): Origins {
  /** A request never changes, and its run is long to load. */
  const known = new Map<string, Origin>();

  async function of(id: string): Promise<Origin | undefined> {
    if (known.has(id)) return known.get(id);
    const run = await store.run(id);
    if (run) known.set(id, originOf(run));
    return known.get(id);
  }

  return {
    of,
    async followUps() {
      const ids = new Set((await store.runIds()).reverse());
      for (const id of known.keys()) if (!ids.has(id)) known.delete(id);
      const found: Origin[] = [];
      for (const id of ids) {
        const origin = await of(id);
        if (origin?.after) found.push(origin);
      }
      return found;
    },
  };
}

/** A version and those that it descends from, newest first. */
export function lineOf(versions: readonly Version[], id: string): string[] {
  const line = [id];
  for (const version of versions.toReversed()) {
    if (version.id === line.at(-1) && version.parent) line.push(version.parent);
  }
  return line.filter((each) => versions.some((version) => version.id === each));
}

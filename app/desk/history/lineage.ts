import { z } from "zod";
import { type RunRequest, runRequests, runStamps, runsMark } from "../../../src/runs/requests.ts";
import type { Services } from "../../../src/services.ts";
import { withoutFolders } from "../../../src/sources/names.ts";
import { resultOf } from "../../jobs/runs.ts";

const RUNS_PER_QUERY = 200;

const Links = z.object({
  input: z.object({
    after: z.string().optional(),
    parent: z.string().optional(),
    revise: z
      .object({ run: z.string(), instruction: z.string().default(""), refresh: z.boolean().optional() })
      .optional(),
    refresh: z.boolean().optional(),
    correction: z.unknown().optional(),
    isRestored: z.boolean().optional(),
  }),
});

/** A run, and its place among the others. */
export interface LinkedRun extends Omit<RunRequest, "request"> {
  /** The run that it is a version of. */
  parent: string | null;
  /** The run that it is a follow-up to. It answers another question, so it is no version of that. */
  after: string | null;
  instruction: string;
  isRefresh: boolean;
  /** Nothing was asked of a model: a person typed, corrected a cell or went back. */
  isEdit: boolean;
}

/** A document's versions, oldest first. */
export type Family = [LinkedRun, ...LinkedRun[]];
/** A document, and then each follow-up to it or to another of them. */
export type Conversation = [Family, ...Family[]];

export interface Lineage {
  /** By id, oldest first. */
  runs: ReadonlyMap<string, LinkedRun>;
  /** By the id of each of its versions. */
  families: ReadonlyMap<string, Family>;
  conversations: Conversation[];
}

/** The runs come oldest first. */
function grouped(runs: readonly LinkedRun[]): Lineage {
  const families = new Map<string, Family>();
  const conversations = new Map<Family, Conversation>();
  for (const run of runs) {
    const joined = families.get(run.parent ?? "");
    joined?.push(run);
    const family = joined ?? [run];
    families.set(run.id, family);
    if (joined) continue;
    const followed = families.get(run.after ?? "");
    const conversation = followed && conversations.get(followed);
    conversation?.push(family);
    conversations.set(family, conversation ?? [family]);
  }
  return {
    runs: new Map(runs.map((run) => [run.id, run])),
    families,
    conversations: [...new Set(conversations.values())],
  };
}

/** Gives the function that tells how the stored runs belong together. It reads each run's request once. */
export function lineageReader({ database, store }: Services): () => Promise<Lineage> {
  let known = new Map<string, LinkedRun>();
  /** Those whose parent isn't known until they end. */
  const unsettled = new WeakSet<LinkedRun>();
  let last: { mark: string; lineage: Promise<Lineage> } | undefined;

  async function linked({ request, ...run }: RunRequest): Promise<LinkedRun> {
    const {
      after = null,
      parent,
      revise,
      refresh,
      correction,
      isRestored,
    } = Links.safeParse(request).data?.input ?? {};
    const isRefresh = (revise?.refresh ?? refresh) === true;
    // A run that a graph's own caller started has no request, and only its result names its parent.
    const whole = request === null ? await store.run(run.id) : undefined;
    const result = whole && resultOf(whole);
    const made = {
      ...run,
      title: withoutFolders(run.title),
      parent: revise?.run ?? parent ?? result?.parent ?? null,
      after,
      instruction: revise?.instruction ?? "",
      isRefresh,
      isEdit: isRestored || correction !== undefined || (revise?.instruction === "" && !isRefresh),
    };
    if (whole && (!result || result.status === "paused")) unsettled.add(made);
    return made;
  }

  async function read(): Promise<Lineage> {
    const runs = new Map(known);
    const stamps = await runStamps(database);
    // A deleted run's name may be given to another.
    const unread = stamps.filter(({ id, createdAt }) => runs.get(id)?.createdAt !== createdAt).map(({ id }) => id);
    for (let from = 0; from < unread.length; from += RUNS_PER_QUERY)
      for (const run of await runRequests(database, unread.slice(from, from + RUNS_PER_QUERY)))
        runs.set(run.id, await linked(run));
    const present = stamps.flatMap(({ id }) => runs.get(id) ?? []);
    known = new Map(present.filter((run) => !unsettled.has(run)).map((run) => [run.id, run]));
    return grouped(present);
  }

  return async () => {
    const mark = await runsMark(database);
    if (last?.mark !== mark) last = { mark, lineage: read() };
    try {
      return await last.lineage;
    } catch (error) {
      last = undefined;
      throw error;
    }
  };
}

import { z } from "zod";
import { Status } from "../../src/result.ts";
import type { StoredRun } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { withoutFolders } from "../../src/sources/names.ts";
import { resultOf, summaryOf } from "../jobs/runs.ts";
import type { Entry, RunState, Version } from "./api.ts";
import type { Work } from "./work.ts";

const MOST_ENTRIES = 200;

const Revising = z.object({
  input: z.object({
    revise: z.object({
      run: z.string(),
      instruction: z.string(),
      edits: z.array(z.unknown()),
      typed: z.unknown().optional(),
    }),
  }),
});

/** What a child run was asked to change. */
export const changeOf = ({ request }: StoredRun): z.infer<typeof Revising>["input"]["revise"] | undefined =>
  Revising.safeParse(request).data?.input.revise;

type Known = Version & Pick<Entry, "job" | "title"> & { words: string };

/** A document is a run and all that revise it. */
export interface History {
  stateOf(run: StoredRun): Promise<RunState>;
  /** Of the document that a run belongs to, oldest first. */
  versions(id: string): Promise<Version[]>;
  /** Those whose task, id or text holds each word of the query, newest first. */
  entries(query: string): Promise<Entry[]>;
}

export function historyOf(services: Services, work: Work): History {
  /** A finished run never changes, and its outcome is long to load. */
  const finished = new Map<string, Known>();

  async function stateOf(run: StoredRun): Promise<RunState> {
    if (work.has(run.id)) return "running";
    return Status.or(z.enum(["running", "stopped"])).parse((await summaryOf(services, run)).status);
  }

  async function describe(id: string): Promise<Known | undefined> {
    const run = await services.store.run(id);
    if (!run) return undefined;
    const [asked, result, state] = [changeOf(run), resultOf(run), await stateOf(run)];
    const edits = asked?.typed || asked?.edits.length ? "Your edits" : "More sources";
    const known = {
      id,
      job: run.job,
      title: withoutFolders(run.title),
      createdAt: run.createdAt,
      state,
      parent: asked?.run ?? result?.parent ?? null,
      change: asked ? asked.instruction || edits : result?.parent ? run.title : "First version",
      words: `${id} ${run.title} ${result?.final_output ?? ""}`.toLowerCase(),
    };
    if (!["running", "stopped", "paused"].includes(state)) finished.set(id, known);
    return known;
  }

  async function documents(): Promise<Known[][]> {
    const ids = new Set((await services.store.runIds()).reverse());
    for (const id of finished.keys()) if (!ids.has(id)) finished.delete(id);
    const families = new Map<string, Known[]>();
    for (const id of ids) {
      const run = finished.get(id) ?? (await describe(id));
      if (!run) continue;
      const family = families.get(run.parent ?? "") ?? [];
      family.push(run);
      families.set(id, family);
    }
    return [...new Set(families.values())];
  }

  return {
    stateOf,
    async versions(id) {
      const family = (await documents()).find((runs) => runs.some((run) => run.id === id)) ?? [];
      return family.map(({ id, parent, createdAt, state, change }) => ({ id, parent, createdAt, state, change }));
    },
    async entries(query) {
      const terms = query.toLowerCase().split(/\s+/);
      const entries = (await documents()).flatMap((family): Entry[] => {
        const [first, newest] = [family[0], family.findLast(({ state }) => state !== "stopped") ?? family[0]];
        if (!first || !newest || !family.some(({ words }) => terms.every((term) => words.includes(term)))) return [];
        const { id, createdAt, state } = newest;
        return [{ id, createdAt, state, root: first.id, job: first.job, title: first.title, versions: family.length }];
      });
      return entries.sort((a, b) => b.createdAt.localeCompare(a.createdAt)).slice(0, MOST_ENTRIES);
    },
  };
}

import { z } from "zod";
import { Status } from "../../src/result.ts";
import type { StoredRun } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { resultOf, summaryOf } from "../jobs/runs.ts";
import type { RunState, Version } from "./api.ts";
import type { HistoryEntry, Match } from "./history/api.ts";
import { changeInWords, columnNames, searchedText } from "./history/contents.ts";
import { type Conversation, type Family, type LinkedRun, lineageReader } from "./history/lineage.ts";
import { folded, matchingExcerpt, searchTerms, withMatchesMarked } from "./history/search.ts";
import type { Work } from "./work.ts";

const MOST_ENTRIES = 200;

const Revising = z.object({
  input: z.object({ revise: z.object({ run: z.string(), instruction: z.string() }) }),
});

/** What a child run was asked to change. */
export const changeOf = ({ request }: StoredRun): z.infer<typeof Revising>["input"]["revise"] | undefined =>
  Revising.safeParse(request).data?.input.revise;

/** What the history needs of a run's outcome. */
interface Described extends LinkedRun, Pick<Version, "state" | "change"> {
  columns: string[];
  text: string;
  /** Its id, title and text, as a search compares them. It is made at the first search. */
  searched?: string;
}

/** A document is a run and all that revise, refresh or correct it. A follow-up is a document of its own. */
export interface History {
  stateOf(run: StoredRun): Promise<RunState>;
  /** How a run came to be. */
  originOf(id: string): Promise<LinkedRun | undefined>;
  /** Every run that is a follow-up, oldest first. */
  followUps(): Promise<LinkedRun[]>;
  /** Of the document that a run belongs to, oldest first. */
  versions(id: string): Promise<Version[]>;
  /** One for each document with its follow-ups, if one of their runs holds each word of the query. Newest first. */
  entries(query: string): Promise<HistoryEntry[]>;
}

const lastActivity = (conversation: Conversation): string =>
  conversation
    .flat()
    .map(({ createdAt }) => createdAt)
    .sort()
    .at(-1) ?? "";

function holdsAll(run: Described, terms: readonly string[], title: string): boolean {
  run.searched ??= folded([run.id, run.title, run.parent ? run.change : "", run.text].join("\n"));
  const { searched } = run;
  return terms.every((term) => title.includes(term) || searched.includes(term));
}

function matchIn(run: Described, where: Match["where"], terms: readonly string[]): Match | null {
  const asked = where === "follow-up" ? run.title : "";
  const excerpt = matchingExcerpt([run.text, asked, run.parent ? run.change : ""].join("\n"), terms);
  return excerpt ? { id: run.id, where, excerpt } : null;
}

export function historyOf(services: Services, work: Work): History {
  const lineage = lineageReader(services);
  /** A finished run never changes, and its outcome is long to load. */
  const finished = new WeakMap<LinkedRun, Described>();

  async function stateOf(run: StoredRun): Promise<RunState> {
    if (work.has(run.id)) return "running";
    return Status.or(z.enum(["running", "stopped"])).parse((await summaryOf(services, run)).status);
  }

  async function describe(linked: LinkedRun, family: Family): Promise<Described | undefined> {
    if (finished.has(linked)) return finished.get(linked);
    const run = await services.store.run(linked.id);
    if (!run) return undefined;
    const result = resultOf(run);
    const state = await stateOf(run);
    const columns = columnNames(result);
    const parent = family.slice(0, family.indexOf(linked)).find(({ id }) => id === linked.parent);
    const earlier = parent && columns.length > 0 ? await describe(parent, family) : undefined;
    const change = linked.parent ? changeInWords(run, result, earlier?.columns ?? []) : "First version";
    // A form whose every answer passed is still not ready while a question is open.
    const isOpenForm = run.job === "fill" && state === "approved" && Boolean(result?.gaps.length);
    const described: Described = {
      ...linked,
      state: isOpenForm ? "needs_review" : state,
      change,
      columns,
      text: searchedText(run, result),
    };
    if (!["running", "stopped", "paused", "rejected"].includes(state)) finished.set(linked, described);
    return described;
  }

  /** The newest version that passes a test. Older ones are not loaded. */
  async function newestIn(family: Family, passes: (run: Described) => boolean): Promise<Described | undefined> {
    for (const linked of family.toReversed()) {
      const run = await describe(linked, family);
      if (run && passes(run)) return run;
    }
    return undefined;
  }

  /** Undefined if no run of the conversation has all the terms. The version that is shown comes first. */
  async function search(
    [family, ...followUps]: Conversation,
    shown: Described,
    terms: readonly string[],
  ): Promise<Match | null | undefined> {
    const title = folded(family[0].title);
    const hasTerms = (run: Described): boolean => holdsAll(run, terms, title);
    if (hasTerms(shown)) return matchIn(shown, "text", terms);
    for (const each of [...followUps, family]) {
      const run = await newestIn(each, hasTerms);
      if (run) return matchIn(run, each === family ? "earlier version" : "follow-up", terms);
    }
    return undefined;
  }

  async function entryFor(conversation: Conversation, terms: readonly string[]): Promise<HistoryEntry | undefined> {
    const [family, ...followUps] = conversation;
    const [first] = family;
    const shown = (await newestIn(family, ({ state }) => state !== "stopped")) ?? (await describe(first, family));
    if (!shown) return undefined;
    const match = terms.length > 0 ? await search(conversation, shown, terms) : null;
    if (match === undefined) return undefined;
    return {
      id: shown.id,
      root: first.id,
      job: first.job,
      title: first.title,
      markedTitle: withMatchesMarked(first.title, terms),
      createdAt: lastActivity(conversation),
      state: followUps.flat().some(({ id }) => work.has(id)) ? "running" : shown.state,
      versions: family.length,
      change: shown.parent ? shown.change : null,
      followUps: followUps.map(([{ id }]) => id),
      isFollowUp: first.after !== null,
      match,
    };
  }

  return {
    stateOf,
    originOf: async (id) => (await lineage()).runs.get(id),
    followUps: async () => [...(await lineage()).runs.values()].filter(({ after }) => after),
    async versions(id) {
      const family = (await lineage()).families.get(id);
      if (!family) return [];
      const versions: Version[] = [];
      for (const linked of family) {
        const run = await describe(linked, family);
        if (run)
          versions.push({
            id: run.id,
            parent: run.parent,
            createdAt: run.createdAt,
            state: run.state,
            change: run.change,
          });
      }
      return versions;
    },
    async entries(query) {
      const terms = searchTerms(query);
      const dated = (await lineage()).conversations.map((conversation) => ({
        conversation,
        at: lastActivity(conversation),
      }));
      const entries: HistoryEntry[] = [];
      for (const { conversation } of dated.reverse().sort((a, b) => b.at.localeCompare(a.at))) {
        const entry = await entryFor(conversation, terms);
        if (entry) entries.push(entry);
        if (entries.length === MOST_ENTRIES) break;
      }
      return entries;
    },
  };
}

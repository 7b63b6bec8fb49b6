import { z } from "zod";
import type { ResearchState, TeamState } from "../../graphs/state.ts";
import { leavesIn } from "../../src/document/draft.ts";
import type { RunEvent } from "../../src/events.ts";
import type { Article } from "../../src/render/article.ts";
import { byCode, publishedLeaves, uncheckedArticle } from "../../src/render/article.ts";
import type { RunRecord } from "../../src/render/record.ts";
import { skippedIn, WriteResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { shortName, withoutFolders } from "../../src/sources/names.ts";
import { loadSnapshot, snapshotsIn } from "../../src/sources/snapshot.ts";
import { newestCheckpointState, savedState } from "../../src/stored/saved-state.ts";
import type { Plan } from "../../src/team/plan.ts";
import { recordOf } from "../jobs/record.ts";
import { resultOf } from "../jobs/runs.ts";
import type { RunView, SourceRef } from "./api.ts";
import { blocksOf } from "./blocks.ts";
import type { Desk } from "./desk.ts";
import { changeOf } from "./history.ts";
import { missing } from "./requests.ts";

/** Any job's state, at any step, as far as it is the team's. Given `needed`, it may lack any other key. */
export const stateOfRun = async (
  services: Services,
  id: string,
  needed?: readonly (keyof TeamState)[],
): Promise<Partial<TeamState>> => z.custom<Partial<TeamState>>().parse((await savedState(services, id, needed)) ?? {});

/** While the researchers read, only their subgraph has the plan. */
const planOfResearch = async (services: Services, id: string): Promise<Plan | null | undefined> =>
  z.custom<Partial<ResearchState>>().parse((await newestCheckpointState(services, id)) ?? {}).plan;

export async function sourcesIn({ store }: Services, snapshots: readonly string[]): Promise<SourceRef[]> {
  const documents = (await Promise.all(snapshots.map((id) => loadSnapshot(store, id)))).flatMap(
    (each) => each.documents,
  );
  return documents.map(({ source, key }) => ({ source, key, name: shortName(source) }));
}

/** The draft as it stands, with the verdicts that have come. */
function draftSoFar({ drafts }: Partial<TeamState>, events: readonly RunEvent[]): Article {
  const article = uncheckedArticle(drafts?.at(-1)?.blocks ?? []);
  const verdicts = new Map(events.flatMap((each) => (each.type === "verdict" ? [[each.sentence, each] as const] : [])));
  for (const leaf of publishedLeaves(article)) {
    const heard = verdicts.get(leaf.id ?? "");
    if (heard?.text === leaf.text) Object.assign(leaf, { verdict: heard.verdict, reason: heard.reason });
    else leaf.reason = "It is waiting for the check.";
  }
  return article;
}

function articleOf({ article, documents = [], result }: RunRecord): Article {
  if (article) return article;
  if (documents.length === 0)
    return result.final_output ? [{ kind: "code", sentences: [byCode(result.final_output)] }] : [];
  return documents.flatMap(
    ({ file, article }): Article =>
      documents.length > 1 ? [{ kind: "title", sentences: [byCode(shortName(file))] }, ...article] : article,
  );
}

/** A download reports each percent, and reading each file. Only the last matters. */
const withLatestProgress = (events: RunEvent[]): RunEvent[] =>
  events.filter(({ type }, at) => !["loading", "reading"].includes(type) || events[at + 1]?.type !== type);

/** A result without its text, which is most of it. */
const Findings = WriteResult.omit({ sentences: true, document: true });

export async function viewOf({ services, work, history }: Desk, id: string): Promise<RunView> {
  const { store } = services;
  const wasWorking = work.has(id);
  const run = await store.run(id);
  const error = work.failureOf(id) ?? null;
  if (!run) throw error ? new Error(error) : missing("run");
  const isWorking = wasWorking || work.has(id);
  const stored = isWorking ? null : resultOf(run);
  const state = stored?.status ?? (isWorking ? "running" : await history.stateOf(run));
  // A paused run's state is a checkpoint, and so is whole, as its record needs.
  const saved = await stateOfRun(services, id, ["task", "sources", "plan", "drafts"]);
  // A table's page and a form's fetch their own rows.
  const hasText = run.job !== "table" && run.job !== "fill";
  const record = stored && hasText ? await recordOf(store, stored, saved) : null;
  const events = stored ? [] : withLatestProgress(await store.events(id));
  const drafted = saved.drafts && new Set(leavesIn(saved.drafts.at(-1)?.blocks ?? []).map(({ text }) => text));
  const [first] = await history.versions(id);
  const { task = run.title } = saved;
  const plan = saved.plan ?? (run.job === "write" && !stored ? await planOfResearch(services, id) : undefined);

  const result = stored && Findings.parse(stored);
  return {
    id,
    root: first?.id ?? id,
    job: run.job,
    task: withoutFolders(task),
    state,
    error,
    events,
    parent: changeOf(run)?.run ?? stored?.parent ?? null,
    instruction: changeOf(run)?.instruction ?? "",
    usage: await store.usage(id),
    seconds: state === "running" ? (await store.worked(id)) / 1000 : 0,
    plan:
      plan?.sections?.map(({ heading, question }) => heading || question) ?? (plan?.reading ? [] : (plan?.parts ?? [])),
    ...(await blocksOf(record ? articleOf(record) : draftSoFar(saved, events), record ?? {}, drafted)),
    language: record?.writtenIn ?? "",
    sources: await sourcesIn(services, snapshotsIn(saved.sources ?? [])),
    result: result && {
      summary: result.summary,
      awaiting: result.awaiting,
      outline_text: result.outline_text,
      read: result.read,
      gaps: result.gaps,
      conflicts: result.conflicts,
      removed: result.removed,
      skipped: skippedIn(stored),
      // A failed edit shows in the text itself.
      warnings: result.warnings.flatMap(({ code, message }) =>
        code === "edit_failed" ? [] : { code, message: withoutFolders(message) },
      ),
    },
  };
}

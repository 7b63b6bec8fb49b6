import { z } from "zod";
import type { DraftHistory } from "../../src/document/history.ts";
import { draftHistory } from "../../src/document/history.ts";
import { InputError } from "../../src/errors.ts";
import type { RunEvent } from "../../src/events.ts";
import type { CallHistory } from "../../src/models/history.ts";
import { callHistory } from "../../src/models/history.ts";
import { Citations, parseOptions, Source, wholeNumber } from "../../src/options.ts";
import { wholeResult } from "../../src/questions/versions.ts";
import { Result } from "../../src/result.ts";
import { callCosts } from "../../src/runs/call-costs.ts";
import { type RoleHistory, roleHistory } from "../../src/runs/history.ts";
import type { StoredRun } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { emptyIfNoRunIsLeft, removeWhatOnlyTheyUse } from "./leftovers.ts";
import { checkOutputs, isReport, OutputFiles, saveOutputs } from "./outputs.ts";
import { locked, removeRun } from "./run.ts";
import { checkTrackedFile, saveTrackedChanges, TrackedFile } from "./tracked-changes.ts";

const RunsOptions = z.strictObject({
  run: z.string().optional(),
  calls: z.boolean().default(false),
  events: z.boolean().default(false),
  citations: Citations.optional(),
  delete: z.boolean().default(false),
  limit: wholeNumber(1, 100_000).default(50),
  out: OutputFiles,
  trackChanges: TrackedFile,
});
export type RunsOptions = z.input<typeof RunsOptions>;

export interface RunSummary {
  run_id: string;
  job: string;
  title: string;
  created_at: string;
  /** A result's status, or `running`, `stopped` or `deleted`. */
  status: string;
}

export interface RunHistory extends RunSummary {
  /** Each hand-off, in order. */
  steps: { role: string; started_at: string; seconds: number }[];
  drafts: DraftHistory[];
  roles: RoleHistory[];
  /** Only with `calls`. */
  calls?: CallHistory[];
  /** Only with `events`. A run of stored formats 1 to 3 has none. */
  events?: RunEvent[];
  result: Result | null;
}

export async function storedRun({ store }: Services, id: string): Promise<StoredRun> {
  const run = await store.run(id);
  if (!run) throw new InputError(`There is no run named ${JSON.stringify(id)}. \`copydesk runs\` lists them.`);
  return run;
}

export async function sourcesOfRun(services: Services, id: string): Promise<Source[]> {
  return (
    z.object({ sources: z.array(Source) }).safeParse(await savedState(services, id, ["sources"])).data?.sources ?? []
  );
}

/** Tested, not parsed: parsing would strip what a job adds to a sentence, such as a finding's file and line. */
const WholeResult = z.custom<Result>((result) => Result.safeParse(result).success);

export const resultOf = ({ outcome }: StoredRun): Result | null =>
  z.object({ result: WholeResult }).safeParse(outcome).data?.result ?? null;

export async function summaryOf({ store }: Services, run: StoredRun): Promise<RunSummary> {
  let status: string | undefined = resultOf(run)?.status;
  if (!status) {
    const lock = await store.lock(run.id);
    await lock?.release();
    status = lock ? "stopped" : "running";
  }
  return { run_id: run.id, job: run.job, title: run.title, created_at: run.createdAt, status };
}

/** Deletes runs together. It deletes none unless it has the lock of each. */
export async function deleteRuns(services: Services, all: readonly StoredRun[], held = 0): Promise<void> {
  const next = all[held];
  if (next) return locked(services, next.id, {}, () => deleteRuns(services, all, held + 1));
  for (const { id, job } of all) if (job === "code") await (await import("./code.ts")).removeTraces(services, id);
  await services.database.reclaim(async () => {
    await removeWhatOnlyTheyUse(services, all);
    for (const { id } of all) await removeRun(services, id);
    await emptyIfNoRunIsLeft(services);
  });
}

/** Lists runs, or gives one run's history and saves its outputs, or deletes one. */
export async function runs(services: Services, given: RunsOptions): Promise<{ runs: RunSummary[] } | RunHistory> {
  const { store } = services;
  const options = parseOptions(RunsOptions, given);
  if (options.run === undefined) {
    if (options.delete || options.calls || options.events || options.trackChanges)
      throw new InputError("Name a run, as in `copydesk runs <run> --calls`.");
    if (options.out.length > 0) throw new InputError("Name a run, as in `copydesk runs <run> --out page.html`.");
    return { runs: await Promise.all((await store.runs(options.limit)).map((run) => summaryOf(services, run))) };
  }

  const run = await storedRun(services, options.run);
  const steps = await store.steps(run.id);
  const saved = await savedState(services, run.id);
  const result = resultOf(run);
  const history: RunHistory = {
    ...(await summaryOf(services, run)),
    steps: steps.map(({ role, startedAt, milliseconds }) => ({
      role,
      started_at: startedAt,
      seconds: milliseconds / 1000,
    })),
    drafts: draftHistory(saved),
    roles: roleHistory(steps, await callCosts(services.database, run.id)),
    ...(options.calls && { calls: (await store.calls(run.id)).map(callHistory) }),
    ...(options.events && { events: await store.events(run.id) }),
    result: result && (await wholeResult(services, result)),
  };
  if (options.out.length > 0) {
    if (!history.result) {
      const next = history.status === "running" ? "Wait for it to end" : `To go on: copydesk resume ${run.id}`;
      throw new InputError(`The run "${run.id}" has no result to save yet. ${next}`);
    }
    await checkOutputs(services, options.out, await sourcesOfRun(services, run.id), run.job);
    const text = options.out.find((file) => !isReport(file, run.job));
    const isPlan = "outline_text" in history.result && /\.md$/i.test(text ?? "");
    if (text && !history.result.final_output && !isPlan)
      throw new InputError(`Can't write ${text}: the run "${run.id}" has no text to save. Use .html or .json.`);
    await saveOutputs(services, options.out, history.result, options.citations && { citations: options.citations });
  }
  if (history.result) {
    await checkTrackedFile(
      services,
      options.trackChanges,
      options.trackChanges ? await sourcesOfRun(services, run.id) : [],
    );
    await saveTrackedChanges(services, options.trackChanges, history.result);
  }
  if (!options.delete) return history;
  await deleteRuns(services, [run]);
  return { ...history, status: "deleted" };
}

import { isAbsolute } from "node:path";
import { z } from "zod";
import type { TeamState } from "../../graphs/state.ts";
import { InputError, ModelError } from "../errors.ts";
import type { Runtime } from "../events.ts";
import { warn } from "../events.ts";
import { chooseCheckers, chooseLineup, isEmbedded, isNone } from "../models/lineup.ts";
import type { TeamContext } from "../options.ts";
import type { QuestionsState } from "../questions/state.ts";
import { wholeResult } from "../questions/versions.ts";
import type { Warning } from "../result.ts";
import { Result } from "../result.ts";
import type { Lineup, Run } from "../runs/run.ts";
import type { Services } from "../services.ts";
import { fenceAround } from "../sources/folders/roots.ts";
import { loadSnapshot, type Snapshot, snapshotsIn } from "../sources/snapshot.ts";
import { stateToContinue } from "../stored/saved-state.ts";
import { isTableResult, TableResult } from "../table-result.ts";

/** A finished text that another run starts from. */
export interface Parent {
  job: "write";
  state: TeamState;
  result: Result;
}

/** The same for a table or a form. */
export interface TableParent {
  job: "table" | "fill";
  state: QuestionsState;
  result: TableResult;
}

type Job = (Parent | TableParent)["job"];

type Needs = Pick<Services, "database" | "settings" | "sources" | "store">;

const WritersState = z.custom<TeamState>(
  (state) => z.object({ run: z.object({}), drafts: z.array(z.unknown()) }).safeParse(state).success,
);

const AnswersState = z.custom<QuestionsState>(
  (state) => z.object({ run: z.object({}), rows: z.array(z.unknown()) }).safeParse(state).success,
);

/** Where a source lay, if it was a file. A name that looks like a path counts, unless a server's caller could have made it up. */
function pathOnDisk({ source, path }: Snapshot["documents"][number], { served }: Run): string | undefined {
  if (path) return path;
  return isAbsolute(source) && !served ? source : undefined;
}

/** A text or page that is no file has no place within the roots, so only a run that was itself served may have one. */
async function liesWithin(
  roots: readonly string[],
  { store }: Needs,
  { sources, run }: Pick<TeamState, "sources" | "run">,
): Promise<boolean> {
  const fence = await fenceAround(roots);
  const documents = (await Promise.all(snapshotsIn(sources).map((id) => loadSnapshot(store, id)))).flatMap(
    (each) => each.documents,
  );
  for (const document of documents) {
    const path = pathOnDisk(document, run);
    if (path ? await fence(path) : !run.served) return false;
  }
  return documents.length > 0 || run.served === true;
}

const WHAT_IT_TAKES = { write: "a text from `write` or `revise`", table: "a table", fill: "a filled form" };

/** Loads a finished run of one of some jobs. */
export async function loadFinished(services: Needs, id: string, jobs: readonly Job[]): Promise<Parent | TableParent> {
  const { roots } = services.settings();
  const run = await services.store.run(id);
  const job = jobs.find((each) => each === run?.job);
  const saved = job && (await stateToContinue(services, id));
  const text = WritersState.safeParse(saved).data;
  const answers = AnswersState.safeParse(saved).data;
  const state = text ?? answers;
  const name = JSON.stringify(id);
  // A run's name can be guessed, so the answer must not tell whether one exists.
  if (roots && !(state && (await liesWithin(roots, services, state))))
    throw new InputError(`There is no written text named ${name} whose sources all lie within COPYDESK_ROOTS.`);
  if (!run) throw new InputError(`There is no run named ${name}. \`copydesk runs\` lists them.`);
  if (!job)
    throw new InputError(
      `The run ${name} is a ${run.job} run. This takes only ${jobs.map((each) => WHAT_IT_TAKES[each]).join(", or ")}.`,
    );
  const result = z.object({ result: job === "write" ? Result : TableResult }).safeParse(run.outcome).data?.result;
  if (!result || result.status === "paused")
    throw new InputError(`The run ${name} is not finished. To go on with it: copydesk resume ${id}`);
  if (text) return { job: "write", state: text, result };
  if (answers && job !== "write" && isTableResult(result))
    return { job, state: answers, result: await wholeResult(services, result) };
  throw new InputError(`The run ${name} kept its drafts in Studio or in your own graph. Write it again.`);
}

export async function loadParent(services: Needs, id: string): Promise<Parent> {
  const parent = await loadFinished(services, id, ["write"]);
  if (parent.job !== "write") throw new Error(`The run "${id}" is no text.`);
  return parent;
}

/** A child works with its parent's models unless it names another, so that no source goes to a provider unasked. */
export function contextOfChild(
  { run }: Pick<TeamState, "run">,
  asked: TeamContext,
  { settings }: Pick<Services, "settings">,
): TeamContext {
  const inherited = {
    ...asked,
    instructions: { ...run.instructions, ...asked.instructions },
    readTokens: asked.readTokens ?? run.readTokens,
    effort: asked.effort ?? run.effort,
    offline: asked.offline || run.offline,
  };
  if (asked.model || isNone(settings().model)) return inherited;
  // A judge that the steps imply is not named, since one that is named must load.
  const impliedJudge = run.steps === "large" ? "model" : "local";
  const judge = run.model === "none" || run.judge === impliedJudge ? undefined : run.judge;
  return {
    ...inherited,
    model: run.model,
    models: { ...run.models, ...asked.models },
    steps: asked.steps ?? run.steps,
    judge: asked.judge ?? judge,
  };
}

/** Edits need a judge and no writer. Where the parent's chat model is none or can't be had, the embedded judge does. */
export async function chooseEditCheckers(
  services: Pick<Services, "models" | "settings">,
  context: TeamContext,
  named: string | undefined,
  runtime: Runtime,
): Promise<{ lineup: Lineup; warnings: Warning[] }> {
  const embedded = { ...context, model: "local:", judge: context.judge === "model" ? undefined : context.judge };
  if (isNone(named ?? services.settings().model)) return chooseCheckers(services, context, false, runtime);
  if (isNone(context.model) || isEmbedded(context.model ?? ""))
    return chooseCheckers(services, embedded, false, runtime);
  try {
    return await chooseLineup(services, context, true, runtime);
  } catch (error) {
    if (named || !(error instanceof InputError || error instanceof ModelError)) throw error;
    const warning = warn(runtime, "model_unavailable", `The embedded judge checks the edits. ${error.message}`);
    const { lineup, warnings } = await chooseCheckers(services, embedded, false, runtime);
    return { lineup, warnings: [warning, ...warnings] };
  }
}

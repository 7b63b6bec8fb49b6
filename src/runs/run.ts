import { randomBytes } from "node:crypto";
import { InputError } from "../errors.ts";
import type { Effort, JudgeKind, Steps, TeamContext } from "../options.ts";
import type { RunStore } from "./store.ts";

/** The models that a run began with, after defaults and fallbacks. */
export interface Lineup {
  /** "provider:name" in full, or "none". */
  model: string;
  /** The roles that have a model of their own. */
  models: Partial<Record<string, string>>;
  judge: JudgeKind;
  steps: Steps;
  reranker: boolean;
  embedder?: true;
  /** The most that goes into a prompt that works on a batch or a selection, such as a judge's. */
  evidenceTokens: number;
  /** The smallest window among the chat models. */
  window: number;
  offline: boolean;
}

/** Who works on a run, and their limits. It lives in state, because a graph's context is gone on resume. */
export interface Run extends Lineup {
  id: string;
  maxRevisions: number;
  /** The reading budget, where the user set one. */
  readTokens?: number | undefined;
  effort?: Effort | undefined;
  tokenBudget: number | null;
  /** In seconds. */
  timeLimit: number | null;
  maxParallelCalls: number;
  pause: boolean;
  /** Nobody can answer a pause. */
  unattended?: boolean | undefined;
  /** It ran for someone who may read only below COPYDESK_ROOTS. */
  served?: true;
  /** The user's own, by role. */
  instructions: Partial<Record<string, string>>;
}

export const modelFor = ({ model, models }: Lineup, role: string): string => models[role] ?? model;

/** Sorts by day, and is short enough to type. */
export const newRunId = (): string =>
  `${new Date().toISOString().slice(0, 10).replaceAll("-", "")}-${randomBytes(4).toString("hex")}`;

/** Enters a run in the store, unless its job has already, and starts its clock now that the models are loaded. */
export async function openRun(
  store: RunStore,
  { job, title }: { job: string; title: string },
  lineup: Lineup,
  context: Partial<TeamContext> & Pick<TeamContext, "maxParallelCalls">,
): Promise<Run> {
  const {
    run: id = newRunId(),
    maxRevisions = 0,
    tokenBudget = null,
    timeLimit = null,
    maxParallelCalls,
    pause = false,
    instructions = {},
  } = context;
  if ((await store.run(id))?.outcome) throw new InputError(`A run named "${id}" already exists. Choose another name.`);
  await store.begin({ id, job, title, request: null });
  await store.wake(id);
  return {
    id,
    ...lineup,
    maxRevisions,
    readTokens: context.readTokens,
    effort: context.effort,
    tokenBudget,
    timeLimit,
    maxParallelCalls,
    pause,
    unattended: context.unattended,
    instructions,
  };
}

import type { JudgeKind, Steps } from "../options.ts";

/** The models that a run began with, after defaults and fallbacks. */
export interface Lineup {
  /** "provider:name" in full, or "none". */
  model: string;
  judge: JudgeKind;
  steps: Steps;
  reranker: boolean;
  /** The most evidence that goes into one prompt, whatever the size of the sources. */
  evidenceTokens: number;
  offline: boolean;
}

/** Who works on a run, and their limits. It lives in state, because a graph's context is gone on resume. */
export interface Run extends Lineup {
  id: string;
  maxRevisions: number;
  tokenBudget: number | null;
  maxParallelCalls: number;
}

import type { RunEvent } from "../events.ts";
import type { Usage } from "../result.ts";
import type { Database } from "./database.ts";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Completion {
  text: string;
  /** The model stopped at its token limit, or was stopped. */
  truncated: boolean;
  /** Set where the model or its provider declined, in their words. */
  refusal?: string | undefined;
  /** Set where the provider says that the reply is not to be used. */
  spoiled?: string | undefined;
  inputTokens: number;
  cachedTokens?: number | undefined;
  outputTokens: number;
}

/** One finished model call. `key` is a hash of all that was asked. */
export interface Call extends Completion {
  key: string;
  role: string;
  model: string;
  messages: Message[];
  startedAt: string;
  milliseconds: number;
  /** Why the reply could not be used, if it couldn't. */
  fault: string | null;
}

/** One node's finished turn. */
export interface Step {
  role: string;
  startedAt: string;
  milliseconds: number;
}

export interface StoredRun {
  id: string;
  /** The graph that works on it. */
  job: string;
  /** The task, or the files that are checked. */
  title: string;
  createdAt: string;
  /** All that it takes to start the run again. Null for one that a graph's own caller started. */
  request: unknown;
  /** Null until the run ends or pauses. */
  outcome: unknown;
  /** Its output files have been written. */
  delivered: boolean;
}

/** All that outlives a process, but for checkpoints. */
export interface RunStore {
  /** Does nothing if the run exists. */
  begin(run: Pick<StoredRun, "id" | "job" | "title" | "request">): Promise<void>;
  /** Starts the run's clock again, after a wait that is not its own work. */
  wake(id: string): Promise<void>;
  /** The milliseconds that the run has worked. */
  worked(id: string): Promise<number>;
  finish(id: string, outcome: unknown): Promise<void>;
  deliver(id: string): Promise<void>;
  /** Whether a stored run has written its result to this absolute path. */
  wasDeliveredTo(path: string): Promise<boolean>;
  run(id: string): Promise<StoredRun | undefined>;
  /** Newest first. */
  runs(limit: number): Promise<StoredRun[]>;
  /** Of all runs, newest first. */
  runIds(): Promise<string[]>;
  /** Removes the run with its calls, steps and events, and the answered requests that it served. */
  remove(id: string): Promise<void>;
  lock: Database["lock"];

  call(runId: string, key: string): Promise<Call | undefined>;
  calls(runId: string): Promise<Call[]>;
  saveCall(runId: string, call: Call): Promise<void>;
  usage(runId: string): Promise<Usage>;
  steps(runId: string): Promise<Step[]>;
  saveStep(runId: string, step: Step): Promise<void>;
  /** In order, from the one after a number. */
  events(runId: string, after?: number): Promise<RunEvent[]>;
  /** Gives the event the run's next number. Only the holder of the run's lock may call it. */
  saveEvent(runId: string, event: RunEvent): Promise<RunEvent>;
  /**
   * The state of a finished run, or the latest of one whose checkpoints are kept elsewhere, as Studio's are. Given
   * `needed`, it may lack any other key.
   */
  state(runId: string, needed?: readonly string[]): Promise<unknown>;
  saveState(runId: string, state: object): Promise<void>;
  /** For a run that goes on after its end. Its checkpoints then count again. */
  removeState(runId: string): Promise<void>;

  /** Texts are kept under a hash of their content, once for all runs. */
  text(key: string): Promise<string | undefined>;
  saveText(key: string, text: string): Promise<void>;
  /** Removes the texts whose keys start so, or of those only the ones that hold some words. */
  removeTexts(prefix: string, holding?: string): Promise<void>;
  /** Removes every text whose key doesn't start so. */
  removeTextsExcept(prefix: string): Promise<void>;
  /** The queue's requests that have no reply yet, as JSON. */
  openRequests(): Promise<string[]>;
}

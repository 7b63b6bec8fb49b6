import type { Usage } from "../result.ts";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Completion {
  text: string;
  /** The model stopped at its token limit, or was stopped. */
  truncated: boolean;
  inputTokens: number;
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
}

export interface StoredRun {
  id: string;
  /** The graph that works on it. */
  job: string;
  createdAt: string;
  /** The graph's input and settings. */
  request: unknown;
  /** Null until the run ends. */
  outcome: unknown;
}

/** All that outlives a process, but for checkpoints. It is asynchronous so that a database server can stand behind it. */
export interface RunStore {
  /** Does nothing if the run exists. */
  begin(run: Pick<StoredRun, "id" | "job" | "request">): Promise<void>;
  finish(id: string, outcome: unknown): Promise<void>;
  run(id: string): Promise<StoredRun | undefined>;
  /** Resolves to the function that releases the lock, or to undefined while another holder is alive. */
  lock(id: string): Promise<(() => Promise<void>) | undefined>;
  call(runId: string, key: string): Promise<Call | undefined>;
  saveCall(runId: string, call: Call): Promise<void>;
  usage(runId: string): Promise<Usage>;
  /** Texts are kept under a hash of their content, once for all runs. */
  text(key: string): Promise<string | undefined>;
  saveText(key: string, text: string): Promise<void>;
}

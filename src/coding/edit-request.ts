import type { Runtime } from "../events.ts";
import type { Answer, Ask } from "../models/ask.ts";
import type { Run } from "../runs/run.ts";
import type { Edit } from "./workspace/edits.ts";
import type { filesAt } from "./workspace/tree.ts";

/** What the built-in coder is given, in either way of working. */
export interface EditRequest {
  brief: { objective: string; subtask: string; attempt: number; failing_output: string };
  /** The files to show, the most relevant first. */
  paths: readonly string[];
  files: Awaited<ReturnType<typeof filesAt>>;
  /** Why some edits can't be applied, if they can't. */
  faultOf(edits: Edit[]): string | undefined;
  run: Run;
  runtime: Runtime;
}

export type ProposeEdits = (
  request: EditRequest,
  ask: Ask,
) => Promise<Answer<{ edits: Edit[]; blocker: string | null }>>;

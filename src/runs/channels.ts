import { Annotation } from "@langchain/langgraph";
import type { CheckedSentence, Conflict, DocumentNode, Gap, Read, Status, Usage, Warning } from "../result.ts";

export const appending = <T>() => Annotation<T[]>({ reducer: (all, more) => all.concat(more), default: () => [] });

/** The keys of a `Result`, but for `route`. */
export const resultChannels = {
  run_id: Annotation<string>,
  parent: Annotation<string | undefined>,
  status: Annotation<Status | null>,
  summary: Annotation<string>,
  final_output: Annotation<string>,
  sentences: Annotation<CheckedSentence[]>,
  document: Annotation<DocumentNode[] | undefined>,
  removed: Annotation<CheckedSentence[]>,
  gaps: Annotation<Gap[]>,
  conflicts: Annotation<Conflict[]>,
  warnings: Annotation<Warning[]>,
  usage: Annotation<Usage>,
  read: Annotation<Read | undefined>,
};

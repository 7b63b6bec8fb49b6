import { Annotation } from "@langchain/langgraph";
import type {
  CheckedSentence,
  Conflict,
  DocumentNode,
  Gap,
  Read,
  Status,
  TextChange,
  Usage,
  Warning,
} from "../result.ts";
import { distinct } from "../result.ts";

export const appending = <T>() => Annotation<T[]>({ reducer: (all, more) => all.concat(more), default: () => [] });

/** A key that holds its last value, and has one from the start. */
export const latest = <T>(initial: () => T) => Annotation<T>({ reducer: (_, newest) => newest, default: initial });

/** The keys of a `Result`, but for `route`. */
export const resultChannels = {
  final_output: Annotation<string>,
  run_id: Annotation<string>,
  parent: Annotation<string | undefined>,
  status: Annotation<Status | null>,
  summary: Annotation<string>,
  revisions: Annotation<number>,
  sentences: Annotation<CheckedSentence[]>,
  document: Annotation<DocumentNode[] | undefined>,
  removed: latest<CheckedSentence[]>(() => []),
  changes: Annotation<TextChange[] | undefined>,
  gaps: latest<Gap[]>(() => []),
  conflicts: latest<Conflict[]>(() => []),
  /** Each node adds its own, and the last may give them all again. */
  warnings: Annotation<Warning[]>({ reducer: (all, more) => distinct([...all, ...more]), default: () => [] }),
  usage: Annotation<Usage>,
  read: Annotation<Read | undefined>,
};

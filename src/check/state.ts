import { Annotation } from "@langchain/langgraph";
import type { CheckInput } from "../options.ts";
import type { Finding, Fix, Skipped } from "../result.ts";
import { resultChannels } from "../runs/channels.ts";
import type { Run } from "../runs/run.ts";
import type { Trust } from "../verify/judges.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { fails } from "../verify/verdicts.ts";

/** One document as it stands: its key in the store, and a finding for each of its sentences. */
export interface Report {
  stored: string;
  findings: Finding[];
  /** What was wrong with each sentence that has been fixed, by its index in `findings`. */
  mended?: { at: number; fault: Finding }[];
}

export const CheckAnnotation = Annotation.Root({
  text: Annotation<string>,
  /** After the reader, only references to what it stored. */
  files: Annotation<CheckInput["files"]>,
  sources: Annotation<CheckInput["sources"]>,
  strict: Annotation<boolean>,
  failOn: Annotation<CheckInput["failOn"]>,
  fix: Annotation<boolean>,

  run: Annotation<Run>,
  reports: Annotation<Report[]>,
  trust: Annotation<Trust>,

  ...resultChannels,
  route: Annotation<"researched">,
  sentences: Annotation<Finding[]>,
  skipped: Annotation<Skipped[]>,
  fixes: Annotation<Fix[]>,
  diff: Annotation<string>,
});

export type CheckState = typeof CheckAnnotation.State;
export type CheckUpdate = typeof CheckAnnotation.Update;

/** The rewordings of a contradicted sentence that need no model. */
export type PlainFixes = Record<"withValuesCorrected" | "inTheSourcesWords", (finding: Finding) => string>;

/** What `--fix` tries to mend: what is contradicted, and with a capable model what the sources bear only in part. */
export const isMendable = (finding: Finding, { run, trust }: Pick<CheckState, "run" | "trust">): boolean =>
  finding.verdict === "contradicted" || (fails(finding) && allowsFreeText(run, trust));

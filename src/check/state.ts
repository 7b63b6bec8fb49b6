import { Annotation } from "@langchain/langgraph";
import { z } from "zod";
import type { SourceConflict } from "../keyless/conflicts.ts";
import { Source, TeamContext } from "../options.ts";
import { CheckedSentence, Result, type Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { appending, resultChannels } from "../team/state.ts";
import type { Trust } from "../verify/check.ts";

export const CheckInput = z.object({
  text: z.string().default("").describe("The text to check, as Markdown. Give this or files."),
  files: z
    .array(z.union([z.string().min(1), z.object({ stored: z.string() })], "must be a path"))
    .default([])
    .describe("Markdown, text, DOCX or PDF files to check."),
  sources: z
    .array(Source, "is missing: add one with --source")
    .min(1, "is empty: add one with --source")
    .describe("Files, folders, globs or texts to check against."),
  strict: z
    .boolean()
    .default(false)
    .describe("Hold the text to the embedded judge's threshold for Copydesk's own drafts."),
  failOn: z
    .enum(["unsupported", "contradicted"])
    .default("unsupported")
    .describe("The mildest verdict that fails the check."),
  fix: z.boolean().default(false).describe("Rewrite the sentences that the sources contradict. No file is changed."),
});
export type CheckInput = z.infer<typeof CheckInput>;

export const CheckContext = TeamContext.pick({
  model: true,
  judge: true,
  tokenBudget: true,
  timeLimit: true,
  maxParallelCalls: true,
  offline: true,
  run: true,
});
export type CheckContext = z.infer<typeof CheckContext>;

export const Finding = CheckedSentence.extend({
  file: z.string(),
  /** Null in a DOCX or PDF file. */
  line: z.number().nullable(),
  location: z.string(),
  /** Whether it fails the check, at the bar that was set. */
  failed: z.boolean(),
});
export type Finding = z.infer<typeof Finding>;

export const Fix = z.object({ file: z.string(), line: z.number(), before: z.string(), after: z.string() });
export type Fix = z.infer<typeof Fix>;

export const CheckResult = Result.extend({
  final_output: z.string().describe("The document, with its fixes if there are any. Empty where several were checked."),
  sentences: z.array(Finding),
  fixes: z.array(Fix),
  diff: z.string().describe("The fixes as a unified diff."),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** One document as it stands: its key in the store, and a finding for each of its sentences. */
export interface Report {
  stored: string;
  findings: Finding[];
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
  disputes: Annotation<SourceConflict[]>,
  notices: appending<Warning>(),

  ...resultChannels,
  route: Annotation<"researched">,
  sentences: Annotation<Finding[]>,
  fixes: Annotation<Fix[]>,
  diff: Annotation<string>,
});

export type CheckState = typeof CheckAnnotation.State;
export type CheckUpdate = typeof CheckAnnotation.Update;

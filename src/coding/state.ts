import { Annotation } from "@langchain/langgraph";
import { z } from "zod";
import { type Route, TeamContext, wholeNumber } from "../options.ts";
import { WriteResult } from "../result.ts";
import { resultChannels } from "../runs/channels.ts";
import type { Run } from "../runs/run.ts";
import {
  CodePlan,
  CoderOutput,
  MAX_ITERATIONS,
  QaReport,
  type RepositoryContext,
  ReviewDecision,
} from "./hand-offs.ts";
import { CodingCli } from "./workspace/coding-clis.ts";
import type { Project } from "./workspace/project.ts";
import type { TestRun } from "./workspace/tests.ts";

const names = z.array(z.string().trim().min(1, "has an empty entry")).default([]);

export const CodeInput = z.object({
  objective: z
    .string("is missing: say what to change")
    .trim()
    .min(1, "is empty: say what to change")
    .max(8000, "is longer than 8000 characters")
    .refine((text) => !text.includes("\0"), "has a NUL character")
    .describe("What to change in the repository."),
  maxIterations: wholeNumber(1, MAX_ITERATIONS)
    .nullable()
    .default(null)
    .describe("The most attempts. By default the planner's choice, or 3."),
  forbiddenPackages: names.describe("Packages that the change may not bring in."),
  targetFiles: names.describe("The files, folders or globs that may change."),
  allowTestChanges: z
    .boolean()
    .default(false)
    .describe("Let it delete, skip or rewrite tests, and change how they are run."),
  allowKnownFailures: z
    .boolean()
    .default(false)
    .describe("Let QA pass where only tests that already failed still fail."),
});
export type CodeInput = z.infer<typeof CodeInput>;

export const Coder = z.enum(["builtin", ...CodingCli.options]);
export type Coder = z.infer<typeof Coder>;

/** What a served graph's caller may choose. */
export const ServedCodeContext = TeamContext.omit({ judge: true, maxRevisions: true, readTokens: true }).extend({
  testTimeout: wholeNumber(1, 86_400).default(600).describe("The most seconds for one run of the tests."),
  coderTimeout: wholeNumber(1, 86_400).default(1200).describe("The most seconds for one turn of a coding CLI."),
});

/** Only the user's own process may say where to work and what to run. */
export const CodeContext = ServedCodeContext.extend({
  repo: z.string().min(1, "is empty").optional(),
  test: z.string().trim().min(1, "is empty").optional(),
  coder: Coder.optional(),
  coderModel: z
    .string()
    .regex(/^\w\S*$/, "is no model's name")
    .optional(),
});
export type CodeContext = z.infer<typeof CodeContext>;

export const CodeResult = WriteResult.extend({
  final_output: z.string().describe("The patch. Empty if the change was rejected."),
  branch: z.string().nullable(),
  /** Where the hand-offs and changes.patch are. */
  folder: z.string(),
  plan: CodePlan.nullable(),
  coder_output: CoderOutput.nullable(),
  qa_report: QaReport.nullable(),
  review_decision: ReviewDecision.nullable(),
});
export type CodeResult = z.infer<typeof CodeResult>;

export const CodeAnnotation = Annotation.Root({
  objective: Annotation<string>,
  maxIterations: Annotation<number | null>,
  forbiddenPackages: Annotation<string[]>,
  targetFiles: Annotation<string[]>,
  allowTestChanges: Annotation<boolean>,
  allowKnownFailures: Annotation<boolean>,

  run: Annotation<Run>,
  project: Annotation<Project>,
  tools: Annotation<Pick<CodeContext, "testTimeout" | "coderTimeout" | "coderModel"> & { coder: Coder }>,
  before: Annotation<TestRun>,
  plan: Annotation<CodePlan | null>,
  findings: Annotation<RepositoryContext | null>,
  /** The commit that holds the work so far. No file outlives a step. */
  head: Annotation<string>,
  /** What is left for the coder in this iteration, and what stopped it in the turns that it has had. */
  todo: Annotation<string[]>,
  stuck: Annotation<string[]>,
  iteration: Annotation<number>,
  /** The iteration after which no other follows. A person's feedback moves it on. */
  lastIteration: Annotation<number>,
  coder_output: Annotation<CoderOutput | null>,
  qa_report: Annotation<QaReport | null>,
  review_decision: Annotation<ReviewDecision | null>,
  wishes: Annotation<string[]>,
  decision: Annotation<"approve" | "reject" | "revise" | null>,

  ...resultChannels,
  route: Annotation<Route>,
  branch: Annotation<string | null>,
  folder: Annotation<string>,
});

export type CodeState = typeof CodeAnnotation.State;
export type CodeUpdate = typeof CodeAnnotation.Update;

export function planOf({ plan }: Pick<CodeState, "plan">): CodePlan {
  if (!plan) throw new Error("There is no plan: the planner must run first.");
  return plan;
}

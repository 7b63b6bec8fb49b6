import type { CodeResult } from "../src/coding/state.ts";
import type { CheckResult, WriteResult } from "../src/result.ts";
import type { TableResult } from "../src/table-result.ts";
import type { BatchOptions, BatchResult } from "./jobs/batch.ts";
import type { CheckOptions } from "./jobs/check.ts";
import type { CodeOptions } from "./jobs/code.ts";
import type { IdeasOptions, IdeasOutcome } from "./jobs/ideas.ts";
import type { FillOptions, TableOptions } from "./jobs/questions.ts";
import type { ReadOptions, ReadResult } from "./jobs/read.ts";
import type { RefreshOptions } from "./jobs/refresh.ts";
import type { RenderOptions } from "./jobs/render.ts";
import type { ResumeOptions } from "./jobs/resume.ts";
import type { ReviseOptions } from "./jobs/revise.ts";
import type { RunHistory, RunSummary, RunsOptions } from "./jobs/runs.ts";
import type { SearchOptions, SearchResult } from "./jobs/search.ts";
import type { TranslateOptions } from "./jobs/translate.ts";
import type { WriteOptions } from "./jobs/write.ts";
import { withServices } from "./services.ts";

export type { Edit } from "../src/change.ts";
export { InputError, ModelError, RunStopped } from "../src/errors.ts";
export type { RunEvent } from "../src/events.ts";
export type { Source } from "../src/options.ts";
export type { Agent } from "../src/queue/agent.ts";
export type { Envelope, Message } from "../src/queue/envelope.ts";
export type { Queue } from "../src/queue/queue.ts";
export type {
  Calculation,
  CheckedSentence as Sentence,
  DocumentNode,
  Evidence,
  VerdictName as Verdict,
} from "../src/result.ts";
export type { WorkerOptions } from "./jobs/queue.ts";
export { callAgent, openQueue, registerAgent, worker } from "./messaging.ts";
export type {
  BatchOptions,
  BatchResult,
  CheckOptions,
  CheckResult,
  CodeOptions,
  CodeResult,
  FillOptions,
  IdeasOptions,
  IdeasOutcome,
  ReadOptions,
  ReadResult,
  RefreshOptions,
  RenderOptions,
  ResumeOptions,
  ReviseOptions,
  RunHistory,
  RunSummary,
  RunsOptions,
  SearchOptions,
  SearchResult,
  TableOptions,
  TableResult,
  TranslateOptions,
  WriteOptions,
  WriteResult,
};

/** Writes a text for a task. With sources, every sentence is checked against them and cited. */
export const write = (options: WriteOptions): Promise<WriteResult> =>
  withServices(async (services) => (await import("./jobs/write.ts")).write(services, options));

/** Makes a new run from a finished one, with an instruction, a person's own edits, or more sources. */
export const revise = (options: ReviseOptions): Promise<WriteResult> =>
  withServices(async (services) => (await import("./jobs/revise.ts")).revise(services, options));

/** Makes a finished text, table or form again from today's files, and says what changed. */
export const refresh = (options: RefreshOptions): Promise<WriteResult | TableResult> =>
  withServices(async (services) => (await import("./jobs/refresh.ts")).refresh(services, options));

/** Gives a stored run as Markdown, as the evidence page, as CSV, or as the bytes of a Word file, a PDF or a workbook. */
export function render(options: RenderOptions & { format: "md" | "html" | "csv" }): Promise<string>;
export function render(options: RenderOptions & { format: "docx" | "pdf" | "xlsx" }): Promise<Buffer>;
export function render(options: RenderOptions): Promise<string | Buffer>;
export function render(options: RenderOptions): Promise<string | Buffer> {
  return withServices(async (services) => (await import("./jobs/render.ts")).render(services, options));
}

/** Checks each sentence of a text or of files against the sources. With `fix`, rewrites those that they contradict. */
export const check = (options: CheckOptions): Promise<CheckResult> =>
  withServices(async (services) => (await import("./jobs/check.ts")).check(services, options));

/** Reads each document into a row of typed cells, and checks every cell against its own document. */
export const table = (options: TableOptions): Promise<TableResult> =>
  withServices(async (services) => (await import("./jobs/questions.ts")).table(services, options));

/** Answers a questionnaire from the sources, inside its own .xlsx or .docx file. */
export const fill = (options: FillOptions): Promise<TableResult> =>
  withServices(async (services) => (await import("./jobs/questions.ts")).fill(services, options));

/** Translates a text, a file or a run's text, and checks each sentence against its original. */
export const translate = (options: TranslateOptions): Promise<WriteResult> =>
  withServices(async (services) => (await import("./jobs/translate.ts")).translate(services, options));

/** Proposes topics. With `write`, sends each to the team and collects the replies. */
export const ideas = (options: IdeasOptions = {}): Promise<IdeasOutcome> =>
  withServices(async (services) => (await import("./jobs/ideas.ts")).ideas(services, options));

/** Writes a text for each row of a task file. Called again, it does only what is unfinished. */
export const batch = (options: BatchOptions): Promise<BatchResult> =>
  withServices(async (services) => (await import("./jobs/batch.ts")).batch(services, options));

/** Changes a repository in a worktree of its own, tests and reviews the change, and delivers a branch and a patch. */
export const code = (options: CodeOptions): Promise<CodeResult> =>
  withServices(async (services) => (await import("./jobs/code.ts")).code(services, options));

/** Finds the passages of the sources that best answer a query. */
export const search = (options: SearchOptions): Promise<SearchResult> =>
  withServices(async (services) => (await import("./jobs/search.ts")).search(services, options));

/** Gives the plain text that the researcher sees in a source. */
export const read = (options: ReadOptions): Promise<ReadResult> =>
  withServices(async (services) => (await import("./jobs/read.ts")).read(services, options));

/** Goes on with a run that stopped or paused. A finished run gives its result again. */
export const resume = (options: ResumeOptions): Promise<WriteResult | CheckResult | CodeResult | TableResult> =>
  withServices(async (services) => (await import("./jobs/resume.ts")).resume(services, options));

/** Lists runs, or with `run` gives that run's history. */
export function runs(options?: RunsOptions & { run?: undefined }): Promise<{ runs: RunSummary[] }>;
export function runs(options: RunsOptions & { run: string }): Promise<RunHistory>;
export function runs(options: RunsOptions = {}): Promise<{ runs: RunSummary[] } | RunHistory> {
  return withServices(async (services) => (await import("./jobs/runs.ts")).runs(services, options));
}

import pLimit from "p-limit";
import { z } from "zod";
import { CallError, messageOf, UnusableReply } from "../errors.ts";
import { type Runtime, warn, working } from "../events.ts";
import { usualTokens } from "../research/cost.ts";
import { tokensOfPassage } from "../research/shown.ts";
import { distinct, type Evidence, type Warning } from "../result.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Snapshot } from "../sources/snapshot.ts";
import { Cell } from "../table-result.ts";
import type { JudgeServices } from "../verify/judges.ts";
import { forgetRulings } from "../verify/memory.ts";
import { type Answered, answerQuestions } from "./answering.ts";
import { emptyCell } from "./cells.ts";
import type { Memory } from "./memory.ts";
import type { Question, Reading } from "./reader.ts";

/** Later readings go untested, so that a run has only a few probes. */
const READINGS_PROBED = 3;
/** This many readings that fail one after another are an outage, and not their own fault. */
const FAILURES_IN_A_ROW = 5;
const PROGRESS_REPORTS = 50;
/** In tokens: the instructions of a reading and of its check, and each cell's share of the prompts and replies. */
const OVERHEAD = { reading: 2500, cell: 210 };

export type SourceDocument = Pick<Snapshot["documents"][number], "source" | "key" | "copies">;

/** Some questions, and the documents that are read whole to answer them. */
export interface Task {
  documents: readonly SourceDocument[];
  questions: readonly Question[];
  /** What a warning calls it. */
  subject: string;
  unread: readonly Warning[];
  mayAmend?: boolean;
}

export interface Workload extends Reading {
  services: JudgeServices;
  memory: Memory;
  index: KeywordIndex;
  snapshot: string;
}

/** A stored cell names its sources as they were called then. */
const StoredCell = z.object({ cell: Cell, sources: z.array(z.string()) });

const cellKey = ({ kind, background }: Workload, { documents, unread }: Task, question: Question): unknown => [
  kind,
  background,
  documents.map(({ key }) => key),
  unread.length,
  question,
];

async function recallCell(work: Workload, task: Task, question: Question): Promise<Cell | undefined> {
  const stored = await work.memory.recall(StoredCell, cellKey(work, task, question));
  if (!stored) return undefined;
  const { cell, sources } = stored;
  const renamed = <T extends Evidence>(evidence: T): T => ({
    ...evidence,
    source: task.documents[sources.indexOf(evidence.source)]?.source ?? evidence.source,
  });
  const calculation = cell.calculation && { ...cell.calculation, operands: cell.calculation.operands.map(renamed) };
  return { ...cell, evidence: cell.evidence.map(renamed), ...(calculation && { calculation }) };
}

/** The cells of a task that an earlier run has paid for, with a hole for each other one. */
export const recallCells = (work: Workload, task: Task): Promise<(Cell | undefined)[]> =>
  Promise.all(task.questions.map((question) => recallCell(work, task, question)));

/** About how many tokens the cells that aren't stored will cost. Their sources are read once to answer, and once to check. */
export async function estimateTokens(work: Workload, tasks: readonly Task[]): Promise<number> {
  const { index } = work;
  const sizes = new Map<string, number>();
  let total = 0;
  for (const task of tasks) {
    const open = (await recallCells(work, task)).filter((cell) => !cell).length;
    if (open === 0) continue;
    total += OVERHEAD.reading + open * OVERHEAD.cell;
    for (const { source } of task.documents) {
      const size =
        sizes.get(source) ??
        index.passagesOf(source, index.size).reduce((sum, passage) => sum + tokensOfPassage(passage), 0);
      sizes.set(source, size);
      total += 2 * size;
    }
  }
  return usualTokens(total);
}

export interface Outcome {
  cells: Cell[];
  /** Set where the task's one document was read, to what it amends or to null. */
  amends?: string | null | undefined;
}

/** Hears of the work as it goes. */
interface Listener {
  /** Before any is read: each task's cells, of which those that no earlier run has paid for are pending. */
  onStart?(cells: Cell[][]): Promise<void>;
  /** A task that had pending cells has had its turn. */
  onAnswered?(task: Task, outcome: Outcome): Promise<void>;
}

const NOT_REACHED = "The run stopped before it got to this.";

const withPending = ({ questions }: Task, known: readonly (Cell | undefined)[] = []): Cell[] =>
  questions.map((question, at) => known[at] ?? emptyCell(question, "pending", "It has not been read yet."));

function reportProgress(runtime: Runtime, noun: string, done: number, total: number): void {
  const step = Math.ceil(total / PROGRESS_REPORTS);
  if (done % step === 0 || done === total) working(runtime, "researcher", `${noun}: ${done} of ${total}`);
}

/** The tasks of one run. One that fails costs only its own cells, and none starts once the budget or the trust is gone. */
export function createWorker(work: Workload) {
  const { services, memory, run, runtime } = work;
  const warnings: Warning[] = [];
  const tally = { failuresInARow: 0, successes: 0 };
  let stop: "budget" | "judge" | "error" | undefined;

  async function attempt(task: Task, open: readonly Question[], isProbed: boolean): Promise<Answered | Error> {
    const { unread, mayAmend = false } = task;
    const within = task.documents.map(({ source }) => source);
    try {
      const answered = await answerQuestions(services, { ...work, within, unread, mayAmend, isProbed }, open);
      tally.failuresInARow = 0;
      tally.successes++;
      return answered;
    } catch (error) {
      const isOwn = error instanceof CallError || error instanceof UnusableReply;
      if (isOwn && ++tally.failuresInARow < FAILURES_IN_A_ROW) return error;
      stop = "error";
      throw error;
    }
  }

  async function answer(
    task: Task,
    known: (Cell | undefined)[],
    isProbed: boolean,
  ): Promise<Outcome & { error?: Error }> {
    const open = task.questions.filter((_, at) => !known[at]);
    const filled = (rest: (question: Question) => Cell): Cell[] =>
      task.questions.map((question, at) => known[at] ?? rest(question));
    const pending = (question: Question): Cell => emptyCell(question, "pending", NOT_REACHED);
    if (open.length === 0 || stop) return { cells: filled(pending) };
    const answered = await attempt(task, open, isProbed);
    if (answered instanceof Error) {
      warnings.push(warn(runtime, "research_failed", `${task.subject}: ${messageOf(answered)}`));
      return {
        cells: filled((question) => emptyCell(question, "failed", "The model's call failed. Run it again.")),
        error: answered,
      };
    }
    const { cells, amends, trust } = answered;
    warnings.push(...answered.warnings);
    if (trust === "disqualified") stop = "judge";
    else if (answered.warnings.some(({ code }) => code === "budget_spent")) stop ??= "budget";
    const sources = task.documents.map(({ source }) => source);
    for (const [at, question] of open.entries())
      if (cells?.[at]) await memory.keep(cellKey(work, task, question), { cell: cells[at], sources });
    return { cells: filled((question) => cells?.[open.indexOf(question)] ?? pending(question)), amends };
  }

  /** Works through some tasks, several at once. */
  async function answerAll(tasks: readonly Task[], noun: string, listener: Listener = {}): Promise<Outcome[]> {
    const known: (Cell | undefined)[][] = [];
    for (const task of tasks) known.push(await recallCells(work, task));
    const open = tasks.filter((_, at) => known[at]?.includes(undefined));
    await listener.onStart?.(tasks.map((task, at) => withPending(task, known[at])));
    const probed = new Set(open.slice(0, READINGS_PROBED));
    // Twice as many as may call at once, so that no slot waits while a prompt is built.
    const limit = pLimit(2 * run.maxParallelCalls);
    let done = 0;
    const settled = await Promise.allSettled(
      tasks.map((task, at) =>
        limit(async () => {
          const outcome = await answer(task, known[at] ?? [], probed.has(task));
          if (!known[at]?.includes(undefined)) return outcome;
          await listener.onAnswered?.(task, outcome);
          if (!stop) reportProgress(runtime, noun, ++done, open.length);
          return outcome;
        }),
      ),
    );
    const outcomes = settled.map((each) => {
      if (each.status === "rejected") throw each.reason;
      return each.value;
    });
    const failure = outcomes.find(({ error }) => error)?.error;
    if (failure && tally.successes === 0 && open.length === tasks.length) throw failure;
    if (stop === "judge") await forgetRulings(services.store, run.id);
    return outcomes;
  }

  /** A cell as it may be published, once all the work is done: none of a disqualified judge's verdicts count. */
  const final = (question: Question, cell: Cell): Cell =>
    stop === "judge" ? emptyCell(question, "failed", "The judge passed a false answer that was set as a test.") : cell;

  return { answerAll, final, warnings: (): Warning[] => distinct(warnings) };
}

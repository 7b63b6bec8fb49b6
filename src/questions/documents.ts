import type { Warning } from "../result.ts";
import { shortNames } from "../sources/names.ts";
import { type Snapshot, unreadableIn, warningsOn } from "../sources/snapshot.ts";
import type { Cell, Column, Row } from "../table-result.ts";
import { findAmended, keepAmends, recallAmends } from "./amendments.ts";
import { emptyCell } from "./cells.ts";
import { createWorker, recallCells, type SourceDocument, type Task, type Workload } from "./workload.ts";

const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

export const sortedByName = (rows: readonly Row[]): Row[] => rows.toSorted((a, b) => inNaturalOrder(a.name, b.name));

/**
 * A task for each row of a table: a document, with the amendments that are known to be its. One that no model has read
 * yet may still turn out to be an amendment.
 */
export async function documentTasks(work: Workload, snapshot: Snapshot, columns: readonly Column[]): Promise<Task[]> {
  const amending = new Map<SourceDocument, string | null | undefined>();
  for (const document of snapshot.documents) amending.set(document, await recallAmends(work, document));
  const standing = new Map(snapshot.documents.filter((each) => !amending.get(each)).map((each) => [each.source, each]));
  const rows = new Map<SourceDocument, SourceDocument[]>(snapshot.documents.map((each) => [each, [each]]));
  const links = await Promise.all(
    [...amending].map(async ([amendment, amends]) => ({
      amendment,
      amended: amends ? await findAmended(work, amendment, amends, standing) : undefined,
    })),
  );
  for (const { amendment, amended } of links) {
    if (!amended) continue;
    rows.get(amended)?.push(amendment);
    rows.delete(amendment);
  }
  const questions = columns.map((column) => ({ column }));
  const incomplete = warningsOn(snapshot);
  const nameOf = shortNames(snapshot.documents.map(({ source }) => source));
  return [...rows].map(([first, documents]) => ({
    documents,
    questions,
    subject: nameOf(first.source),
    unread: documents.flatMap(({ source }) => incomplete.get(source) ?? []),
    mayAmend: documents.length === 1 && amending.get(first) === undefined,
  }));
}

const NOT_IN_THE_TRIAL = "It is not part of the trial.";

const rowOfTask = ({ subject, documents }: Task, cells: Cell[]): Row => ({
  name: subject,
  sources: documents.map(({ source }) => source),
  ...(documents[0]?.copies && { copies: documents[0].copies }),
  cells,
});

function unreadableRows(snapshot: Snapshot, columns: readonly Column[]): Row[] {
  const unreadable = unreadableIn(snapshot.warnings);
  const nameOf = shortNames([...snapshot.documents, ...unreadable].map(({ source }) => source));
  return unreadable.map(({ source, cause }) => ({
    name: nameOf(source),
    sources: [source],
    cells: columns.map((column) => emptyCell({ column }, "unreadable", `The file couldn't be read: ${cause}.`)),
  }));
}

interface TabulateOptions {
  /** Only so many documents are read. */
  trial?: number;
  /** Hears of rows as they come and change. */
  onRows?(rows: Row[]): Promise<void>;
}

/** Reads each document into a row. Any that turns out to amend another then joins that one's row, which is read again. */
export async function tabulate(
  work: Workload,
  snapshot: Snapshot,
  columns: readonly Column[],
  { trial = Infinity, onRows }: TabulateOptions = {},
): Promise<{ rows: Row[]; warnings: Warning[] }> {
  const worker = createWorker(work);
  const wanted = new Set<SourceDocument>(snapshot.documents.slice(0, trial));
  const unreadable = unreadableRows(snapshot, columns);
  const cellsByRow = new Map<string, Cell[]>();
  const rowKey = ({ documents }: Task): string => documents.map(({ key }) => key).join();

  /** Answers the rows that have no cells yet. Resolves to whether it met an amendment. */
  async function answerRows(tasks: readonly Task[]): Promise<boolean> {
    const open = tasks.filter(
      (task) => !cellsByRow.has(rowKey(task)) && task.documents.some((each) => wanted.has(each)),
    );
    const outcomes = await worker.answerAll(open, "documents", {
      onStart: async (cells) => onRows?.([...open.map((task, at) => rowOfTask(task, cells[at] ?? [])), ...unreadable]),
      async onAnswered(task, { cells, amends }) {
        const [only] = task.documents;
        if (only && task.mayAmend && amends !== undefined) await keepAmends(work, only, amends);
        await onRows?.([rowOfTask(task, cells)]);
      },
    });
    const amendments = open.filter((task, at) => task.mayAmend && outcomes[at]?.amends);
    for (const [at, task] of open.entries())
      if (!amendments.includes(task)) cellsByRow.set(rowKey(task), outcomes[at]?.cells ?? []);
    return amendments.length > 0;
  }

  let tasks = await documentTasks(work, snapshot, columns);
  if (await answerRows(tasks)) {
    tasks = await documentTasks(work, snapshot, columns);
    await answerRows(tasks);
  }

  async function cellsOf(task: Task): Promise<Cell[]> {
    const cells = cellsByRow.get(rowKey(task)) ?? (await recallCells(work, task));
    return task.questions.map((question, at) =>
      worker.final(question, cells[at] ?? emptyCell(question, "pending", NOT_IN_THE_TRIAL)),
    );
  }
  const rows: Row[] = [];
  for (const task of tasks) rows.push(rowOfTask(task, await cellsOf(task)));
  return { rows: sortedByName([...rows, ...unreadable]), warnings: worker.warnings() };
}

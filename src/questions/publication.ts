import type { Publication } from "../render/article.ts";
import { renderMarkdown } from "../render/markdown.ts";
import { tableArticle } from "../render/table-article.ts";
import { counted, figure } from "../render/words.ts";
import { distinct, type Gap, type Read, type Status, type Usage } from "../result.ts";
import { type Snapshot, unreadableIn } from "../sources/snapshot.ts";
import { type CellState, isSettled, type Row, type TableResult } from "../table-result.ts";
import { columnsIn } from "./columns.ts";
import type { MappedQuestion } from "./form.ts";
import { questionProgress } from "./form-progress.ts";
import type { QuestionsState } from "./state.ts";

const IN_WORDS: Record<CellState, string> = {
  answered: "answered",
  not_stated: "not stated",
  unreadable: "unreadable",
  failed: "failed",
  pending: "not read yet",
};

type Answered = Pick<QuestionsState, "run" | "form" | "columns" | "rows" | "citations" | "decision" | "warnings"> &
  Partial<Pick<QuestionsState, "questions">>;

const withIds = (rows: readonly Row[]): Row[] =>
  rows.map((row, number) => ({
    ...row,
    cells: row.cells.map((cell, at) => ({ id: `r${number + 1}c${at + 1}`, ...cell })),
  }));

/** The questions of a form that are left open, in whole or in part. */
function openQuestions(rows: readonly Row[], questions: readonly MappedQuestion[] = []): Gap[] {
  return rows.flatMap(({ name, cells }, at) => {
    const progress = questionProgress(cells, questions[at]?.cells);
    if (progress === "answered") return [];
    return { question: progress === "open" ? name : `${name} (answered in part)` };
  });
}

function readOf({ form, rows }: Answered, snapshot: Snapshot): Read {
  const unreadable = unreadableIn(snapshot.warnings).map(({ source }) => source);
  const waiting = rows.filter(({ cells }) => cells.some(({ state }) => state === "pending"));
  const unread = [...unreadable, ...waiting.flatMap(({ sources = [] }) => sources)];
  const of = snapshot.documents.length + unreadable.length;
  const sources = form && waiting.length === rows.length ? 0 : of - unread.length;
  return {
    sources,
    of,
    share: Number((sources / Math.max(of, 1)).toPrecision(3)),
    ...(unread.length > 0 && { unread }),
  };
}

function statusOf({ decision, rows }: Answered, { unread }: Read): Status {
  if (decision === "reject") return "rejected";
  return rows.every(({ cells }) => cells.every(isSettled)) && !unread ? "approved" : "needs_review";
}

function summaryOf({ form, rows }: Answered, status: Status, { unread = [] }: Read): string {
  if (status === "rejected") return "A person rejected it, so nothing was published.";
  const cells = rows.flatMap((row) => row.cells);
  const counts = Object.entries(IN_WORDS).flatMap(([state, words]) => {
    const count = cells.filter((cell) => cell.state === state).length;
    return count > 0 ? `${figure(count)} ${words}` : [];
  });
  const copies = rows.flatMap((row) => row.copies ?? []).length;
  const shared = copies > 0 ? ` (also for ${figure(copies)} identical ${copies === 1 ? "copy" : "copies"})` : "";
  const size = `${counted(rows.length, form ? "question" : "row")}${shared}, ${counted(cells.length, "cell")}: ${counts.join(", ")}.`;
  const hasFailedEdit = cells.some(({ edited, state }) => edited && state === "failed");
  if (hasFailedEdit && !form) return `${size} A person's correction fails the check.`;
  if (hasFailedEdit) return `${size} An answer that a person gave fails the check: mend it before you send the form.`;
  if (form && unread.length > 0) return `${size} ${counted(unread.length, "source")} couldn't be read.`;
  return cells.some(isSettled) ? `${size} Each answer, and each "not stated", was checked against the sources.` : size;
}

/** Code alone: the result, and the article that the renderers read. */
export function publishAnswers(state: Answered, snapshot: Snapshot, usage: Usage): Publication<TableResult> {
  const { run, form, citations } = state;
  const read = readOf(state, snapshot);
  const status = statusOf(state, read);
  const rows = status === "rejected" ? [] : withIds(state.rows);
  const article = tableArticle(rows, form ? "Question" : "Document");
  const result: TableResult = {
    run_id: run.id,
    status,
    summary: summaryOf(state, status, read),
    route: "researched",
    final_output: renderMarkdown(article, { citations }).text,
    // Each cell is in `rows`.
    sentences: [],
    revisions: 0,
    removed: [],
    gaps: form ? openQuestions(rows, state.questions) : [],
    conflicts: [],
    warnings: distinct(state.warnings),
    usage,
    read,
    columns: columnsIn(state),
    rows,
  };
  return { result, article, citations };
}

import { randomUUID } from "node:crypto";
import { warn } from "../events.ts";
import { hashOf } from "../hash.ts";
import type { Warning } from "../result.ts";
import { type Snapshot, warningsOn } from "../sources/snapshot.ts";
import { type Cell, type Column, type Row, STATE_LABELS, shownText } from "../table-result.ts";
import { emptyCell } from "./cells.ts";
import { columnsIn } from "./columns.ts";
import { type Correction, findPosition, type Position } from "./corrections.ts";
import { formTasks } from "./form.ts";
import type { QuestionsState } from "./state.ts";
import { createWorker, type Task, type Workload } from "./workload.ts";

/** A table or a form as the model has it. */
export interface Answers extends Pick<QuestionsState, "form" | "columns" | "questions"> {
  rows: readonly Row[];
  snapshot: Snapshot;
}

/** A cell, with the task of checking a person's value for it. */
interface Target {
  row: Row;
  replaced: Cell;
  column: Column;
  text: string;
  task: Task;
}

export function columnAt(
  state: Pick<QuestionsState, "form" | "columns" | "questions">,
  { row, at }: Position,
): Column | undefined {
  return state.form ? state.questions[row]?.cells[at]?.column : columnsIn(state)[at];
}

/** A form's answer is about all the sources, and a table's about those of its row. */
function scopeOf(
  { form, questions, snapshot }: Answers,
  row: Row,
  position: Position,
): Pick<Task, "documents" | "unread"> {
  const [ofForm] = form ? formTasks(snapshot, questions.slice(position.row, position.row + 1)) : [];
  if (ofForm) return { documents: ofForm.documents, unread: ofForm.unread };
  const sources = row.sources ?? [];
  const incomplete = warningsOn(snapshot);
  return {
    documents: sources.flatMap((source) => snapshot.documents.find((each) => each.source === source) ?? []),
    unread: sources.flatMap((source) => incomplete.get(source) ?? []),
  };
}

function targetAt(answers: Answers, position: Position, text: string): Target {
  const row = answers.rows[position.row];
  const replaced = row?.cells[position.at];
  const column = columnAt(answers, position);
  if (!row || !replaced || !column) throw new Error(`There is no cell ${position.at} in the row ${position.row}.`);
  const task = { ...scopeOf(answers, row, position), questions: [{ column, typed: text }], subject: row.name };
  return { row, replaced, column, text, task };
}

const hashOfDocuments = ({ documents }: Task): string => hashOf(documents.map(({ key }) => key).sort());

async function checkTarget(work: Workload, target: Target): Promise<{ cell: Cell; warnings: Warning[] }> {
  const { column, text, task, replaced } = target;
  const question = { column, typed: text };
  const worker = createWorker(work);
  const [outcome] = task.documents.length > 0 ? await worker.answerAll([task], "corrections") : [];
  const unchecked = emptyCell(question, "failed", "The file couldn't be read, so nothing shows that this is right.");
  const cell = worker.final(question, outcome?.cells[0] ?? unchecked);
  // Else a table would show the failure, and not what the person said.
  const said = work.kind === "table" && cell.state === "failed" ? text || STATE_LABELS.not_stated : cell.text;
  return {
    cell: { ...cell, text: said, edited: true, ...(replaced.place && { place: replaced.place }) },
    warnings: worker.warnings(),
  };
}

/** Checks a person's value for a cell. It is kept whatever the verdict. */
export async function makeCorrection(
  work: Workload,
  answers: Answers,
  position: Position,
  text: string,
): Promise<{ correction: Correction; warnings: Warning[] }> {
  const target = targetAt(answers, position, text);
  const { row, replaced, task } = target;
  const { cell, warnings } = await checkTarget(work, target);
  const [source] = row.sources ?? [];
  const document = answers.snapshot.documents.find((each) => each.source === source);
  const correction = {
    id: randomUUID(),
    text,
    rowName: row.name,
    document: source ? { source, key: document?.key, path: document?.path } : undefined,
    documentsHash: hashOfDocuments(task),
    cell,
    replaced,
    position,
  };
  return { correction, warnings };
}

async function carryOver(
  work: Workload,
  answers: Answers,
  correction: Correction,
): Promise<{ correction: Correction; warnings: Warning[] }> {
  const position = findPosition(correction, answers.rows, answers.snapshot.documents);
  if (!position) {
    const { rowName, cell } = correction;
    const message = `${rowName}, ${cell.column}: this version has no such cell, so your correction “${shownText(cell)}” is not shown. It returns if the cell does.`;
    const warnings = correction.position ? [warn(work.runtime, "correction_unplaced", message)] : [];
    return { correction: { ...correction, position }, warnings };
  }
  const target = targetAt(answers, position, correction.text);
  const { row, replaced, task } = target;
  const [source] = row.sources ?? [];
  const document = correction.document && source ? { ...correction.document, source } : undefined;
  const placed = { ...correction, rowName: row.name, document, replaced, position };
  const isOutdated = hashOfDocuments(task) !== correction.documentsHash;
  const isRenamed = source !== correction.document?.source;
  if (!isOutdated && !isRenamed && !correction.cell.outdated) return { correction: placed, warnings: [] };
  const { cell, warnings } = await checkTarget(work, target);
  return { correction: { ...placed, cell: isOutdated ? { ...cell, outdated: true } : cell }, warnings };
}

/** Puts earlier corrections into today's rows. One whose sources have changed is checked again, and marked. */
export async function carryOverCorrections(
  work: Workload,
  answers: Answers,
  earlier: readonly Correction[],
): Promise<{ corrections: Correction[]; warnings: Warning[] }> {
  const carried = await Promise.all(earlier.map((correction) => carryOver(work, answers, correction)));
  return {
    corrections: carried.map(({ correction }) => correction),
    warnings: carried.flatMap(({ warnings }) => warnings),
  };
}

export const OUTDATED = "correction_outdated";

/** A warning for each correction whose sources have changed since it was made. */
export const outdatedWarnings = (corrections: readonly Correction[]): Warning[] =>
  corrections
    .filter(({ cell, position }) => position && cell.outdated)
    .map(({ rowName, cell, replaced }) => ({
      code: OUTDATED,
      message: `${rowName}, ${cell.column}: the sources have changed since you corrected it. Your “${shownText(cell)}” is kept, and the model now gives “${shownText(replaced)}”.`,
    }));

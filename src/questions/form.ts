import type { Warning } from "../result.ts";
import { type Snapshot, warningsOn } from "../sources/snapshot.ts";
import type { Row } from "../table-result.ts";
import { emptyCell } from "./cells.ts";
import type { MayBeOptional } from "./form-progress.ts";
import type { Question } from "./reader.ts";
import type { FormCell, FormQuestion } from "./state.ts";
import { createWorker, type Task, type Workload } from "./workload.ts";

/** In cells. A longer reply is slow, and its last answers get less care. */
const MOST_IN_A_READING = 30;

/** A question as the mapper leaves it, which has said of each cell whether the answer needs it. */
export interface MappedQuestion extends FormQuestion {
  cells: (FormCell & MayBeOptional)[];
}

const questionOf = ({ column, typed }: FormCell): Question => ({ column, typed });

/** The form's questions in batches, each of which is answered from all the sources. A question's cells stay together. */
export function formTasks(snapshot: Snapshot, questions: readonly FormQuestion[]): Task[] {
  const batches: FormCell[][] = [];
  for (const { cells } of questions) {
    const last = batches.at(-1);
    if (last && last.length + cells.length <= MOST_IN_A_READING) last.push(...cells);
    else batches.push([...cells]);
  }
  const unreadable = snapshot.warnings.filter(({ code }) => code === "source_unreadable");
  const unread = [...[...warningsOn(snapshot).values()].flat(), ...unreadable];
  return batches.map((cells) => ({
    documents: snapshot.documents,
    questions: cells.map(questionOf),
    subject: `${cells[0]?.place} to ${cells.at(-1)?.place}`,
    unread,
  }));
}

/** The form before any of it is answered. */
export const pendingRows = (questions: readonly FormQuestion[]): Row[] =>
  questions.map(({ name, cells }) => ({
    name,
    cells: cells.map((cell) => ({ ...emptyCell(cell, "pending", "It has not been answered yet."), place: cell.place })),
  }));

export async function answerForm(
  work: Workload,
  snapshot: Snapshot,
  questions: readonly FormQuestion[],
): Promise<{ rows: Row[]; warnings: Warning[] }> {
  const worker = createWorker(work);
  const outcomes = await worker.answerAll(formTasks(snapshot, questions), "groups of questions");
  const answers = outcomes.flatMap(({ cells }) => cells);
  const rows = pendingRows(questions);
  let at = 0;
  for (const [number, row] of rows.entries()) {
    const own = questions[number]?.cells ?? [];
    row.cells = own.map((cell) => {
      const answer = answers[at++] ?? emptyCell(cell, "pending", "It has not been answered yet.");
      return { ...worker.final(cell, answer), place: cell.place };
    });
  }
  return { rows, warnings: worker.warnings() };
}

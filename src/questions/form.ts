import type { Warning } from "../result.ts";
import { type Snapshot, warningsOn } from "../sources/snapshot.ts";
import type { Cell, Row } from "../table-result.ts";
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

const cellsIn = (questions: readonly FormQuestion[]): FormCell[] => questions.flatMap(({ cells }) => cells);

/** A question's cells stay together. */
function inBatches(questions: readonly FormQuestion[]): FormQuestion[][] {
  const batches: FormQuestion[][] = [];
  for (const question of questions) {
    const last = batches.at(-1);
    if (last && cellsIn([...last, question]).length <= MOST_IN_A_READING) last.push(question);
    else batches.push([question]);
  }
  return batches;
}

/** The form's questions in batches, each of which is answered from all the sources. */
export function formTasks(snapshot: Snapshot, questions: readonly FormQuestion[]): Task[] {
  const unreadable = snapshot.warnings.filter(({ code }) => code === "source_unreadable");
  const unread = [...[...warningsOn(snapshot).values()].flat(), ...unreadable];
  return inBatches(questions)
    .map(cellsIn)
    .map((cells) => ({
      documents: snapshot.documents,
      questions: cells.map(questionOf),
      subject: `${cells[0]?.place} to ${cells.at(-1)?.place}`,
      unread,
    }));
}

const unanswered = (cell: FormCell): Cell => emptyCell(cell, "pending", "It has not been answered yet.");

/** The rows of some questions. `answers` are those of their cells, in the form's order. */
function withAnswers(questions: readonly FormQuestion[], answers: readonly Cell[]): Row[] {
  const remaining = answers.values();
  return questions.map(({ name, cells }) => ({
    name,
    cells: cells.map((cell) => ({ ...(remaining.next().value ?? unanswered(cell)), place: cell.place })),
  }));
}

/** The form before any of it is answered. */
export const pendingRows = (questions: readonly FormQuestion[]): Row[] => withAnswers(questions, []);

/** `onRows` hears of all the rows at the start, and then of each batch of them as it is answered. */
export async function answerForm(
  work: Workload,
  snapshot: Snapshot,
  questions: readonly FormQuestion[],
  { onRows }: { onRows?(rows: Row[]): Promise<void> } = {},
): Promise<{ rows: Row[]; warnings: Warning[] }> {
  const worker = createWorker(work);
  const batches = inBatches(questions);
  const tasks = formTasks(snapshot, questions);
  const outcomes = await worker.answerAll(tasks, "groups of questions", {
    onStart: async (known) => onRows?.(withAnswers(questions, known.flat())),
    onAnswered: async (task, { cells }) => onRows?.(withAnswers(batches[tasks.indexOf(task)] ?? [], cells)),
  });
  const answers = outcomes.flatMap(({ cells }) => cells);
  const finals = cellsIn(questions).map((place, at) => worker.final(place, answers[at] ?? unanswered(place)));
  return { rows: withAnswers(questions, finals), warnings: worker.warnings() };
}

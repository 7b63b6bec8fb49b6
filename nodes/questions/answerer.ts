import { warn } from "../../src/events.ts";
import { columnsIn } from "../../src/questions/columns.ts";
import { carryOverCorrections, outdatedWarnings } from "../../src/questions/correcting.ts";
import { withCorrections } from "../../src/questions/corrections.ts";
import { tabulate } from "../../src/questions/documents.ts";
import { answerForm } from "../../src/questions/form.ts";
import { openJournal } from "../../src/questions/journal.ts";
import { type QuestionServices, withWorkload } from "../../src/questions/opening.ts";
import {
  awaitsPlan,
  type QuestionsNode,
  type QuestionsState,
  type QuestionsUpdate,
} from "../../src/questions/state.ts";
import type { Workload } from "../../src/questions/workload.ts";
import type { Warning } from "../../src/result.ts";
import type { Snapshot } from "../../src/sources/snapshot.ts";
import type { Row } from "../../src/table-result.ts";

const DOCUMENTS_OF_A_TRIAL = 3;

/** What a person has set takes the place of the model's answer. */
async function keepCorrections(
  work: Workload,
  state: QuestionsState,
  snapshot: Snapshot,
  { rows, warnings }: { rows: Row[]; warnings: Warning[] },
): Promise<QuestionsUpdate> {
  const carried = await carryOverCorrections(work, { ...state, rows, snapshot }, state.corrections);
  const outdated = outdatedWarnings(carried.corrections).map(({ code, message }) => warn(work.runtime, code, message));
  return {
    rows: withCorrections(rows, carried.corrections),
    corrections: carried.corrections,
    warnings: [...warnings, ...carried.warnings, ...outdated],
  };
}

const wasTried = ({ cells }: Row): boolean => cells.some(({ state }) => state !== "pending");

/** Reads each document into a row of checked cells. Until a person has approved the columns, it reads only a few. */
export const tableAnswererNode =
  (services: QuestionServices): QuestionsNode =>
  (state, runtime) =>
    withWorkload(services, { ...state, kind: "table" }, runtime, async (work, snapshot) => {
      const columns = columnsIn(state);
      const onRows = await openJournal(services.store, state);
      if (!awaitsPlan(state))
        return keepCorrections(work, state, snapshot, await tabulate(work, snapshot, columns, { onRows }));
      const { rows, warnings } = await tabulate(work, snapshot, columns, { trial: DOCUMENTS_OF_A_TRIAL, onRows });
      return { rows: rows.filter(wasTried), warnings };
    });

/** Answers a form's questions from all the sources, and checks what was typed there already. */
export const formAnswererNode =
  (services: QuestionServices): QuestionsNode =>
  (state, runtime) =>
    withWorkload(services, { ...state, kind: "form" }, runtime, async (work, snapshot) => {
      const onRows = await openJournal(services.store, state);
      return keepCorrections(work, state, snapshot, await answerForm(work, snapshot, state.questions, { onRows }));
    });

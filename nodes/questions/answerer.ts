import { columnsIn } from "../../src/questions/columns.ts";
import { tabulate } from "../../src/questions/documents.ts";
import { answerForm } from "../../src/questions/form.ts";
import { type QuestionServices, withWorkload } from "../../src/questions/opening.ts";
import { awaitsPlan, type QuestionsNode } from "../../src/questions/state.ts";

const DOCUMENTS_OF_A_TRIAL = 3;

/** Reads each document into a row of checked cells. Until a person has approved the columns, it reads only a few. */
export const tableAnswererNode =
  (services: QuestionServices): QuestionsNode =>
  (state, runtime) =>
    withWorkload(services, { ...state, kind: "table" }, runtime, (work, snapshot) =>
      tabulate(work, snapshot, columnsIn(state), awaitsPlan(state) ? DOCUMENTS_OF_A_TRIAL : Infinity),
    );

/** Answers a form's questions from all the sources, and checks what was typed there already. */
export const formAnswererNode =
  (services: QuestionServices): QuestionsNode =>
  (state, runtime) =>
    withWorkload(services, { ...state, kind: "form" }, runtime, (work, snapshot) =>
      answerForm(work, snapshot, state.questions),
    );

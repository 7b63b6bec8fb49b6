import { columnsIn } from "../../src/questions/columns.ts";
import { pendingRows } from "../../src/questions/form.ts";
import { formPlan, questionInLine, questionsKeptIn, typeInWords } from "../../src/questions/form-plan.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import type { FormQuestion, QuestionsNode, QuestionsState, QuestionsUpdate } from "../../src/questions/state.ts";
import { decisionOn } from "../../src/runs/pause.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";

const NOT_ITS_LIST = "That is no list of the form's questions. Delete whole lines, and leave the others as they are.";

/** The columns, or each of the form's questions with the places of its answers. */
function planInLines(state: QuestionsState): string[] {
  if (state.form) return state.questions.map(questionInLine);
  return columnsIn(state).map((column) => `${column.name} (${typeInWords(column)}): ${column.question}`);
}

/** Approves a form with only some of its questions. Nothing is ever written at the others. */
function approveOnly(kept: FormQuestion[], all: readonly FormQuestion[]): QuestionsUpdate {
  const leftOut = all.filter((question) => !kept.includes(question)).map(({ name }) => `“${name}”`);
  const message = `You left these out, so they stay as they were in the form: ${leftOut.join(", ")}.`;
  return {
    decision: "approve",
    questions: kept,
    rows: pendingRows(kept),
    warnings: leftOut.length > 0 ? [{ code: "questions_left_out", message }] : [],
  };
}

/** Waits for a person: on the columns and their trial, on a form's questions, or on the cost. Approving a plan approves its cost. */
export const questionsApprovalNode =
  ({ store }: Pick<Services, "store">): QuestionsNode =>
  async (state) => {
    const { run, form, estimate, questions } = state;
    const snapshot = await loadSnapshot(store, snapshotOf(state));
    const tried = form ? [] : state.rows.filter(({ cells }) => cells.some((cell) => cell.state !== "pending"));
    const { result } = publishAnswers({ ...state, rows: tried }, snapshot, await store.usage(run.id));

    function awaitDecision(fault = ""): QuestionsUpdate {
      const decision = decisionOn(
        { ...result, rows: form ? state.rows : result.rows, read: undefined },
        {
          awaiting: run.pause ? "plan" : "cost",
          outline: planInLines(state),
          estimated_tokens: estimate,
          ...(form && { outline_text: formPlan(questions) }),
        },
        fault,
      );
      if (typeof decision === "string") return { decision };
      if ("feedback" in decision) return { decision: "revise", wishes: [...state.wishes, decision.feedback] };
      const { outline } = decision;
      const kept = questionsKeptIn(typeof outline === "string" ? outline : outline.text, questions);
      return kept.length > 0 ? approveOnly(kept, questions) : awaitDecision(NOT_ITS_LIST);
    }
    const update = awaitDecision();
    await store.wake(run.id);
    return update;
  };

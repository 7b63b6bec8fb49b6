import { columnsIn } from "../../src/questions/columns.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import type { QuestionsNode, QuestionsState } from "../../src/questions/state.ts";
import { decisionOn } from "../../src/runs/pause.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";
import type { Column } from "../../src/table-result.ts";

const typeInWords = ({ type, choices }: Column): string => choices?.join(" / ") ?? type;

/** The columns, or each of the form's questions with the places of its answers. */
function planInLines(state: QuestionsState): string[] {
  if (!state.form)
    return columnsIn(state).map((column) => `${column.name} (${typeInWords(column)}): ${column.question}`);
  return state.questions.map(({ name, cells }) => {
    const places = cells.map(
      ({ place, column, typed }) => `${place} (${typed ? "typed already" : typeInWords(column)})`,
    );
    return `${name} → ${places.join("; ")}`;
  });
}

/** Waits for a person: on the columns and their trial, on a form's questions, or on the cost. Approving a plan approves its cost. */
export const questionsApprovalNode =
  ({ store }: Pick<Services, "store">): QuestionsNode =>
  async (state) => {
    const { run, form, estimate } = state;
    const snapshot = await loadSnapshot(store, snapshotOf(state));
    const tried = form ? [] : state.rows.filter(({ cells }) => cells.some((cell) => cell.state !== "pending"));
    const { result } = publishAnswers({ ...state, rows: tried }, snapshot, await store.usage(run.id));
    const decision = decisionOn(
      { ...result, rows: form ? state.rows : result.rows, read: undefined },
      { awaiting: run.pause ? "plan" : "cost", outline: planInLines(state), estimated_tokens: estimate },
    );
    await store.wake(run.id);
    if (typeof decision === "string") return { decision };
    return { decision: "revise", wishes: [...state.wishes, "feedback" in decision ? decision.feedback : ""] };
  };

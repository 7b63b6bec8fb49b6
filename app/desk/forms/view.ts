import { z } from "zod";
import type { MappedQuestion } from "../../../src/questions/form.ts";
import { StoredForm } from "../../../src/questions/options.ts";
import type { QuestionsState } from "../../../src/questions/state.ts";
import { needsConsent } from "../../../src/research/cost.ts";
import type { Services } from "../../../src/services.ts";
import { shortName } from "../../../src/sources/names.ts";
import { savedState } from "../../../src/stored/saved-state.ts";
import { resultOf } from "../../jobs/runs.ts";
import { missing } from "../requests.ts";
import type { DeskQuestion, FormView } from "./api.ts";

const FormRequest = z.object({ input: z.object({ form: StoredForm }) });

/** A form's state at any step. Before its first one, only the file is known. */
export async function loadFormState(
  services: Services,
  id: string,
): Promise<
  Partial<Omit<QuestionsState, "form">> & { fileName: string; isPaused: boolean; questions: MappedQuestion[] }
> {
  const run = await services.store.run(id);
  if (run?.job !== "fill") throw missing("form");
  const state = z.custom<Partial<QuestionsState>>().parse((await savedState(services, id)) ?? {});
  const form = StoredForm.safeParse(state.form).data ?? FormRequest.parse(run.request).input.form;
  const isPaused = resultOf(run)?.status === "paused";
  return { ...state, isPaused, fileName: shortName(form.name), questions: state.questions ?? [] };
}

export const questionKey = ({ cells }: MappedQuestion): string => cells[0]?.spot ?? "";

const deskQuestion = (question: MappedQuestion): DeskQuestion => ({
  key: questionKey(question),
  name: question.name,
  places: question.cells.map(({ place, column, typed, optional }) => ({ place, column, typed, optional })),
});

export async function formView(services: Services, id: string): Promise<FormView> {
  const { fileName, isPaused, questions, run, decision, wishes = [], estimate = 0 } = await loadFormState(services, id);
  const needsApproval = run !== undefined && (run.pause || needsConsent(run, estimate));
  return {
    fileName,
    questions: questions.map(deskQuestion),
    looks: wishes.length + 1,
    isPaused,
    isConfirmed: questions.length > 0 && (decision === "approve" || !needsApproval),
    estimate,
  };
}

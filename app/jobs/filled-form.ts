import { extname } from "node:path";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { fillForm } from "../../src/office/forms/index.ts";
import { formEntries } from "../../src/questions/entries.ts";
import { StoredForm } from "../../src/questions/options.ts";
import type { FormQuestion } from "../../src/questions/state.ts";
import { loadForm } from "../../src/questions/stored-form.ts";
import { wholeResult } from "../../src/questions/versions.ts";
import type { RunRecord } from "../../src/render/record.ts";
import type { Services } from "../../src/services.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { isTableResult } from "../../src/table-result.ts";

const FormState = z.object({ form: StoredForm, questions: z.custom<FormQuestion[]>() });

/** A form keeps its format. */
export function refuseOtherFormat(form: string, ending: string): void {
  const own = extname(form).toLowerCase();
  if (ending !== own) throw new InputError(`The form can be saved as ${own}, which it is, but not as ${ending}.`);
}

/** The user's own form with a run's answers in it. Undefined while there are none. */
export async function filledForm(
  services: Services,
  { result: stored, citations }: RunRecord,
  ending: string,
): Promise<Buffer | undefined> {
  const result = await wholeResult(services, stored);
  if (!isTableResult(result) || !result.final_output) return undefined;
  const { form, questions } = FormState.parse(await savedState(services, result.run_id));
  refuseOtherFormat(form.name, ending);
  const entries = formEntries(questions, result.rows, citations);
  return Buffer.from(await fillForm(form.name, await loadForm(services, form), entries));
}

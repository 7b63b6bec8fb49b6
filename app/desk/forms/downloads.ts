import { extname } from "node:path";
import { InputError } from "../../../src/errors.ts";
import type { Citations } from "../../../src/options.ts";
import type { Services } from "../../../src/services.ts";
import { endingOf, rendered } from "../../jobs/outputs.ts";
import { resultOf, storedRun } from "../../jobs/runs.ts";
import type { Download } from "../api.ts";
import { loadFormState } from "./view.ts";

/** The names differ plainly, so that the wrong one is not attached to a mail. */
const COPIES: { label: string; citations: Citations; suffix: string }[] = [
  { label: "The customer's copy, without evidence", citations: "none", suffix: "answered" },
  { label: "Your own copy, with evidence", citations: "marks", suffix: "INTERNAL, with evidence" },
];

export async function formDownloads(services: Services, id: string): Promise<Download[]> {
  const { fileName } = await loadFormState(services, id);
  const ending = extname(fileName);
  return COPIES.map(({ label, citations, suffix }) => ({
    label,
    path: `/forms/${id}/file?citations=${citations}`,
    name: `${fileName.slice(0, -ending.length)} (${suffix})${ending}`,
  }));
}

/** The user's own file with the answers in it, in the format that it came in. */
export async function formFile(services: Services, id: string, citations: Citations): Promise<Buffer> {
  const { fileName } = await loadFormState(services, id);
  const result = resultOf(await storedRun(services, id));
  const content = result && (await rendered(services, result, endingOf(fileName), { citations }));
  if (!content) throw new InputError("This form has no answers to download yet.");
  return Buffer.from(content);
}

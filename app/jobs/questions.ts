import { resolve } from "node:path";
import { z } from "zod";
import { buildQuestions } from "../../graphs/questions.ts";
import { requireCapableModel } from "../../src/models/lineup.ts";
import { parseOptions } from "../../src/options.ts";
import { readColumns } from "../../src/questions/columns.ts";
import { FillInput, QuestionsContext, TableInput, titleFor } from "../../src/questions/options.ts";
import { storeForm } from "../../src/questions/stored-form.ts";
import type { Services } from "../../src/services.ts";
import { TableResult } from "../../src/table-result.ts";
import { refuseOtherFormat } from "./filled-form.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { checkOutputs, endingOf, isOfficeFile, OutputFiles, saveOutputs } from "./outputs.ts";
import { type Job, startRun } from "./run.ts";
import { protectFiles } from "./user-files.ts";

const shared = { ...QuestionsContext.shape, ...modelOptions, out: OutputFiles, ...observers };
const TableOptions = z.strictObject({ ...TableInput.omit({ parent: true }).shape, ...shared });
const FillOptions = z.strictObject({ ...FillInput.omit({ parent: true }).shape, ...shared });
export type TableOptions = z.input<typeof TableOptions>;
export type FillOptions = z.input<typeof FillOptions>;

const jobFor = (name: "table" | "fill"): Job<TableResult> => ({
  name,
  build: (services) => buildQuestions(services, name, { takesCorrections: true }),
  result: TableResult,
  deliver: (services, { out }, result) => saveOutputs(services, out, result),
});
export const tableJob = jobFor("table");
export const fillJob = jobFor("fill");

/** `readOwnFile` takes in the columns or the form. No output may replace that file, and it is no source. */
async function startQuestions(
  services: Services,
  job: Job<TableResult>,
  options: z.output<typeof TableOptions> | z.output<typeof FillOptions>,
  readOwnFile: () => Promise<Parameters<typeof titleFor>[0]>,
): Promise<TableResult> {
  const { task, citations, out } = options;
  const context = QuestionsContext.parse({ ...options, ...namedModels(services, options) });
  requireCapableModel(job.name, context, services.settings());
  const file = "form" in options ? options.form : options.columns;
  const given = await readOwnFile();
  if ("form" in given && given.form)
    for (const ending of out.map(endingOf).filter(isOfficeFile)) refuseOtherFormat(given.form.name, ending);
  await protectFiles(services.store, [file]);
  await checkOutputs(services, out, options.sources, job.name);
  // Taken here rather than by the opener, so that no document's text enters a checkpoint or a trace.
  const { id } = await services.sources.snapshot(options.sources, { ...options, mayBeScans: true, except: [file] });
  const input = { ...given, task, citations, sources: [{ snapshot: id }] };
  const request = { input, context, out: out.map((each) => resolve(each)) };
  return startRun(services, job, { ...request, run: context.run, title: titleFor(input) }, options);
}

export function table(services: Services, given: TableOptions): Promise<TableResult> {
  const options = parseOptions(TableOptions, given);
  return startQuestions(services, tableJob, options, async () => ({
    columns: await readColumns(options.columns, services.settings()),
  }));
}

export function fill(services: Services, given: FillOptions): Promise<TableResult> {
  const options = parseOptions(FillOptions, given);
  return startQuestions(services, fillJob, options, async () => ({ form: await storeForm(services, options.form) }));
}

import { resolve } from "node:path";
import { z } from "zod";
import { storedOutline } from "../../src/document/outline.ts";
import { InputError } from "../../src/errors.ts";
import { OutlineSource, parseOptions } from "../../src/options.ts";
import { readFormPlan } from "../../src/questions/form-plan.ts";
import { wholeResult } from "../../src/questions/versions.ts";
import type { CheckResult, WriteResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { checkJob } from "./check.ts";
import { codeJob } from "./code.ts";
import { ideatorJob } from "./ideator.ts";
import { modelOptions, namedModels, type Observers, observers } from "./options.ts";
import { checkOutputs, OutputFiles } from "./outputs.ts";
import { fillJob, tableJob } from "./questions.ts";
import { deliver, driveRun, type Job, locked, Request } from "./run.ts";
import { sourcesOfRun, storedRun } from "./runs.ts";
import { translateJob } from "./translate.ts";
import { protectFiles } from "./user-files.ts";
import { writeJob } from "./write.ts";

const JOBS: Job<WriteResult>[] = [writeJob, checkJob, tableJob, fillJob, translateJob, ideatorJob, codeJob];

const ResumeOptions = z.strictObject({
  run: z.string("is missing: name the run to resume"),
  approve: z.boolean().optional(),
  reject: z.boolean().optional(),
  feedback: z
    .string()
    .trim()
    .min(1, "is empty: say what to change")
    .max(4000, "is longer than 4000 characters")
    .optional(),
  /** An edited plan, which approves it. */
  outline: OutlineSource.optional(),
  ...modelOptions,
  out: OutputFiles,
  ...observers,
});
export type ResumeOptions = z.input<typeof ResumeOptions>;

export async function resume(services: Services, given: ResumeOptions): Promise<WriteResult | CheckResult> {
  const options = parseOptions(ResumeOptions, given);
  const { run: id, approve, reject, feedback } = options;
  if ([approve, reject, feedback].filter(Boolean).length > 1)
    throw new InputError("Give only one of --approve, --reject and --feedback.");
  if (options.outline && (reject || feedback))
    throw new InputError("--outline approves the plan as you edited it, so give it alone.");
  await protectFiles(services.store, [options.outline]);
  const { job: name } = await storedRun(services, id);
  const readPlan = name === "fill" ? readFormPlan : storedOutline;
  const outline = await readPlan(options.outline ?? "", services.settings());
  const decision = outline
    ? { outline }
    : approve
      ? "approve"
      : reject
        ? "reject"
        : feedback
          ? { feedback }
          : undefined;
  // A run keeps the models that it began with. One that was an object can't be stored, so it is handed in again.
  namedModels(services, options);

  async function go(job: Job<WriteResult>, guarded: Observers): Promise<WriteResult> {
    const { request: stored, outcome, delivered } = await storedRun(services, id);
    if (stored === null)
      throw new InputError(`The run "${id}" was started in Studio or in your own graph. Resume it there.`);
    const request = Request.parse(stored);
    // Files that were written once may have been edited since.
    request.out = [...(delivered ? [] : request.out), ...options.out.map((file) => resolve(file))];
    if (job.checkOutputs) await job.checkOutputs(services, request);
    else await checkOutputs(services, request.out, await sourcesOfRun(services, id), job.name);
    const result = z.object({ result: job.result }).safeParse(outcome).data?.result;
    const takesPlan = job === fillJob ? result?.status === "paused" : job === writeJob && result?.awaiting === "plan";
    if (outline && !takesPlan)
      throw new InputError(`The run "${id}" is not waiting on the plan of a text, so it takes no outline.`);
    if (!result || result.status === "paused" || decision)
      return driveRun(services, job, id, request, guarded, decision);
    const whole = await wholeResult(services, result);
    await deliver(services, job, id, request, whole);
    return whole;
  }
  const job = JOBS.find((each) => each.name === name);
  if (!job) throw new InputError(`The run "${id}" is from a newer Copydesk. Upgrade to resume it.`);
  return locked(services, id, options, (guarded) => go(job, guarded));
}

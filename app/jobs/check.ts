import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { buildCheck } from "../../graphs/check.ts";
import { type GivenText, loadGivenText, storeGivenTexts, titleOf } from "../../src/document/given/given-text.ts";
import { InputError } from "../../src/errors.ts";
import { CheckContext, CheckInput, parseOptions } from "../../src/options.ts";
import { CheckResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { decodeExactly } from "../../src/sources/readers/decode.ts";
import { checkWritable, isAmong, refuseSources } from "./destinations.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { isReport, OutputFiles, saveOutputs } from "./outputs.ts";
import { type Job, startRun } from "./run.ts";

const CheckOptions = z.strictObject({
  ...CheckInput.shape,
  ...CheckContext.shape,
  model: modelOptions.model,
  out: OutputFiles,
  ...observers,
});
export type CheckOptions = z.input<typeof CheckOptions>;

/** The one document whose fixed text `out` is to hold. */
async function documentFor(
  out: string,
  { store }: Services,
  { fix, files }: CheckInput,
): Promise<Extract<GivenText, { text: string }>> {
  if (!fix)
    throw new InputError(`Can't write ${out}: without --fix, the only output is a report, as .html, .docx or .json.`);
  const [only, ...more] = files;
  if (typeof only !== "object" || more.length > 0)
    throw new InputError(`Can't write ${out}: fix one file at a time, or apply the diff.`);
  const subject = await loadGivenText(store, only.stored);
  if (subject.format === "parts") throw new InputError(`Can't write ${out}: only Markdown and text can be fixed.`);
  return subject;
}

async function isChecked(out: string, { store }: Services, files: readonly { stored: string }[]): Promise<boolean> {
  const texts = await Promise.all(files.map(({ stored }) => loadGivenText(store, stored)));
  return isAmong(
    out,
    texts.flatMap(({ path }) => path ?? []),
  );
}

export const checkJob: Job<CheckResult> = {
  name: "check",
  build: buildCheck,
  result: CheckResult,
  async deliver(services, { input, out }, result) {
    await saveOutputs(
      services,
      out.filter((file) => isReport(file, "check")),
      result,
    );
    for (const file of out.filter((each) => !isReport(each, "check"))) {
      const { path, text } = await documentFor(file, services, CheckInput.parse(input));
      const original = path === null ? undefined : decodeExactly(await readFile(path));
      if (original && ![text, result.final_output].includes(original.text))
        throw new InputError(`${path} changed during the check, so nothing was written.`);
      await writeFileAtomic(file, original?.encode(result.final_output) ?? result.final_output);
    }
  },
};

export async function check(services: Services, given: CheckOptions, title?: string): Promise<CheckResult> {
  const options = parseOptions(CheckOptions, given);
  const { sources, ...rest } = CheckInput.parse(options);
  const context = CheckContext.parse({ ...options, ...namedModels(services, options) });
  // Stored here rather than by the reader, so that no document's text enters a checkpoint or a trace.
  const files = await storeGivenTexts(services, rest);
  const { id } = await services.sources.snapshot(sources, { signal: options.signal });
  const input = { ...rest, text: "", files, sources: [{ snapshot: id }] };
  for (const file of options.out) {
    if (!isReport(file, "check")) await documentFor(file, services, input);
    // A fixed text may replace its document, but a report must not.
    if (!(await isChecked(file, services, files))) await refuseSources(services, file, sources);
    else if (isReport(file, "check")) throw new InputError(`Can't write ${file}: it is one of the files to check.`);
    await checkWritable(file);
  }
  return startRun(
    services,
    checkJob,
    { run: context.run, title: title ?? titleOf(rest), input, context, out: options.out.map((file) => resolve(file)) },
    options,
  );
}

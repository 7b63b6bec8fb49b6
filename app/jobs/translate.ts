import { resolve } from "node:path";
import { z } from "zod";
import { buildTranslate } from "../../graphs/translate.ts";
import { parseOptions } from "../../src/options.ts";
import { Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { storeOriginal } from "../../src/translation/original.ts";
import { TranslateContext, TranslateInput, titleOf } from "../../src/translation/state.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { checkOutputs, OutputFiles, saveOutputs } from "./outputs.ts";
import { type Job, startRun } from "./run.ts";
import { protectFiles } from "./user-files.ts";

export const TranslateOptions = z.strictObject({
  ...TranslateInput.shape,
  ...TranslateContext.shape,
  ...modelOptions,
  out: OutputFiles,
  ...observers,
});
export type TranslateOptions = z.input<typeof TranslateOptions>;

export const translateJob: Job<Result> = {
  name: "translate",
  build: buildTranslate,
  result: Result,
  deliver: (services, { out }, result) => saveOutputs(services, out, result),
};

export async function translate(services: Services, given: TranslateOptions): Promise<Result> {
  const options = parseOptions(TranslateOptions, given);
  // With nothing else to translate, `run` means what it means to `resume`.
  if (options.run && !options.text && !options.file && !options.from && !options.stored)
    Object.assign(options, { from: options.run, run: undefined });
  const input = TranslateInput.parse(options);
  const context = TranslateContext.parse({ ...options, ...namedModels(services, options) });
  await protectFiles(services.store, [input.file]);
  await checkOutputs(services, options.out, input.file ? [input.file] : []);
  // Stored here rather than by the reader, so that a resumed run doesn't read a file that has changed since.
  const stored = await storeOriginal(services, input);
  const out = options.out.map((file) => resolve(file));
  return startRun(
    services,
    translateJob,
    { run: context.run, title: titleOf(input), input: { stored, language: input.language }, context, out },
    options,
  );
}

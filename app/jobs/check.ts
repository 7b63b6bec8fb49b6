import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { buildCheck } from "../../graphs/check.ts";
import { CheckContext, CheckInput, CheckResult } from "../../src/check/state.ts";
import { loadSubject, PASTED, storeSubjects } from "../../src/check/subject.ts";
import { InputError } from "../../src/errors.ts";
import { parseOptions } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { decodeExactly } from "../../src/sources/readers/decode.ts";
import { observers } from "./options.ts";
import { checkWritable, OutputFiles, saveOutputs } from "./outputs.ts";
import { runGraph } from "./run.ts";

const CheckOptions = z.strictObject({ ...CheckInput.shape, ...CheckContext.shape, out: OutputFiles, ...observers });
export type CheckOptions = z.input<typeof CheckOptions>;

const isResult = (file: string): boolean => extname(file).toLowerCase() === ".json";

/** Gives the function that saves the fixed text, in the input's own encoding. Refuses before the run if it can't. */
async function fixedTextSaver(
  { store }: Services,
  outs: string[],
  { fix, files }: CheckInput,
): Promise<(text: string) => Promise<void>> {
  const [first] = outs;
  if (first === undefined) return async () => {};
  if (!fix) throw new InputError(`Can't write ${first}: without --fix, the only output is the result, as .json.`);
  const [only, ...more] = await Promise.all(
    files.map((file) => loadSubject(store, typeof file === "string" ? file : file.stored)),
  );
  if (!only || more.length > 0)
    throw new InputError(`Can't write ${first}: fix one file at a time, or apply the diff.`);
  if (only.format === "parts") throw new InputError(`Can't write ${first}: only Markdown and text can be fixed.`);
  const isFile = only.file !== PASTED;
  const original = isFile ? await readFile(only.file) : Buffer.from(only.text);
  const { encode } = decodeExactly(original);
  return async (text) => {
    if (isFile && !original.equals(await readFile(only.file)))
      throw new InputError(`${only.file} changed during the check, so nothing was written.`);
    for (const out of outs) await writeFileAtomic(out, isFile ? encode(text) : text);
  };
}

export async function check(services: Services, given: CheckOptions): Promise<CheckResult> {
  const options = parseOptions(CheckOptions, given);
  const { sources, ...rest } = CheckInput.parse(options);
  // Stored here rather than by the reader, so that no document's text enters a checkpoint or a trace.
  const files = await storeSubjects(services, rest);
  const input = { ...rest, text: "", files, sources: [{ snapshot: (await services.sources.snapshot(sources)).id }] };
  const saveFixed = await fixedTextSaver(
    services,
    options.out.filter((file) => !isResult(file)),
    input,
  );
  for (const file of options.out) await checkWritable(file, rest.files.includes(file) ? [] : sources);

  const result = CheckResult.parse(
    await runGraph(services, buildCheck(services), { input, context: CheckContext.parse(options) }, options),
  );
  await saveOutputs(options.out.filter(isResult), result);
  await saveFixed(result.final_output);
  return result;
}

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { buildCheck } from "../../graphs/check.ts";
import {
  type GivenText,
  loadGivenText,
  loadWordFile,
  storeGivenTexts,
  titleOf,
} from "../../src/document/given/given-text.ts";
import { InputError } from "../../src/errors.ts";
import { isKeyless } from "../../src/models/lineup.ts";
import { CheckContext, CheckInput, parseOptions } from "../../src/options.ts";
import { requirePdfRenderer } from "../../src/render/pdf/installed.ts";
import { CheckResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { decodeExactly } from "../../src/sources/readers/decode.ts";
import { checkDestination, checkWritable, isAmong } from "./destinations.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { endingOf, isReport, OutputFiles, rendered, saveOutputs } from "./outputs.ts";
import { type Job, type Request, startRun } from "./run.ts";
import { protectFiles, replaceFile, saveFile } from "./user-files.ts";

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
    throw new InputError(
      `Can't write ${out}: without --fix, the only output is a report, as .html, .docx, .pdf or .json.`,
    );
  const [only, ...more] = files;
  if (typeof only !== "object" || more.length > 0)
    throw new InputError(`Can't write ${out}: fix one file at a time, or apply the diff.`);
  const subject = await loadGivenText(store, only.stored);
  if (subject.format !== "parts") return subject;
  const isWord = await loadWordFile(store, only.stored);
  const cause = isWord ? "a Word file is fixed as .docx" : "only Word, Markdown and text files can be fixed";
  throw new InputError(`Can't write ${out}: ${cause}.`);
}

/** The Word file whose fixes `out` is to hold, as it was read. Undefined where `out` is anything else. */
async function wordFileFor(
  out: string,
  { store }: Services,
  { fix, files }: CheckInput,
): Promise<Uint8Array | undefined> {
  if (!fix || endingOf(out) !== ".docx") return undefined;
  const stored = files.filter((file) => typeof file === "object");
  const wordFile = (await Promise.all(stored.map((file) => loadWordFile(store, file.stored)))).find(Boolean);
  if (wordFile && files.length > 1) throw new InputError(`Can't write ${out}: fix one Word file at a time.`);
  return wordFile;
}

/** Tracks the fixes in the checked file itself, which stays the user's own. */
async function fixWordFileInPlace(
  services: Services,
  file: string,
  original: Uint8Array,
  result: CheckResult,
): Promise<void> {
  const marked = Buffer.from((await rendered(services, result, ".docx")) ?? original);
  const present = await readFile(file);
  if (present.equals(marked)) return;
  if (!present.equals(original)) throw new InputError(`${file} changed during the check, so nothing was written.`);
  await replaceFile(file, marked);
}

async function checkedPaths({ store }: Services, { files }: CheckInput): Promise<string[]> {
  const stored = files.filter((file) => typeof file === "object");
  const texts = await Promise.all(stored.map((file) => loadGivenText(store, file.stored)));
  return texts.flatMap(({ path }) => path ?? []);
}

async function checkOutputs(services: Services, request: Pick<Request, "input" | "out">): Promise<void> {
  const input = CheckInput.parse(request.input);
  const checked = await checkedPaths(services, input);
  await protectFiles(services.store, checked);
  for (const file of request.out) {
    if (!isReport(file, "check")) await documentFor(file, services, input);
    if (endingOf(file) === ".pdf") requirePdfRenderer();
    const isFixed = !isReport(file, "check") || (await wordFileFor(file, services, input));
    // A fixed text may replace its document, but a report must not.
    if (!(await isAmong(file, checked))) await checkDestination(services, file, input.sources);
    else if (!isFixed) throw new InputError(`Can't write ${file}: it is one of the files to check.`);
    else await checkWritable(file);
  }
}

export const checkJob: Job<CheckResult> = {
  name: "check",
  build: buildCheck,
  result: CheckResult,
  checkOutputs,
  async deliver(services, { input, out }, result) {
    const given = CheckInput.parse(input);
    const checked = await checkedPaths(services, given);
    for (const file of out.filter((each) => isReport(each, "check"))) {
      const original = (await isAmong(file, checked)) && (await wordFileFor(file, services, given));
      if (original) await fixWordFileInPlace(services, file, original, result);
      else await saveOutputs(services, [file], result);
    }
    for (const file of out.filter((each) => !isReport(each, "check"))) {
      const { path, text } = await documentFor(file, services, given);
      const original = path === null ? undefined : decodeExactly(await readFile(path));
      if (original && ![text, result.final_output].includes(original.text))
        throw new InputError(`${path} changed during the check, so nothing was written.`);
      const fixed = original?.encode(result.final_output) ?? result.final_output;
      // A document that is fixed in place stays the user's own.
      if (path !== null && (await isAmong(file, [path]))) await replaceFile(file, fixed);
      else await saveFile(services.store, file, fixed);
    }
  },
};

export async function check(services: Services, given: CheckOptions, title?: string): Promise<CheckResult> {
  const options = parseOptions(CheckOptions, given);
  const { sources, ...rest } = CheckInput.parse(options);
  const context = CheckContext.parse({ ...options, ...namedModels(services, options) });
  // Stored here rather than by the reader, so that no document's text enters a checkpoint or a trace.
  const files = await storeGivenTexts(services, rest);
  const { id } = await services.sources.snapshot(sources, {
    ...options,
    mayBeScans: !isKeyless(context, services.settings()),
  });
  const input = { ...rest, text: "", files, sources: [{ snapshot: id }] };
  await checkOutputs(services, { input: { ...input, sources }, out: options.out });
  return startRun(
    services,
    checkJob,
    { run: context.run, title: title ?? titleOf(rest), input, context, out: options.out.map((file) => resolve(file)) },
    options,
  );
}

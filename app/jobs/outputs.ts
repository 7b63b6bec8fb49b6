import { mkdir, stat } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { InputError, messageOf } from "../../src/errors.ts";
import type { Source } from "../../src/options.ts";
import type { Result } from "../../src/result.ts";

export const OutputFiles = z
  .union([z.string().transform((file) => [file]), z.array(z.string())], "must be a file or a list of files")
  .default([]);

/** A format gives undefined where there is nothing to save, so that an earlier text isn't replaced by an empty one. */
const FORMATS = new Map<string, (result: Result) => string | undefined>([
  [".md", (result) => result.final_output || undefined],
  [".json", (result) => `${JSON.stringify(result, null, 2)}\n`],
]);

const formatOf = (file: string) => FORMATS.get(extname(file).toLowerCase());

/** Refuses a file that can't be written before the run is paid for, not after. */
export async function checkWritable(file: string, sources: readonly Source[]): Promise<void> {
  if (sources.some((source) => typeof source === "string" && resolve(source) === resolve(file))) {
    throw new InputError(`Can't write ${file}: it is one of the sources.`);
  }
  try {
    await mkdir(dirname(file), { recursive: true });
  } catch (error) {
    throw new InputError(`Can't write ${file}: ${messageOf(error)}.`);
  }
  if ((await stat(file).catch(() => undefined))?.isDirectory())
    throw new InputError(`Can't write ${file}: it is a folder.`);
}

export async function checkOutputs(files: readonly string[], sources: readonly Source[]): Promise<void> {
  for (const file of files) {
    if (!formatOf(file))
      throw new InputError(`Can't write ${file}: its name must end in ${[...FORMATS.keys()].join(" or ")}.`);
    await checkWritable(file, sources);
  }
}

export async function saveOutputs(files: readonly string[], result: Result): Promise<void> {
  for (const file of files) {
    const content = formatOf(file)?.(result);
    if (content !== undefined) await writeFileAtomic(file, content);
  }
}

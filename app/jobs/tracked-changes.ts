import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import type { Source } from "../../src/options.ts";
import { Result, type TextChange } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { shortName } from "../../src/sources/names.ts";
import { markAsOwn } from "../../src/sources/own-outputs.ts";
import { checkOutputs, word } from "./outputs.ts";
import { recordOf } from "./record.ts";
import { saveFile } from "./user-files.ts";

export const TrackedFile = z
  .string()
  .regex(/\.docx$/i, "must end in .docx")
  .optional();

export const checkTrackedFile = (
  services: Services,
  file: string | undefined,
  sources: readonly Source[],
): Promise<void> => checkOutputs(services, file ? [file] : [], sources);

/** A table's marks are numbers in a list, which one new row would all move on. */
async function wordFileOf(services: Services, result: Result): Promise<Buffer> {
  const record = await recordOf(services.store, result, undefined);
  const bytes = await word(record.job === "write" ? record : { ...record, citations: "none" }, services);
  if (!bytes) throw new InputError(`The run "${result.run_id}" has no text to track changes in.`);
  return bytes;
}

/** Two versions of a text as one Word file, with the changes tracked. `known` give each change its comment. */
export async function trackedWordFile(
  services: Services,
  earlier: Result,
  later: Result,
  known: readonly TextChange[],
): Promise<Buffer> {
  function explain(before: string, after: string): string | undefined {
    const own = known.filter((change) =>
      change.after ? after.includes(change.after) : before.includes(change.before ?? ""),
    );
    const names = new Set(own.flatMap(({ sources }) => sources.map((source) => shortName(source))));
    return names.size > 0 ? `From ${[...names].join(", ")}.` : undefined;
  }
  const { trackVersions } = await import("../../src/office/versions/index.ts");
  return Buffer.from(
    await trackVersions(await wordFileOf(services, earlier), await wordFileOf(services, later), explain),
  );
}

/** Saves the text that a run was made from, with each change tracked. Where nothing was done, the run is its own `earlier`. */
export async function saveTrackedChanges(
  services: Services,
  file: string | undefined,
  result: Result,
  earlier: string | undefined = result.parent,
): Promise<void> {
  if (!file || result.status === "paused") return;
  const parent = z.object({ result: Result }).safeParse((await services.store.run(earlier ?? ""))?.outcome)
    .data?.result;
  if (!parent || !result.changes)
    throw new InputError(`The run "${result.run_id}" is no revision or refresh of a run that is still stored.`);
  const content = await trackedWordFile(services, parent, result, result.changes);
  await markAsOwn(services.store, content);
  await saveFile(services.store, file, content);
}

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

/** Without charts, whose figures can't be tracked, and without footnotes. */
async function cleanCopy(services: Services, result: Result): Promise<Buffer> {
  const record = await recordOf(services.store, result, undefined);
  const article = record.article?.filter(({ kind }) => kind !== "chart");
  const bytes = await word({ ...record, article, citations: "none" }, services);
  if (!bytes) throw new InputError(`The run "${result.run_id}" has no text to track changes in.`);
  return bytes;
}

/** One text as a Word file, with the changes that lead to another tracked. Undefined if some can't be. */
export async function trackedWordFile(
  services: Services,
  earlier: Result,
  later: Result,
  /** These give each change's comment. */
  known: readonly TextChange[],
): Promise<Buffer | undefined> {
  const { changesToReach } = await import("../../src/office/word/tracked/compare.ts");
  const { trackChanges } = await import("../../src/office/word/tracked/index.ts");
  const before = await cleanCopy(services, earlier);
  const { changes, isWhole } = await changesToReach(before, await cleanCopy(services, later));
  const sourcesOf = new Map(known.map((change) => [change.after ?? change.before, change.sources]));
  const { bytes, unplaced } = await trackChanges(
    before,
    changes.map((change) => {
      const names = (sourcesOf.get(change.after || change.before) ?? []).map((source) => shortName(source));
      return { ...change, comment: names.length > 0 ? `From ${names.join(", ")}.` : undefined };
    }),
  );
  return isWhole && unplaced.length === 0 ? Buffer.from(bytes) : undefined;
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
  if (!content)
    throw new InputError(
      `Can't write ${file}: the text's layout has changed too much to track. Save both versions with \`copydesk runs ${result.run_id} --out\`, and compare them in Word.`,
    );
  await markAsOwn(services.store, content);
  await saveFile(services.store, file, content);
}

import { InputError } from "../../../src/errors.ts";
import type { Result } from "../../../src/result.ts";
import { shortName } from "../../../src/sources/names.ts";
import { loadRecord } from "../../jobs/outputs.ts";
import { resultOf } from "../../jobs/runs.ts";
import { trackedWordFile } from "../../jobs/tracked-changes.ts";
import type { Desk } from "../desk.ts";
import { lineOf } from "../history/line.ts";
import type { LinkedRun } from "../history/lineage.ts";
import type { Movement } from "./api.ts";
import { fileStemOf } from "./file-names.ts";

async function storedResult({ services }: Desk, id: string | undefined): Promise<Result | null> {
  const run = id ? await services.store.run(id) : undefined;
  return run ? resultOf(run) : null;
}

/** The refresh that made a version. A person's edits since then don't hide it, as they work through what moved. */
async function lastRefresh(desk: Desk, run: string): Promise<LinkedRun | undefined> {
  for (const id of lineOf(await desk.history.versions(run), run)) {
    const origin = await desk.history.originOf(id);
    if (origin?.isRefresh) return origin;
    if (!origin?.isEdit) break;
  }
  return undefined;
}

export async function movementOf(desk: Desk, run: string): Promise<Movement | null> {
  const origin = await lastRefresh(desk, run);
  const refreshed = await storedResult(desk, origin?.id);
  if (!origin || !refreshed?.parent || !refreshed.changes) return null;
  const earlier = await storedResult(desk, refreshed.parent);
  const later = await storedResult(desk, run);
  const movement = {
    earlier: refreshed.parent,
    instruction: origin.instruction,
    changes: refreshed.changes.map((change) => ({ ...change, sources: change.sources.map((each) => shortName(each)) })),
    tracked: null,
  };
  if (origin.job !== "write" || movement.changes.length === 0 || !earlier?.final_output || !later?.final_output)
    return movement;
  const name = `${await fileStemOf(desk, await loadRecord(desk.services, later))} (tracked changes).docx`;
  return { ...movement, tracked: { label: "Word, with tracked changes", path: `/runs/${run}/moved/file`, name } };
}

/** The text as it was before it was brought up to date, with every change up to this version tracked. */
export async function trackedMovement(desk: Desk, run: string): Promise<Buffer> {
  const refreshed = await storedResult(desk, (await lastRefresh(desk, run))?.id);
  const earlier = await storedResult(desk, refreshed?.parent);
  const later = await storedResult(desk, run);
  if (!earlier || !later) throw new InputError("There is no earlier version to compare this one with.");
  return trackedWordFile(desk.services, earlier, later, refreshed?.changes ?? []);
}

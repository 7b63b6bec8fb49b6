import { withoutFolders } from "../../../src/sources/names.ts";
import type { Version } from "../api.ts";
import type { Desk } from "../desk.ts";
import { lineOf } from "../history/line.ts";
import type { LinkedRun } from "../history/lineage.ts";
import type { Turn, Turns } from "./api.ts";

/** A turn goes by its first question, and shows its answer as that was last edited. */
function turnOf({ id, job, title }: LinkedRun, versions: readonly Version[], isOutdated: boolean): Turn {
  const newest = versions.findLast(({ state }) => state !== "running" && state !== "stopped") ?? versions[0];
  return { id: newest?.id ?? id, question: withoutFolders(title), job, state: newest?.state ?? "stopped", isOutdated };
}

async function turnsBefore({ history }: Desk, own: readonly Version[]): Promise<Turn[]> {
  const turns: Turn[] = [];
  let origin = await history.originOf(own[0]?.id ?? "");
  while (origin?.after) {
    const versions = await history.versions(origin.after);
    origin = await history.originOf(versions[0]?.id ?? "");
    if (origin) turns.unshift(turnOf(origin, versions, false));
  }
  return turns;
}

/** The version whose sources this one has: its last refresh, or else the first. */
async function lastReading({ history }: Desk, versions: readonly Version[], id: string): Promise<string> {
  const line = lineOf(versions, id);
  for (const each of line) {
    const origin = await history.originOf(each);
    if (origin?.isRefresh) return each;
  }
  return line.at(-1) ?? id;
}

/** A question may follow any version of a document, or of an answer to it. */
export async function turnsAround(desk: Desk, id: string): Promise<Turns> {
  const followUps = await desk.history.followUps();
  const own = await desk.history.versions(id);
  const reading = await lastReading(desk, own, id);
  const isOutdatedAnswer = new Map<string, boolean>();
  const later: Turn[] = [];
  for (const origin of followUps) {
    const after = origin.after ?? "";
    const isOutdated = own.some((version) => version.id === after)
      ? (await lastReading(desk, own, after)) !== reading
      : isOutdatedAnswer.get(after);
    if (isOutdated === undefined) continue;
    const versions = await desk.history.versions(origin.id);
    for (const version of versions) isOutdatedAnswer.set(version.id, isOutdated);
    later.push(turnOf(origin, versions, isOutdated));
  }
  return { root: own[0]?.id ?? id, earlier: await turnsBefore(desk, own), later };
}

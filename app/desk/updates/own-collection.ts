import { stat } from "node:fs/promises";
import { join } from "node:path";
import { hashOf } from "../../../src/hash.ts";
import { countChanges } from "../../../src/sources/file-changes.ts";
import type { Desk } from "../desk.ts";
import { lineOf } from "../history/line.ts";
import type { LinkedRun } from "../history/lineage.ts";
import type { Comparison } from "./comparison.ts";

// A run holds its files, and not the name of their collection. That is worked out from the files once, and then kept.

const keyOf = ({ id, createdAt }: LinkedRun): string => hashOf("collection of a run", id, createdAt);

/** A run, the versions before it, and whatever those follow: all that handed their sources down to it. Newest first. */
export async function ancestryOf(desk: Desk, run: string): Promise<LinkedRun[]> {
  const line: LinkedRun[] = [];
  for (const id of lineOf(await desk.history.versions(run), run)) {
    const origin = await desk.history.originOf(id);
    if (origin) line.push(origin);
  }
  const followed = line.at(-1)?.after;
  return followed ? [...line, ...(await ancestryOf(desk, followed))] : line;
}

export async function rememberCollection(desk: Desk, run: string, collection: string): Promise<void> {
  const { store } = desk.services;
  const origin = await desk.history.originOf(run);
  if (!origin) return;
  await store.removeTexts(keyOf(origin));
  await store.saveText(keyOf(origin), collection);
}

export async function rememberedCollection(
  { services }: Desk,
  ancestry: readonly LinkedRun[],
): Promise<string | undefined> {
  for (const origin of ancestry) {
    const collection = await services.store.text(keyOf(origin));
    if (collection) return collection;
  }
  return undefined;
}

/**
 * A run may have been made from a collection that holds exactly its files, or that has some of them and was changed
 * afterwards. One that differed already can't be it.
 */
export async function mayBeOwn(
  { services }: Desk,
  compared: Comparison,
  ancestry: readonly LinkedRun[],
): Promise<boolean> {
  if (compared.shared + compared.changed.length === 0) return false;
  if (countChanges(compared) === 0) return true;
  const { mtime } = await stat(join(services.settings().home, "collections", compared.id));
  return mtime.toISOString() > (ancestry.at(-1)?.createdAt ?? "");
}

import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { hashOf } from "../hash.ts";
import type { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import { listed } from "../text/lines.ts";
import type { FileChanges } from "./file-changes.ts";
import { findFiles, readBytes } from "./files.ts";
import { fenceAround } from "./folders/roots.ts";
import { isUrl } from "./inputs.ts";
import { isOwnOutput } from "./own-outputs.ts";
import type { Snapshot } from "./snapshot.ts";

type Roots = readonly string[] | undefined;

const outdated = (what: string): Warning => ({
  code: "source_changed",
  message: `${what} To bring it up to date, use \`copydesk refresh\`.`,
});

const hashOfFile = (path: string): Promise<string | undefined> => readBytes(path).then(hashOf, () => undefined);

/** Files that have come into a snapshot's folders, other than copies of its own and Copydesk's outputs. */
async function newFiles(store: RunStore, snapshot: Snapshot, roots: Roots): Promise<string[]> {
  const { origins = { patterns: [], except: [] }, documents, illegible = [], warnings } = snapshot;
  const entries = [...documents, ...illegible];
  const known = new Set([...origins.except, ...entries.flatMap(({ path, sha }) => [path, sha])]);
  // A zip is known by its files, and a file that couldn't be read by its warning.
  const named = [
    ...entries.flatMap(({ source, path }) => (path ? [] : source)),
    ...warnings.map((each) => each.message),
  ];
  const fresh: string[] = [];
  for (const pattern of origins.patterns.filter((each) => !isUrl(each))) {
    const { files = [] } = await findFiles([pattern], { roots }).catch(() => ({ files: undefined }));
    for (const file of files) {
      const path = await realpath(file).catch(() => file);
      if (known.has(path) || named.some((text) => text.includes(basename(file)))) continue;
      if (await store.wasDeliveredTo(path)) continue;
      const bytes = await readBytes(path).catch(() => undefined);
      if (!bytes || !(known.has(hashOf(bytes)) || (await isOwnOutput(store, bytes)))) fresh.push(basename(file));
    }
  }
  return [...new Set(fresh)];
}

/** How a snapshot's files and folders are no longer as they were read. Addresses are not fetched. */
export async function changesOnDisk(store: RunStore, snapshot: Snapshot, roots: Roots): Promise<FileChanges> {
  const fence = roots && (await fenceAround(roots));
  const changed: string[] = [];
  const gone: string[] = [];
  // Where a revision has added a file's newer version, that is the one to compare.
  for (const { source, path, sha } of new Map(snapshot.documents.map((each) => [each.path, each])).values()) {
    if (!path || (await fence?.(path))) continue;
    const now = await hashOfFile(path);
    // On a worker's machine the whole folder may be missing.
    if (!existsSync(path) && existsSync(dirname(path))) gone.push(source);
    else if (now && sha && now !== sha) changed.push(source);
  }
  return { added: await newFiles(store, snapshot, roots), changed, gone };
}

/** A warning for each way in which a snapshot's files have changed. */
export async function outdatedIn(store: RunStore, snapshot: Snapshot, roots: Roots): Promise<Warning[]> {
  const { added, changed, gone } = await changesOnDisk(store, snapshot, roots);
  const warnings = changed.map((source) =>
    outdated(`${source} has changed since it was read, and this text rests on the earlier version.`),
  );
  if (gone.length > 0) warnings.push(outdated(`This text rests on files that have since gone: ${listed(gone)}.`));
  if (added.length > 0) warnings.push(outdated(`This text doesn't know of files that are new: ${listed(added)}.`));
  return warnings;
}

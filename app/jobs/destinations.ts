import { mkdir, mkdtemp, readFile, realpath, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../src/errors.ts";
import type { Source } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { findFiles } from "../../src/sources/files.ts";
import { isUrl } from "../../src/sources/inputs.ts";
import { isOwnOutput } from "../../src/sources/own-outputs.ts";
import { loadSnapshot, snapshotsIn } from "../../src/sources/snapshot.ts";
import { refuseUsersWork, systemCause } from "./user-files.ts";

/** The same for every spelling of a file's path, every link to it, and every letter case that the disk takes for it. */
const identityOf = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev} ${ino}`,
    () => undefined,
  );

export async function isAmong(file: string, paths: readonly string[]): Promise<boolean> {
  const own = await identityOf(file);
  return own !== undefined && (await Promise.all(paths.map(identityOf))).includes(own);
}

/** Copydesk's own earlier output in a source folder is no source, and may be replaced. */
async function refuseSources(
  { store }: Pick<Services, "store">,
  file: string,
  sources: readonly Source[],
): Promise<void> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) return;
  const snapshots = await Promise.all(snapshotsIn(sources).map((id) => loadSnapshot(store, id)));
  const read = snapshots.flatMap(({ documents }) => documents.map(({ path, source }) => path ?? source));
  const patterns = sources.filter((source) => typeof source === "string").filter((source) => !isUrl(source));
  const found = await Promise.all(
    patterns.map((pattern) => findFiles([pattern]).catch(() => ({ files: [], named: [] }))),
  );
  const isOwn = await isOwnOutput(store, await readFile(file).catch(() => Buffer.of()));
  if (await isAmong(file, [...read, ...found.flatMap(({ files, named }) => (isOwn ? named : files))]))
    throw new InputError(`Can't write ${file}: it is one of the sources.`);
}

/** Refuses an output before the run is paid for: a source, other work of the user's, or a file that can't be written. */
export async function checkDestination(
  services: Pick<Services, "store">,
  file: string,
  sources: readonly Source[],
): Promise<void> {
  await refuseSources(services, file, sources);
  await refuseUsersWork(services.store, file);
  await checkWritable(file);
}

export async function checkWritable(file: string): Promise<void> {
  if ((await stat(file).catch(() => undefined))?.isDirectory())
    throw new InputError(`Can't write ${file}: it is a folder.`);
  const folder = dirname(await realpath(file).catch(() => resolve(file)));
  try {
    await mkdir(folder, { recursive: true });
    // Only an attempt tells. Permissions say nothing of a read-only disk, or of root.
    await rm(await mkdtemp(join(folder, ".copydesk-")), { recursive: true });
  } catch (error) {
    throw new InputError(
      `Can't write ${file}: nothing can be made in its folder (${systemCause(error)}). Name another.`,
    );
  }
}

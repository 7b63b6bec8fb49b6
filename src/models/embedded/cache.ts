import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { lock } from "proper-lockfile";
import { z } from "zod";
import type { Snapshot } from "./hub.ts";

export const cacheFolder = (): string =>
  resolve(process.env.COPYDESK_CACHE || envPaths("copydesk", { suffix: "" }).cache);

export const modelFolder = ({ repo, revision }: Pick<Snapshot, "repo" | "revision">): string =>
  join(cacheFolder(), "models", repo, revision);

/** Written beside a file once it is whole and verified. While size and time match, the file isn't hashed again. */
const Seal = z.object({ checksum: z.string(), size: z.number(), modified: z.number() });
const sealPath = (path: string): string => `${path}.seal`;

async function writeSeal(path: string, checksum: string): Promise<void> {
  const { size, mtimeMs } = await stat(path);
  await writeFile(sealPath(path), JSON.stringify({ checksum, size, modified: mtimeMs }));
}

const readSeal = (path: string): Promise<z.infer<typeof Seal> | undefined> =>
  readFile(sealPath(path), "utf8")
    .then((text) => Seal.parse(JSON.parse(text)))
    .catch(() => undefined);

/** The checksum is a SHA-256 or a Git blob id. */
export async function hasChecksum(path: string, checksum: string, signal?: AbortSignal): Promise<boolean> {
  const hash =
    checksum.length === 40 ? createHash("sha1").update(`blob ${(await stat(path)).size}\0`) : createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20, signal })) hash.update(chunk);
  return hash.digest("hex") === checksum;
}

/** Moves a finished, verified file into place. */
export async function publish(partial: string, path: string, checksum: string): Promise<void> {
  await rename(partial, path);
  await writeSeal(path, checksum);
}

export async function discard(path: string): Promise<void> {
  await rm(sealPath(path), { force: true });
  await rm(path, { force: true });
}

/** A quick look that verifies nothing. */
export const isPublished = (path: string): boolean => existsSync(path) && existsSync(sealPath(path));

/** Whether the file is safe to load: it has the given checksum or, with none given, the one it was published with. */
export async function isIntact(path: string, pinned?: string): Promise<boolean> {
  const [seal, stats] = await Promise.all([readSeal(path), stat(path).catch(() => undefined)]);
  const checksum = pinned ?? seal?.checksum;
  if (!stats || !checksum) return false;
  if (seal?.checksum === checksum && seal.size === stats.size && seal.modified === stats.mtimeMs) return true;
  if (!(await hasChecksum(path, checksum))) return false;
  // A read-only cache still works; it is only hashed each time.
  await writeSeal(path, checksum).catch(() => {});
  return true;
}

const STALE_LOCK_MS = 20_000;
const LOCK_POLL_MS = 200;

/** Runs `work` while no other process writes to the folder. Its signal also aborts if the lock is lost. */
export async function withLock<T>(
  folder: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  await mkdir(folder, { recursive: true });
  const lost = new AbortController();
  const onCompromised = (): void => lost.abort(new Error(`another process took over ${folder}; try again`));
  for (;;) {
    signal?.throwIfAborted();
    const release = await lock(folder, { stale: STALE_LOCK_MS, onCompromised }).catch((error: unknown) => {
      if (!(error instanceof Error && "code" in error && error.code === "ELOCKED")) throw error;
    });
    if (release) {
      try {
        return await work(AbortSignal.any([lost.signal, ...(signal ? [signal] : [])]));
      } finally {
        if (!lost.signal.aborted) await release();
      }
    }
    await sleep(LOCK_POLL_MS);
  }
}

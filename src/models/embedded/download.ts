import { mkdir, open, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasChecksum, isIntact, modelFolder, publish, withLock } from "./cache.ts";
import { HubError, type HubFile, readHubFile, type Snapshot } from "./hub.ts";
import { type Progress, throttled } from "./progress.ts";

export interface LoadOptions {
  /** Download nothing. HF_HUB_OFFLINE has the same effect. */
  offline: boolean;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

const BUSY_RETRIES = 2;
const BUSY_PAUSE_MS = 500;

export function requireOnline({ offline }: LoadOptions): void {
  if (offline) throw new Error("it is not downloaded, and this run is offline; run once without --offline");
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
    throw new Error("it is not downloaded, and HF_HUB_OFFLINE keeps this run offline; run once without it");
  }
}

/** Makes sure that the cache holds a verified copy of each file, and returns their folder. */
export async function download(snapshot: Snapshot, options: LoadOptions): Promise<string> {
  const folder = modelFolder(snapshot);
  if ((await missingFiles(snapshot)).length > 0) {
    requireOnline(options);
    await withLock(folder, options.signal, (signal) => downloadLocked(snapshot, signal, options.onProgress));
  }
  return folder;
}

/** As `download`, for a caller that holds the folder's lock. */
export async function downloadLocked(
  snapshot: Snapshot,
  signal: AbortSignal,
  onProgress?: LoadOptions["onProgress"],
): Promise<void> {
  const missing = await missingFiles(snapshot);
  const total = totalSize(snapshot.files);
  const report = throttled(onProgress, snapshot.repo, "download");
  let finished = total - totalSize(missing);
  for (const file of missing) {
    await downloadFile(snapshot, file, signal, (bytes) => report(finished + bytes, total));
    finished += file.size;
  }
}

/** Fetches one file to `path`, taking up where an earlier attempt stopped. The caller holds the folder's lock. */
export async function downloadFile(
  snapshot: Snapshot,
  file: HubFile,
  signal: AbortSignal,
  report: (bytes: number) => void,
  path: string = join(modelFolder(snapshot), file.path),
): Promise<void> {
  const partial = `${path}.part`;
  await mkdir(dirname(path), { recursive: true });
  const resumed = (await sizeOf(partial)) > 0;
  await fill(partial, file.size, (from) => readHubFile(snapshot, file, from, signal), report);
  if (await hasChecksum(partial, file.checksum, signal)) return publish(partial, path, file.checksum);
  await rm(partial);
  // The bad bytes may be the old ones.
  if (resumed) return downloadFile(snapshot, file, signal, report, path);
  throw new Error(`checksum mismatch in ${file.path}, so it was discarded; try again, or check HF_ENDPOINT`);
}

/** Appends until the file has `size` bytes. A broken connection is taken up again for as long as each one brings more. */
async function fill(
  path: string,
  size: number,
  read: (from: number) => AsyncIterable<Uint8Array>,
  report: (bytes: number) => void,
): Promise<void> {
  let have = await sizeOf(path);
  let retries = BUSY_RETRIES;
  report(Math.min(have, size));
  const handle = await open(path, "a");
  try {
    while (have < size) {
      const before = have;
      try {
        for await (const chunk of read(have)) {
          await handle.appendFile(chunk);
          have += chunk.length;
          report(Math.min(have, size));
          if (have > size) break;
        }
        return;
      } catch (error) {
        const diskFailed = error instanceof Error && "syscall" in error;
        const busy = error instanceof HubError && (error.status === 429 || error.status >= 500);
        if (busy && retries-- > 0) await sleep(BUSY_PAUSE_MS);
        else if (diskFailed || have === before) throw error;
      }
    }
  } finally {
    await handle.close();
  }
}

async function missingFiles(snapshot: Snapshot): Promise<HubFile[]> {
  const folder = modelFolder(snapshot);
  const intact = await Promise.all(snapshot.files.map((file) => isIntact(join(folder, file.path), file.checksum)));
  return snapshot.files.filter((_, index) => !intact[index]);
}

const totalSize = (files: readonly HubFile[]): number => files.reduce((sum, file) => sum + file.size, 0);

const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

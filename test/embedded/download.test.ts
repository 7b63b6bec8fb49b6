import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { modelFolder } from "../../src/models/embedded/cache.ts";
import { download, type LoadOptions } from "../../src/models/embedded/download.ts";
import type { Progress } from "../../src/models/embedded/progress.ts";
import { serve, snapshotOf, withHub } from "./hub.ts";

const weights = randomBytes(50_000);
const repos = { "acme/model": { "weights.bin": weights } };
const snapshot = snapshotOf("acme/model", repos["acme/model"]);
const online: LoadOptions = { offline: false };
const path = (): string => join(modelFolder(snapshot), "weights.bin");

async function expectWholeFile(options: LoadOptions = online): Promise<void> {
  const folder = await download(snapshot, options);
  expect((await readFile(join(folder, "weights.bin"))).equals(weights)).toBe(true);
}

async function leavePartial(bytes: Buffer): Promise<void> {
  await mkdir(modelFolder(snapshot), { recursive: true });
  await writeFile(`${path()}.part`, bytes);
}

describe("download", () => {
  it("fetches the pinned revision once, and then works offline", async () => {
    const hub = await withHub(repos);
    await expectWholeFile();
    await expectWholeFile();
    await expectWholeFile({ offline: true });
    expect(hub.requests.map((request) => request.path)).toEqual(["/acme/model/resolve/abc123/weights.bin"]);
  });

  it("reports the size before the first byte, and the end", async () => {
    await withHub(repos);
    const reports: Progress[] = [];
    await download(snapshot, { offline: false, onProgress: (progress) => reports.push(progress) });
    expect(reports[0]).toEqual({ model: "acme/model", stage: "download", done: 0, total: 50_000 });
    expect(reports.at(-1)?.done).toBe(50_000);
  });

  it("asks only for the rest of a partial file", async () => {
    const hub = await withHub(repos);
    await leavePartial(weights.subarray(0, 20_000));
    await expectWholeFile();
    expect(hub.requests.map((request) => request.range)).toEqual(["bytes=20000-"]);
  });

  it("resumes from a server that ignores ranges", async () => {
    const hub = await withHub(repos);
    hub.intercept = (_, response) => Boolean(response.end(weights));
    await leavePartial(weights.subarray(0, 20_000));
    await expectWholeFile();
    expect(hub.requests).toHaveLength(1);
  });

  it("starts again when the partial file was bad", async () => {
    await withHub(repos);
    await leavePartial(Buffer.alloc(20_000));
    await expectWholeFile();
  });

  it("takes up a download that stalls midway", async () => {
    const hub = await withHub(repos);
    // The good replies must come within this too, on a busy machine.
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "3");
    hub.intercept = (request, response) => {
      if (!request.headers.range) response.write(weights.subarray(0, 9000));
      return !request.headers.range;
    };
    await expectWholeFile();
    expect(hub.requests.at(-1)?.range).toBe("bytes=9000-");
  });

  it("gives up on a hub that stays silent", async () => {
    const hub = await withHub(repos);
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.1");
    hub.intercept = () => true;
    await expect(download(snapshot, online)).rejects.toThrow("nothing came for 0.1 s");
  });

  it("tries a busy hub again", async () => {
    const hub = await withHub(repos);
    hub.intercept = (_, response) => hub.requests.length === 1 && Boolean(response.writeHead(503).end());
    await expectWholeFile();
  });

  it("keeps nothing of a file with the wrong checksum", async () => {
    await withHub({ "acme/model": { "weights.bin": randomBytes(50_000) } });
    await expect(download(snapshot, online)).rejects.toThrow("checksum mismatch in weights.bin");
    expect(await readdir(modelFolder(snapshot))).toEqual([]);
  });

  it("never gives a cached file that was changed, and replaces it", async () => {
    await withHub(repos);
    await download(snapshot, online);
    await writeFile(path(), randomBytes(50_000));
    await utimes(path(), 1, 1);
    await expect(download(snapshot, { offline: true })).rejects.toThrow("not downloaded");
    await expectWholeFile();
  });

  it("accepts a cache that was copied and has new times", async () => {
    await withHub(repos);
    await download(snapshot, online);
    await utimes(path(), 1, 1);
    await expectWholeFile({ offline: true });
  });

  it("sends no request when offline, by option or by HF_HUB_OFFLINE", async () => {
    const hub = await withHub(repos);
    await expect(download(snapshot, { offline: true })).rejects.toThrow("offline");
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expect(download(snapshot, online)).rejects.toThrow("HF_HUB_OFFLINE");
    expect(hub.requests).toEqual([]);
  });

  it("fetches once for two downloads at the same time", async () => {
    const hub = await withHub(repos);
    await Promise.all([expectWholeFile(), expectWholeFile()]);
    expect(hub.requests).toHaveLength(1);
  });

  it("takes over the lock of a process that died", async () => {
    await withHub(repos);
    await mkdir(`${modelFolder(snapshot)}.lock`, { recursive: true });
    await utimes(`${modelFolder(snapshot)}.lock`, 1, 1);
    await expectWholeFile();
  });

  it("sends HF_TOKEN to the hub, and not to the host that it redirects to", async () => {
    const [hub, storage] = [await withHub({}), await serve(repos)];
    vi.stubEnv("HF_TOKEN", "hf_test");
    hub.intercept = (request, response) =>
      Boolean(response.writeHead(302, { location: storage.url + request.url }).end());
    await expectWholeFile();
    expect(hub.requests.map((request) => request.authorization)).toEqual(["Bearer hf_test"]);
    expect(storage.requests.map((request) => request.authorization)).toEqual([undefined]);
  });

  it("stops when aborted, and frees the lock", async () => {
    const hub = await withHub(repos);
    const stop = new AbortController();
    hub.intercept = () => {
      stop.abort(new Error("stopped"));
      return hub.requests.length === 1;
    };
    await expect(download(snapshot, { offline: false, signal: stop.signal })).rejects.toThrow("stopped");
    await expectWholeFile();
  });
});

import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { Snapshot } from "../../src/models/embedded/hub.ts";

export type Files = Record<string, Buffer>;

export interface Server {
  url: string;
  requests: { path: string; range: string | undefined; authorization: string | undefined }[];
  /** Answers in the server's place when it returns true. */
  intercept: (request: IncomingMessage, response: ServerResponse) => boolean;
  close(): Promise<void>;
}

const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");
const blobId = (bytes: Buffer): string =>
  createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

export const snapshotOf = (repo: string, files: Files): Snapshot => ({
  repo,
  revision: "abc123",
  files: Object.entries(files).map(([path, bytes]) => ({ path, size: bytes.length, checksum: sha256(bytes) })),
});

function answer(repos: Record<string, Files>, request: IncomingMessage, response: ServerResponse): void {
  const [, listed = ""] = /^\/api\/models\/(.+)\/tree\/main$/.exec(request.url ?? "") ?? [];
  const [, repo = "", name = ""] = /^\/(.+)\/resolve\/\w+\/(.+)$/.exec(request.url ?? "") ?? [];
  const [files, body] = [repos[listed], repos[repo]?.[name]];
  if (files) {
    const entries = Object.entries(files).map(([path, bytes]) => ({
      type: "file",
      path,
      size: bytes.length,
      oid: blobId(bytes),
      lfs: path.endsWith(".json") ? undefined : { oid: sha256(bytes) },
    }));
    response.end(JSON.stringify(entries));
  } else if (body) {
    const from = Number(/\d+/.exec(request.headers.range ?? "0"));
    response.writeHead(from > 0 ? 206 : 200).end(body.subarray(from));
  } else response.writeHead(404).end();
}

/** Serves repositories on loopback, as the hub does, until the test ends. */
export async function serve(repos: Record<string, Files>): Promise<Server> {
  const http = createServer((request, response) => {
    const { range, authorization } = request.headers;
    server.requests.push({ path: request.url ?? "", range, authorization });
    if (!server.intercept(request, response)) answer(repos, request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const address = http.address();
  const server: Server = {
    url: `http://127.0.0.1:${typeof address === "object" ? address?.port : ""}`,
    requests: [],
    intercept: () => false,
    close: () => new Promise((resolve) => http.close(() => resolve()).closeAllConnections()),
  };
  onTestFinished(server.close);
  return server;
}

/** Gives the test a hub and an empty cache of its own. */
export async function withHub(repos: Record<string, Files>): Promise<Server> {
  const hub = await serve(repos);
  const cache = await mkdtemp(join(tmpdir(), "copydesk-cache-"));
  vi.stubEnv("HF_ENDPOINT", hub.url);
  vi.stubEnv("COPYDESK_CACHE", cache);
  for (const name of ["HF_TOKEN", "HF_HUB_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"]) vi.stubEnv(name, "");
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await rm(cache, { recursive: true, force: true });
  });
  return hub;
}

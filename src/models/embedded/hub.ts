import { z } from "zod";
import { messageOf } from "../../errors.ts";
import { fetchConfigured } from "../../network.ts";

export interface HubFile {
  path: string;
  size: number;
  /** Hex SHA-256, or the Git blob id that the hub lists for a small file. */
  checksum: string;
}

export interface Snapshot {
  repo: string;
  revision: string;
  files: readonly HubFile[];
}

/** The hub answered with an error status. */
export class HubError extends Error {
  override readonly name = "HubError";
  readonly status: number;

  constructor(status: number) {
    const advice = status === 401 || status === 403 ? "; if the model is private or gated, set HF_TOKEN" : "";
    super(`${endpoint().host} answered ${status}${advice}`);
    this.status = status;
  }
}

/** The hub answers 401, not 404, for a repository that doesn't exist, so the three can't be told apart. */
export const isRefusal = (error: unknown): error is HubError =>
  error instanceof HubError && [401, 403, 404].includes(error.status);

const DEFAULT_TIMEOUT_SECONDS = 20;

function endpoint(): URL {
  const address = `${(process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) throw new Error("HF_ENDPOINT is not an http(s) URL");
  return new URL(address);
}

/** Streams a path of the hub from byte `from` on. Gives up when the hub stays silent for too long. */
async function* read(path: string, from: number, signal: AbortSignal | undefined): AsyncGenerator<Uint8Array> {
  const url = new URL(path, endpoint());
  const headers = new Headers({ "accept-encoding": "identity", "user-agent": "copydesk" });
  // fetch drops this header when a redirect leaves the origin.
  if (process.env.HF_TOKEN) headers.set("authorization", `Bearer ${process.env.HF_TOKEN.replace(/[^!-~]/g, "")}`);
  if (from > 0) headers.set("range", `bytes=${from}-`);

  const asked = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT);
  const seconds = asked > 0 ? asked : DEFAULT_TIMEOUT_SECONDS;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), seconds * 1000);
  try {
    const response = await fetchConfigured(url, {
      headers,
      signal: AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]),
    });
    if (!response.ok) throw new HubError(response.status);
    // A server that ignores the range sends the whole file.
    let skip = response.status === 206 ? 0 : from;
    for await (const chunk of response.body ?? []) {
      timer.refresh();
      if (chunk.length > skip) yield chunk.subarray(skip);
      skip = Math.max(0, skip - chunk.length);
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof HubError) throw error;
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const detail = silence.signal.aborted ? `nothing came for ${seconds} s` : messageOf(cause) || "no connection";
    throw new Error(`can't reach the hub at ${url.host} (${detail}); check the network or HF_ENDPOINT`);
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}

export function readHubFile(
  { repo, revision }: Snapshot,
  file: HubFile,
  from: number,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  return read(`${repo}/resolve/${revision}/${file.path.split("/").map(encodeURIComponent).join("/")}`, from, signal);
}

const Listing = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().default(0),
    oid: z.string(),
    lfs: z.object({ oid: z.string() }).optional(),
  }),
);

/** The files at the top of a repository's main branch. */
export async function listFiles(repo: string, signal: AbortSignal | undefined): Promise<HubFile[]> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of read(`api/models/${repo}/tree/main`, 0, signal)) chunks.push(chunk);
  try {
    return Listing.parse(JSON.parse(Buffer.concat(chunks).toString()))
      .filter(({ type, path }) => type === "file" && /^\w[\w.+-]*$/.test(path))
      .map(({ path, size, oid, lfs }) => ({ path, size, checksum: lfs?.oid ?? oid }));
  } catch {
    throw new Error(`${endpoint().host} did not answer with a list of files; check HF_ENDPOINT`);
  }
}

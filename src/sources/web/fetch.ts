import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { fetch } from "undici";
import { rootCause } from "../../errors.ts";
import { retryAfterMs } from "../../network.ts";
import { dispatcherFor, FetchError } from "./guard.ts";

export const FETCH_LIMITS = {
  timeoutMs: 20_000,
  bytes: 20_000_000,
  redirects: 5,
  atOncePerHost: 3,
  requestsPerHost: 60,
};
const ATTEMPTS = 3;
const LONGEST_WAIT_MS = 60_000;

const require = createRequire(import.meta.url);
const { version } = require("copydesk/package.json");
const robotsParser: (
  url: string,
  text: string,
) => { isAllowed(url: string, agent: string): boolean | undefined } = require("robots-parser");

const userAgent = (contact: string | undefined): string =>
  `Copydesk/${version} (${contact ?? "a research writer that cites its sources"}) undici`;

export interface Request {
  /** The user gave this address, so it may be private. A redirect away from its origin may not. */
  trusted: boolean;
  /** A search found it, so its site's robots.txt decides. */
  crawled?: boolean;
  headers?: Record<string, string>;
  /** Sent with POST, as JSON. */
  body?: unknown;
}

export interface Fetched {
  /** After redirects. */
  url: string;
  contentType: string;
  bytes: Uint8Array;
}

export type Fetcher = (url: string, request: Request) => Promise<Fetched>;

export interface FetcherOptions {
  /** Hosts, or hosts with a port, that may be private whoever names them. */
  allowedHosts: readonly string[];
  /** How a site's owner can reach the user. */
  contact?: string | undefined;
  signal?: AbortSignal | undefined;
  limits?: typeof FETCH_LIMITS;
}

async function bodyOf(stream: AsyncIterable<Uint8Array> | null, limit: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Counted after decompression.
  for await (const chunk of stream ?? []) {
    size += chunk.length;
    if (size > limit) throw new FetchError(`it is larger than ${limit / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A search service says in its reply what it objects to. */
async function withItsWords(error: FetchError, stream: AsyncIterable<Uint8Array> | null): Promise<FetchError> {
  const text = await bodyOf(stream, 10_000).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => "",
  );
  const words = /"error":\s*"([^"]+)/.exec(text)?.[1];
  return words ? new FetchError(`${error.message} (${words})`, error.status) : error;
}

/** One fetcher serves one step of a run, and its limits per host hold for that step. */
export function createFetcher({ allowedHosts, contact, signal, limits = FETCH_LIMITS }: FetcherOptions): Fetcher {
  const hosts = new Map<string, { slots: LimitFunction; requests: number; notBefore: number }>();
  const robots = new Map<string, Promise<string | FetchError>>();

  async function exchange(
    url: URL,
    { headers, body }: Request,
    mayBePrivate: boolean,
  ): Promise<Fetched | { to: URL } | { waitMs: number; error: FetchError }> {
    const dispatcher = dispatcherFor(url, mayBePrivate);
    const deadline = AbortSignal.timeout(limits.timeoutMs);
    try {
      const response = await fetch(url, {
        dispatcher,
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
        headers: {
          "user-agent": userAgent(contact),
          ...headers,
          ...(body !== undefined && { "content-type": "application/json" }),
        },
        ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
      });
      const { status } = response;
      const location = response.headers.get("location");
      if (status >= 300 && status < 400 && location) return { to: new URL(location, url) };
      const error = new FetchError(`the server answered ${status}`, status);
      if (status === 429 || status === 503) return { error, waitMs: retryAfterMs(response.headers) || 500 };
      if (!response.ok) throw body === undefined ? error : await withItsWords(error, response.body);
      return {
        url: url.href,
        contentType: response.headers.get("content-type") ?? "",
        bytes: await bodyOf(response.body, limits.bytes),
      };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof FetchError) throw error;
      throw new FetchError(deadline.aborted ? `it took longer than ${limits.timeoutMs / 1000} s` : rootCause(error));
    } finally {
      await dispatcher.destroy();
    }
  }

  /** As RFC 9309 has it: with no robots.txt all is allowed, and with a server that fails nothing is. */
  async function obeyRobots(url: URL): Promise<void> {
    const address = `${url.origin}/robots.txt`;
    const asked =
      robots.get(address) ??
      fetcher(address, { trusted: false }).then(
        ({ bytes }) => new TextDecoder().decode(bytes),
        (error: unknown) => (error instanceof FetchError ? error : Promise.reject(error)),
      );
    robots.set(address, asked);
    const rules = await asked;
    if (typeof rules !== "string" && (rules.status ?? 0) >= 500)
      throw new FetchError(`its robots.txt can't be read: ${rules.message}`);
    if (typeof rules === "string" && robotsParser(address, rules).isAllowed(url.href, "Copydesk") === false)
      throw new FetchError("its site's robots.txt forbids it");
  }

  async function fetcher(address: string, request: Request): Promise<Fetched> {
    if (!URL.canParse(address)) throw new FetchError("it is not a web address");
    const first = new URL(address);
    let url = first;
    for (let [redirects, attempts] = [0, 0]; ; ) {
      if (!/^https?:$/.test(url.protocol)) throw new FetchError("only http and https are fetched");
      if (url.username || url.password) throw new FetchError("an address with a password in it is not fetched");
      if (request.crawled) await obeyRobots(url);
      const host = hosts.get(url.host) ?? { slots: pLimit(limits.atOncePerHost), requests: 0, notBefore: 0 };
      hosts.set(url.host, host);
      if (++host.requests > limits.requestsPerHost)
        throw new FetchError(`its host has had its ${limits.requestsPerHost} requests`);

      const isHome = url.origin === first.origin;
      const mayBePrivate =
        (request.trusted && isHome) || allowedHosts.includes(url.host) || allowedHosts.includes(url.hostname);
      // Keys and queries are for the origin that was asked.
      const outcome = await host.slots(async () => {
        // One request's Retry-After holds for all to its host.
        while (host.notBefore > Date.now()) await sleep(host.notBefore - Date.now(), undefined, { signal });
        return exchange(url, isHome ? request : { trusted: false }, mayBePrivate);
      });
      if ("bytes" in outcome) return outcome;
      if ("to" in outcome) {
        if (++redirects > limits.redirects) throw new FetchError(`it redirects more than ${limits.redirects} times`);
        url = outcome.to;
      } else {
        if (++attempts >= ATTEMPTS || outcome.waitMs > LONGEST_WAIT_MS) throw outcome.error;
        host.notBefore = Math.max(host.notBefore, Date.now() + Math.max(outcome.waitMs, 500 * (attempts - 1)));
      }
    }
  }
  return fetcher;
}

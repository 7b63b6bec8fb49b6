import { lookup } from "node:dns";
import { createRequire } from "node:module";
import type { LookupFunction } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import ipaddr from "ipaddr.js";
import pLimit, { type LimitFunction } from "p-limit";
import { Agent, fetch } from "undici";
import { rootCause } from "../../errors.ts";

export const FETCH_LIMITS = {
  timeoutMs: 20_000,
  bytes: 20_000_000,
  redirects: 5,
  atOncePerHost: 3,
  requestsPerHost: 60,
};
const ATTEMPTS = 3;
const LONGEST_WAIT_MS = 10_000;

const { version } = createRequire(import.meta.url)("copydesk/package.json");
const USER_AGENT = `Copydesk/${version} (a research writer that cites its sources; npm package copydesk)`;

/** A page could not be had. The message is the cause, without the address. */
export class FetchError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export interface Request {
  /** The user gave this address, so it may be private. A redirect away from its origin may not. */
  trusted: boolean;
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
  signal?: AbortSignal | undefined;
  limits?: typeof FETCH_LIMITS;
}

/** Anything but an ordinary public address: loopback, private, link-local, and IPv6 forms that wrap one. */
export const isPrivate = (address: string): boolean => ipaddr.process(address).range() !== "unicast";

const PRIVATE = "it is a private address. If you trust it, add its host to COPYDESK_ALLOW_HOSTS";

/** Checks the addresses that the connection will use, so a name can't resolve once for the check and again for real. */
const publicLookup: LookupFunction = (hostname, options, callback) =>
  lookup(hostname, options, (error, address, family) => {
    const addresses = error ? [] : typeof address === "string" ? [address] : address.map((each) => each.address);
    callback(addresses.some(isPrivate) ? new FetchError(PRIVATE) : error, address, family);
  });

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

/** One fetcher serves one step of a run, and its limits per host hold for that step. */
export function createFetcher({ allowedHosts, signal, limits = FETCH_LIMITS }: FetcherOptions): Fetcher {
  const hosts = new Map<string, { slots: LimitFunction; requests: number }>();

  async function exchange(
    url: URL,
    { headers, body }: Request,
    mayBePrivate: boolean,
  ): Promise<Fetched | { to: URL } | { waitMs: number; error: FetchError }> {
    const literal = url.hostname.replace(/^\[|\]$/g, "");
    // An address written as numbers never reaches the lookup.
    if (!mayBePrivate && ipaddr.isValid(literal) && isPrivate(literal)) throw new FetchError(PRIVATE);
    const dispatcher = new Agent(mayBePrivate ? {} : { connect: { lookup: publicLookup } });
    const deadline = AbortSignal.timeout(limits.timeoutMs);
    try {
      const response = await fetch(url, {
        dispatcher,
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
        headers: {
          "user-agent": USER_AGENT,
          ...headers,
          ...(body !== undefined && { "content-type": "application/json" }),
        },
        ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
      });
      const { status } = response;
      const location = response.headers.get("location");
      if (status >= 300 && status < 400 && location) return { to: new URL(location, url) };
      const error = new FetchError(`the server answered ${status}`, status);
      if (status === 429 || status === 503)
        return { error, waitMs: Number(response.headers.get("retry-after")) * 1000 || 500 };
      if (!response.ok) throw error;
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

  return async (address, request) => {
    if (!URL.canParse(address)) throw new FetchError("it is not a web address");
    const first = new URL(address);
    let url = first;
    for (let [redirects, attempts] = [0, 0]; ; ) {
      if (!/^https?:$/.test(url.protocol)) throw new FetchError("only http and https are fetched");
      if (url.username || url.password) throw new FetchError("an address with a password in it is not fetched");
      const host = hosts.get(url.host) ?? { slots: pLimit(limits.atOncePerHost), requests: 0 };
      hosts.set(url.host, host);
      if (++host.requests > limits.requestsPerHost)
        throw new FetchError(`its host has had its ${limits.requestsPerHost} requests`);

      const isHome = url.origin === first.origin;
      const mayBePrivate =
        (request.trusted && isHome) || allowedHosts.includes(url.host) || allowedHosts.includes(url.hostname);
      // Keys and queries are for the origin that was asked.
      const outcome = await host.slots(exchange, url, isHome ? request : { trusted: false }, mayBePrivate);
      if ("bytes" in outcome) return outcome;
      if ("to" in outcome) {
        if (++redirects > limits.redirects) throw new FetchError(`it redirects more than ${limits.redirects} times`);
        url = outcome.to;
      } else {
        if (++attempts >= ATTEMPTS || outcome.waitMs > LONGEST_WAIT_MS) throw outcome.error;
        await sleep(outcome.waitMs * attempts, undefined, { signal });
      }
    }
  };
}

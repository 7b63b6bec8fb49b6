import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { Agent, type Dispatcher, interceptors, ProxyAgent } from "undici";
import { dispatcherVia, proxyFor } from "../../network.ts";

/** A page could not be had. The message is the cause, without the address. */
export class FetchError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Anything but an ordinary public address: loopback, private, link-local, and IPv6 forms that wrap one. */
export const isPrivate = (address: string): boolean => ipaddr.process(address).range() !== "unicast";

const REMEDY = "If you trust it, add its host to COPYDESK_ALLOW_HOSTS";
const PRIVATE = `it is a private address. ${REMEDY}`;

/** Checks the addresses that the connection will use, so a name can't resolve once for the check and again for real. */
const publicLookup: LookupFunction = (hostname, options, callback) =>
  lookup(hostname, options, (error, address, family) => {
    const addresses = error ? [] : typeof address === "string" ? [address] : address.map((each) => each.address);
    callback(addresses.some(isPrivate) ? new FetchError(PRIVATE) : error, address, family);
  });

/** A proxy would resolve the name for itself, and might reach a private host. So it is given the address that was checked. */
const pinned = (uri: string, servername: string): Dispatcher =>
  new ProxyAgent({ uri, requestTls: { servername } }).compose(
    interceptors.dns({
      lookup: (_, __, callback) =>
        lookup(servername, { all: true }, (error, found) => {
          if (error)
            callback(new FetchError(`its name can't be resolved here, so it may be a private one. ${REMEDY}`), []);
          else if (found.some(({ address }) => isPrivate(address))) callback(new FetchError(PRIVATE), []);
          else
            callback(
              null,
              found.map(({ address, family }) => ({ address, family: family === 6 ? 6 : 4, ttl: 60_000 })),
            );
        }),
    }),
  );

/** The way to one address, by the proxy variables. Unless `mayBePrivate`, it leads to no private host, with a proxy or without. */
export function dispatcherFor(url: URL, mayBePrivate: boolean): Dispatcher {
  const proxy = proxyFor(url);
  const literal = url.hostname.replace(/^\[|\]$/g, "");
  // An address written as numbers never reaches the lookup.
  const isLiteral = ipaddr.isValid(literal);
  if (!mayBePrivate && isLiteral && isPrivate(literal)) throw new FetchError(PRIVATE);
  if (mayBePrivate || isLiteral) return dispatcherVia(proxy);
  return proxy ? pinned(proxy, url.hostname) : new Agent({ connect: { lookup: publicLookup } });
}

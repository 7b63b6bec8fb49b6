import { getProxyForUrl } from "proxy-from-env";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { basicCredentials } from "./secrets.ts";

/** Callers keep their own clocks. Node's would give up on a queued or thinking model after 300 s. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

const isThisMachine = ({ hostname }: URL): boolean => /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(hostname);

/** The proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY give for an address. What is for this machine never leaves it. */
export const proxyFor = (url: URL): string | undefined =>
  isThisMachine(url) ? undefined : getProxyForUrl(url.href) || undefined;

export const dispatcherVia = (proxy: string | undefined): Dispatcher =>
  proxy ? new ProxyAgent({ uri: proxy, proxyTunnel: false, ...NO_TIMEOUTS }) : new Agent(NO_TIMEOUTS);

const dispatchers = new Map<string | undefined, Dispatcher>();

/** It chooses for each request, since a redirect may lead to a host that takes another way. */
const byProxyVariables = new Agent().compose(() => (options, handler) => {
  const proxy = proxyFor(new URL(options.origin ?? ""));
  const dispatcher = dispatchers.get(proxy) ?? dispatcherVia(proxy);
  dispatchers.set(proxy, dispatcher);
  return dispatcher.dispatch(options, handler);
});

/** An address that the user has configured, with the parts that may be secret set apart. */
export interface Address {
  /** Safe to show, and to add a path to. */
  url: string;
  /** Each is "name=value", as it was written. */
  query: string[];
  /** A user and a password become Basic authorization. */
  headers: Record<string, string>;
}

/** What is no URL stays as it is, and fails when it is used. */
export function parseAddress(text: string): Address {
  if (!URL.canParse(text)) return { url: text, query: [], headers: {} };
  const { protocol, host, pathname, search, username, password } = new URL(text);
  return {
    url: `${protocol}//${host}${pathname === "/" ? "" : pathname}`,
    query: search.slice(1).split("&").filter(Boolean),
    headers: username || password ? { authorization: `Basic ${basicCredentials(username, password)}` } : {},
  };
}

/** A URL with those of an address's parameters that it doesn't set itself. */
export function withQuery(url: string, { query }: Address): string {
  if (!URL.canParse(url)) return url;
  const full = new URL(url);
  const added = query.filter((parameter) => !full.searchParams.has(parameter.replace(/=.*/, "")));
  full.search = [full.search, ...added].filter(Boolean).join("&");
  return full.href;
}

/** `fetch` for a URL below a configured address. It adds what `parseAddress` set apart, so that no client has to hold it. */
export function fetchFrom(address: Address, url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  for (const [name, value] of Object.entries(address.headers)) headers.set(name, value);
  const full = withQuery(url instanceof Request ? url.url : String(url), address);
  return fetch(full, Object.assign({ ...init, headers }, { dispatcher: byProxyVariables }));
}

/** The same for a whole URL, such as that of a file on the model hub. */
export function fetchConfigured(url: URL, init: RequestInit): Promise<Response> {
  const address = parseAddress(url.href);
  return fetchFrom(address, address.url, init);
}

/** What a Retry-After header asks for, in seconds or as a date. 0 if there is none. */
export function retryAfterMs(headers: Pick<Headers, "get"> | undefined): number {
  const header = headers?.get("retry-after") ?? "";
  return Math.max(0, (Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000) || 0);
}

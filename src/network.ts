import { getProxyForUrl } from "proxy-from-env";
import { Agent, type Dispatcher, ProxyAgent } from "undici";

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

/** `fetch` for an address that the user has configured: a provider's, or the model hub's. */
export const fetchConfigured: typeof fetch = (input, init) =>
  fetch(input, Object.assign({ ...init }, { dispatcher: byProxyVariables }));

/** What a Retry-After header asks for, in seconds or as a date. 0 if there is none. */
export function retryAfterMs(headers: Pick<Headers, "get"> | undefined): number {
  const header = headers?.get("retry-after") ?? "";
  return Math.max(0, (Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000) || 0);
}

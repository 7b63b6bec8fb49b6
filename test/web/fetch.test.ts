import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createFetcher, FETCH_LIMITS } from "../../src/sources/web/fetch.ts";
import { isPrivate } from "../../src/sources/web/guard.ts";
import { serve } from "../support/servers.ts";

const fetcher = (limits = {}, allowedHosts = []) =>
  createFetcher({ allowedHosts, limits: { ...FETCH_LIMITS, ...limits } });
const TYPED = { trusted: true };
const redirect = (response, location) => response.writeHead(302, { location }).end();

async function counted(handle = (_, __, response) => response.end("hello")) {
  const requests = [];
  const url = await serve((request, ...rest) => requests.push(request) && handle(request, ...rest));
  return { url, requests, port: new URL(url).port };
}

test("an address that the user typed is fetched, though it is private", async () => {
  const { url, requests } = await counted();
  expect(Buffer.from((await fetcher()(url, TYPED)).bytes).toString()).toBe("hello");
  expect(requests[0].headers["user-agent"]).toMatch(/^Copydesk\//);
});

test.each(["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])(
  "one that it was handed is refused, written as %s",
  async (host) => {
    const { port, requests } = await counted();
    await expect(fetcher()(`http://${host}:${port}/`, { trusted: false })).rejects.toThrow(/private address/);
    expect(requests).toEqual([]);
  },
);

test("which addresses count as private", () => {
  const inside = [
    "10.1.2.3",
    "192.168.0.9",
    "169.254.0.1",
    "100.64.0.1",
    "0.0.0.0",
    "::1",
    "fd00::1",
    "fe80::1",
    "::ffff:10.0.0.1",
    "64:ff9b::a00:1",
  ];
  expect(inside.filter((address) => !isPrivate(address))).toEqual([]);
  expect(isPrivate("93.184.215.14")).toBe(false);
});

test("a redirect may stay on the typed origin, but not lead to another private one", async () => {
  const other = await counted();
  const { url } = await counted((request, _, response) =>
    request.url === "/end" ? response.end("ok") : redirect(response, request.url === "/in" ? "/end" : other.url),
  );
  expect((await fetcher()(`${url}/in`, TYPED)).url).toBe(`${url}/end`);
  await expect(fetcher()(`${url}/out`, TYPED)).rejects.toThrow(/private address/);
  expect(other.requests).toEqual([]);
});

test("a key doesn't follow a redirect to another origin", async () => {
  const other = await counted();
  const { url } = await counted((_, __, response) => redirect(response, other.url));
  await fetcher({}, [new URL(other.url).host])(url, { ...TYPED, headers: { authorization: "secret" } });
  expect(other.requests[0].headers.authorization).toBeUndefined();
});

test.each([
  [
    "a body past the limit once unpacked",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("a".repeat(2e6))),
    /larger than 1 MB/,
  ],
  ["endless redirects", (response) => redirect(response, "/again"), /more than 5 times/],
  ["a redirect to a file", (response) => redirect(response, "file:///nowhere"), /only http/],
  ["a missing page", (response) => response.writeHead(404).end(), /404/],
])("%s is given up", async (_, answer, message) => {
  const { url } = await counted((_, __, response) => answer(response));
  await expect(fetcher({ bytes: 1e6 })(url, TYPED)).rejects.toThrow(message);
});

test("a body that never ends is given up", async () => {
  const { url } = await counted((_, __, response) => response.write("a"));
  await expect(fetcher({ timeoutMs: 500 })(url, TYPED)).rejects.toThrow(/longer than 0.5 s/);
});

test("a 429 is waited out", async () => {
  const { url, requests } = await counted((_, __, response) =>
    response.writeHead(requests.length < 2 ? 429 : 200, { "retry-after": "0.01" }).end(),
  );
  await fetcher()(url, TYPED);
  expect(requests).toHaveLength(2);
});

test("a host gets only so many requests, and only so many at once", async () => {
  let [now, most] = [0, 0];
  const { url, requests } = await counted((_, __, response) => {
    most = Math.max(most, ++now);
    setTimeout(() => now-- && response.end(), 30);
  });
  const fetch = fetcher({ requestsPerHost: 8 });
  await Promise.allSettled(Array.from({ length: 12 }, () => fetch(url, TYPED)));
  expect(requests).toHaveLength(8);
  expect(most).toBeLessThanOrEqual(3);
});

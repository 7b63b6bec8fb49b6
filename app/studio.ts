// The guard of the server that `npm run studio` starts. CORS alone only hides a reply: the server would still run a
// graph for a text/plain POST, and open a WebSocket. langgraph.json names the guard twice, since `auth` skips /info,
// and `http.app` comes after the route that deletes all threads.
import { createRequire } from "node:module";
import { isIP } from "node:net";
import { Auth, HTTPException } from "@langchain/langgraph-sdk/auth";
import { Hono } from "hono";

const STUDIO_ORIGINS: string[] = createRequire(import.meta.url)("../langgraph.json").http.cors.allow_origins;

/** A site can point a name of its own at this machine, and then counts as the server's own origin. */
function isServerAddress({ hostname, origin }: URL): boolean {
  const isIpAddress = isIP(hostname.replace(/^\[|\]$/g, "")) !== 0;
  // The CLI makes this variable from --host and --port.
  return isIpAddress || hostname === "localhost" || origin === process.env.LANGGRAPH_API_URL;
}

function findRefusal({ headers, url }: Request): string | undefined {
  const origin = headers.get("Origin");
  // No page can forge its origin, so Studio may use any name for the server, such as a tunnel's.
  if (origin !== null) {
    if (STUDIO_ORIGINS.includes(origin)) return undefined;
    return `This server answers only Studio. If ${origin} is your Studio, add it to allow_origins in langgraph.json.`;
  }
  // A browser sends no origin for a picture or a link, nor for a GET to the page's own origin.
  if (headers.get("Sec-Fetch-Site")?.endsWith("-site")) return "This server answers no web page but Studio.";
  if (!isServerAddress(new URL(url)))
    return "Call this server by localhost, an IP address or the name given to --host.";
  return undefined;
}

/** Admits Studio's page, and programs such as the SDK and curl. */
export const auth = new Auth().authenticate((request) => {
  const message = findRefusal(request);
  if (message) throw new HTTPException(403, { message });
  return "local";
});

/** Holds the routes that skip `auth` to the same rule. */
export const app = new Hono().use(async (c, next) => {
  const message = findRefusal(c.req.raw);
  return message ? c.text(message, 403) : next();
});

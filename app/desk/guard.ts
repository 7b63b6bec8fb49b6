import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { hashOf } from "../../src/hash.ts";

export const LOOPBACK = "127.0.0.1";

const SELF = ["'self'"];
const NONE = ["'none'"];

/** pdf.js decodes some pictures in WebAssembly, and sets a PDF's own fonts from data. */
export const policy: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  // The first page's address holds the token.
  referrerPolicy: "no-referrer",
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: [...SELF, "'wasm-unsafe-eval'"],
    styleSrc: SELF,
    connectSrc: SELF,
    workerSrc: SELF,
    imgSrc: [...SELF, "data:", "blob:"],
    fontSrc: [...SELF, "data:"],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
});

/** Admits only requests to the desk's own address, and none from another page. */
export const sameOriginOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
  c.header("Cache-Control", "no-store");
  const port = c.env.incoming.socket.localPort;
  const [host = "", origin, site] = ["Host", "Origin", "Sec-Fetch-Site"].map((name) => c.req.header(name));
  // Another name for this address is how a site that rebinds its DNS would come in.
  if (![LOOPBACK, "localhost"].some((name) => host === `${name}${port === 80 ? "" : `:${port}`}`))
    return c.text("The desk answers only at the address that it printed.", 403);
  // A page on another port of this machine is the same site, but as foreign as any other.
  const isForeign = origin ? origin !== `http://${host}` : c.req.path !== "/" && site?.endsWith("-site");
  if (isForeign) return c.text("The desk answers only its own pages.", 403);
  return next();
};

/**
 * All data is below /api/, and needs the token. The page's own files are the same for everyone, and a browser can't add
 * a header when it loads them. A wrong token in their address is still refused, or the page would keep it.
 */
export const requireToken =
  (token: string): MiddlewareHandler =>
  async (c, next) => {
    const given = c.req.query("token") ?? c.req.header("Authorization")?.replace(/^Bearer /i, "");
    if (given === undefined && !c.req.path.startsWith("/api/")) return next();
    if (!timingSafeEqual(Buffer.from(hashOf(given ?? "")), Buffer.from(hashOf(token))))
      return c.text("Open the address that the desk showed when it started. It is new at each start.", 401);
    return next();
  };

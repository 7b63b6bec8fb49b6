import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { secureHeaders } from "hono/secure-headers";
import { hashOf } from "../../src/hash.ts";

export const LOOPBACK = "127.0.0.1";

const SELF = ["'self'"];
const NONE = ["'none'"];

/** pdf.js decodes some pictures in WebAssembly, and sets a PDF's own fonts from data. */
export const policy: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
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

/** Admits only the browser that was given the printed address, and only from the desk's own pages. */
export const guard =
  (token: string): MiddlewareHandler<{ Bindings: HttpBindings }> =>
  async (c, next) => {
    c.header("Cache-Control", "no-store");
    const port = c.env.incoming.socket.localPort;
    const [host = "", origin, site] = ["Host", "Origin", "Sec-Fetch-Site"].map((name) => c.req.header(name));
    // Another name for this address is how a site that rebinds its DNS would come in.
    if (![LOOPBACK, "localhost"].some((name) => host === `${name}${port === 80 ? "" : `:${port}`}`))
      return c.text("The desk answers only at the address that it printed.", 403);
    // A page on another port of this machine is the same site, so the cookie would go along with its requests.
    const isForeign = origin ? origin !== `http://${host}` : c.req.path !== "/" && site?.endsWith("-site");
    if (isForeign) return c.text("The desk answers only its own pages.", 403);

    const cookie = `copydesk-${port}`;
    const given = c.req.query("token") ?? getCookie(c, cookie) ?? "";
    if (!timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(token))))
      return c.text("Open the address that `copydesk serve` printed. It changes each time that the desk starts.", 401);
    if (c.req.query("token")) setCookie(c, cookie, token, { httpOnly: true, sameSite: "Strict" });
    return next();
  };

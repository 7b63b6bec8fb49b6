import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { InputError, messageOf } from "../../src/errors.ts";
import { parseOptions, TeamContext, wholeNumber } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { checkRoutes } from "./checks/routes.ts";
import { createDesk, type Desk } from "./desk.ts";
import { formRoutes } from "./forms/routes.ts";
import { LOOPBACK, policy, requireToken, sameOriginOnly } from "./guard.ts";
import { withinLimits } from "./requests.ts";
import { downloadRoutes } from "./routes/downloads.ts";
import { editingRoutes } from "./routes/editing.ts";
import { runRoutes } from "./routes/runs.ts";
import { sourceRoutes } from "./routes/sources.ts";
import { setupOf } from "./setup.ts";
import { tableRoutes } from "./tables/routes.ts";
import { updateRoutes } from "./updates/routes.ts";
import { inDeskTerms } from "./wording.ts";

/** A browser keeps unsent typing by port, so the default is the same each time. */
const DEFAULT_PORT = 7433;

const ServeOptions = z.strictObject({
  port: wholeNumber(0, 65_535).default(DEFAULT_PORT),
  ...TeamContext.pick({ model: true, effort: true, offline: true }).shape,
});
export type ServeOptions = z.input<typeof ServeOptions>;

const folderOf = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

function statusFor(error: Error): HTTPException["status"] {
  if (error instanceof HTTPException) return error.status;
  return error instanceof InputError ? 400 : 500;
}

const appOf = (desk: Desk, token: string): Hono<{ Bindings: HttpBindings }> =>
  new Hono<{ Bindings: HttpBindings }>()
    .use(policy, sameOriginOnly, requireToken(token), withinLimits)
    .get("/api/setup", async (c) => c.json(await setupOf(desk)))
    .route("/api", sourceRoutes(desk))
    .route("/api", runRoutes(desk))
    .route("/api", editingRoutes(desk))
    .route("/api", downloadRoutes(desk))
    .route("/api", checkRoutes(desk))
    .route("/api", tableRoutes(desk))
    .route("/api", formRoutes(desk))
    .route("/api", updateRoutes(desk))
    .get(
      "/pdfjs/*",
      serveStatic({ root: folderOf("pdfjs-dist"), rewriteRequestPath: (path) => path.slice("/pdfjs".length) }),
    )
    .get("*", serveStatic({ root: join(folderOf("copydesk"), "dist", "desk") }))
    .onError((error, c) => c.text(inDeskTerms(messageOf(error)), statusFor(error)));

/** Opens the desk. `close` stops its runs where they can be resumed. */
export async function serveDesk(
  services: Services,
  given: ServeOptions,
): Promise<{ address: string; close(): Promise<void> }> {
  const { port, ...choices } = parseOptions(ServeOptions, given);
  // A home that can't be opened is reported here, and not on the first page.
  await services.store.runs(1);
  const desk = createDesk(services, choices);
  const token = randomBytes(24).toString("base64url");
  // The providers' clients use the global Request and Response, which the adapter would replace.
  const server = createServer(getRequestListener(appOf(desk, token).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), "listening").catch((error: unknown) => {
    throw new InputError(
      `Can't listen on port ${port} (${messageOf(error)}). Name another with --port; 0 picks a free one.`,
    );
  });
  return {
    address: `http://${LOOPBACK}:${z.object({ port: z.number() }).parse(server.address()).port}/?token=${token}`,
    async close() {
      server.close();
      await desk.work.stop();
      server.closeAllConnections();
    },
  };
}

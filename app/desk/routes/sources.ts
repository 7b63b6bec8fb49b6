import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Hono } from "hono";
import { z } from "zod";
import { InputError } from "../../../src/errors.ts";
import { parseOptions } from "../../../src/options.ts";
import { Document } from "../../../src/sources/document.ts";
import { hasPdf, loadBytes } from "../../../src/sources/snapshot.ts";
import { search } from "../../jobs/search.ts";
import type { Collection, Hit, SourceRef } from "../api.ts";
import type { Desk } from "../desk.ts";
import { excerptOf } from "../excerpts.ts";
import { PatternName } from "../patterns.ts";
import { bodyOf, missing, uploadOf } from "../requests.ts";
import { sourcesIn } from "../view.ts";

const Name = z.string().trim().max(100);
const Named = z.strictObject({ name: Name.min(1) });
const MaybeNamed = z.strictObject({ name: Name.default("") });
const PATTERN = "/collections/:id/patterns/:pattern";
const Chosen = z.object({ id: z.string(), pattern: PatternName });
const UNNAMED = "My sources";
const Offset = z.coerce.number().int().min(0).optional();
const Wanted = z.object({ at: Offset, from: Offset, quote: z.string().max(500).optional() });

/** Collections, and the documents that they and runs hold. */
export function sourceRoutes({ services, collections }: Desk): Hono {
  const { store } = services;

  /** Deleting a run takes the text of its sources along, so a collection's files are read again at need. */
  async function opened(id: string, source?: string): Promise<{ snapshot: string; refs: SourceRef[] }> {
    const { id: snapshot } = await services.sources.snapshot(await collections.files(id, source));
    return { snapshot, refs: await sourcesIn(services, [snapshot]) };
  }

  /** A new collection is never an old one, whose files would be replaced. Without a name, it gets a free one. */
  async function createNew(wanted: string): Promise<Collection> {
    const taken = new Set((await collections.list()).map(({ name }) => name.toLowerCase().normalize()));
    const isTaken = (name: string): boolean => taken.has(name.toLowerCase().normalize());
    if (isTaken(wanted)) throw new InputError(`There is already a collection named “${wanted}”. Choose another name.`);
    let name = wanted || UNNAMED;
    for (let number = 2; isTaken(name); number++) name = `${UNNAMED} ${number}`;
    return collections.create(name);
  }

  return new Hono()
    .get("/collections", async (c) => c.json(await collections.list()))
    .post("/collections", async (c) => c.json(await collections.create((await bodyOf(c, Named)).name)))
    .post("/collections/new", async (c) => c.json(await createNew((await bodyOf(c, MaybeNamed)).name)))
    .post("/examples", async (c) => {
      const folder = join(createRequire(import.meta.url).resolve("copydesk/package.json"), "../examples/sources");
      const collection = await collections.create("Examples");
      for (const name of await readdir(folder))
        await collections.add(collection.id, { name, bytes: await readFile(join(folder, name)) });
      return c.json(collection);
    })
    .delete("/collections/:id/:source?", async (c) => {
      await collections.remove(c.req.param("id"), c.req.param("source"));
      return c.json({});
    })
    .put("/collections/:id", async (c) => c.json(await collections.add(c.req.param("id"), await uploadOf(c))))
    .put(PATTERN, async (c) => {
      const { id, pattern } = parseOptions(Chosen, c.req.param());
      await collections.setPattern(id, pattern, await uploadOf(c));
      return c.json({});
    })
    .delete(PATTERN, async (c) => {
      const { id, pattern } = parseOptions(Chosen, c.req.param());
      await collections.removePattern(id, pattern);
      return c.json({});
    })
    .get("/collections/:id/search", async (c) => {
      const { snapshot, refs } = await opened(c.req.param("id"));
      const options = { query: c.req.query("q") ?? "", sources: [{ snapshot }], limit: 10, model: "none" };
      const hits = (await search(services, options)).passages.flatMap((passage): Hit[] =>
        refs.filter(({ source }) => source === passage.source).map((ref) => ({ ...ref, ...passage })),
      );
      return c.json(hits);
    })
    .get("/collections/:id/:source", async (c) =>
      c.json((await opened(c.req.param("id"), c.req.param("source"))).refs[0]),
    )
    .get("/documents/:key{[0-9a-f]{64}}", async (c) => {
      const key = c.req.param("key");
      const document = Document.safeParse(JSON.parse((await store.text(key)) ?? "null")).data;
      if (!document) throw missing("document");
      const excerpt = excerptOf(document, parseOptions(Wanted, c.req.query()));
      return c.json({ ...excerpt, page: excerpt.page && (await hasPdf(store, key)) ? excerpt.page : null });
    })
    .get("/documents/:key{[0-9a-f]{64}}/pdf", async (c) => {
      const bytes = await loadBytes(store, c.req.param("key"));
      if (!bytes) throw missing("document");
      return c.body(new Uint8Array(bytes), 200, { "Content-Type": "application/octet-stream" });
    });
}

import { Hono } from "hono";
import { z } from "zod";
import { type ReadText, readSubject, saveGivenText } from "../../../src/document/given/given-text.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { check } from "../../jobs/check.ts";
import type { Desk } from "../desk.ts";
import { fixFinderOf } from "../fixes.ts";
import { bodyOf, uploadOf } from "../requests.ts";
import { checkedDocument } from "./downloads.ts";
import { pastedText } from "./pasted.ts";

const Wanted = z.strictObject({ sentences: z.array(z.string()) });

/** Checking a person's own text, finding fixes, and giving the text back. */
export function checkRoutes(desk: Desk): Hono {
  const { services, choices, collections, work } = desk;
  const fixes = fixFinderOf(desk);

  async function start(collection: string, subject: ReadText): Promise<{ id: string }> {
    const id = newRunId();
    const sources = await collections.files(collection);
    const files = [{ stored: await saveGivenText(services.store, subject) }];
    await work.start(id, (observers) =>
      check(services, { files, sources, ...choices, run: id, ...observers }, subject.file),
    );
    return { id };
  }

  return new Hono()
    .put("/checks/:collection", async (c) => {
      const { name, bytes } = await uploadOf(c);
      return c.json(await start(c.req.param("collection"), await readSubject(name, bytes)));
    })
    .put("/checks/:collection/pasted", async (c) =>
      c.json(await start(c.req.param("collection"), pastedText(await c.req.text()))),
    )
    .get("/runs/:id/fixes", async (c) => c.json(await fixes.known(c.req.param("id"))))
    .post("/runs/:id/fixes", async (c) =>
      c.json(await fixes.find(c.req.param("id"), (await bodyOf(c, Wanted)).sentences)),
    )
    .get("/runs/:id/documents/:position", async (c) => {
      const content = await checkedDocument(desk, c.req.param("id"), Number(c.req.param("position")));
      const headers = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
      return c.body(new Uint8Array(content), 200, headers);
    });
}

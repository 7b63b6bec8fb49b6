import { Hono } from "hono";
import { readSubject, saveGivenText } from "../../../src/document/given/given-text.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { check } from "../../jobs/check.ts";
import type { Desk } from "../desk.ts";
import { fixFor } from "../fixes.ts";
import { uploadOf } from "../requests.ts";

/** Checking a person's own text, and finding fixes. */
export function checkRoutes(desk: Desk): Hono {
  const { services, choices, collections, work } = desk;
  return new Hono()
    .put("/checks/:collection", async (c) => {
      const [id, sources] = [newRunId(), await collections.files(c.req.param("collection"))];
      const { name, bytes } = await uploadOf(c);
      const files = [{ stored: await saveGivenText(services.store, await readSubject(name, bytes)) }];
      await work.start(id, (observers) => check(services, { files, sources, ...choices, run: id, ...observers }, name));
      return c.json({ id });
    })
    .post("/runs/:id/fixes/:sentence", async (c) =>
      c.json({ text: await fixFor(desk, c.req.param("id"), c.req.param("sentence")) }),
    );
}

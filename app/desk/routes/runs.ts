import { Hono } from "hono";
import MarkdownIt from "markdown-it";
import { z } from "zod";
import { Change, EditorsChange } from "../../../src/change.ts";
import { readSubject, saveGivenText } from "../../../src/document/given/given-text.ts";
import { shippedNames } from "../../../src/document/outline.ts";
import { InputError } from "../../../src/errors.ts";
import { Citations, parseOptions, TeamContext, TeamInput } from "../../../src/options.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { check } from "../../jobs/check.ts";
import { render } from "../../jobs/render.ts";
import { resume } from "../../jobs/resume.ts";
import { revise } from "../../jobs/revise.ts";
import { deleteRuns, storedRun } from "../../jobs/runs.ts";
import { write } from "../../jobs/write.ts";
import type { Desk } from "../desk.ts";
import { fixFor } from "../fixes.ts";
import { bodyOf, uploadOf } from "../requests.ts";
import { viewOf } from "../view.ts";

/** An outline is a text or the name of a shipped one. The jobs would take any other string for a path. */
const OwnOutline = z.strictObject({ text: z.string() });
const Writing = z.strictObject({
  ...TeamInput.pick({ task: true, words: true, audience: true, language: true }).shape,
  collection: z.string("is missing: choose the sources"),
  outline: z.union([z.string(), OwnOutline]).default(""),
  pause: TeamContext.shape.pause,
});
const Answer = z.strictObject({ approve: z.boolean(), reject: z.boolean(), outline: OwnOutline }).partial();
const Asking = z.strictObject({ instruction: Change.shape.instruction, only: EditorsChange.shape.only });
const Typing = z.strictObject({ typed: EditorsChange.shape.typed.unwrap() });
const Download = z.object({ format: z.enum(["md", "html", "docx"]), citations: Citations.optional() });

/** Each route hands its work to the job that the command line uses. */
export function runRoutes(desk: Desk): Hono {
  const { services, choices, collections, work, history } = desk;
  /** A child keeps its parent's model. */
  const { offline } = choices;

  return new Hono()
    .get("/runs", async (c) => c.json(await history.entries(c.req.query("q") ?? "")))
    .post("/runs", async (c) => {
      const { collection, ...options } = await bodyOf(c, Writing);
      if (typeof options.outline === "string" && !["", ...(await shippedNames())].includes(options.outline))
        throw new InputError("There is no outline of that name.");
      const [id, sources] = [newRunId(), await collections.files(collection)];
      await work.start(id, (observers) => write(services, { ...options, ...choices, sources, run: id, ...observers }));
      return c.json({ id });
    })
    .put("/checks/:collection", async (c) => {
      const [id, sources] = [newRunId(), await collections.files(c.req.param("collection"))];
      const { name, bytes } = await uploadOf(c);
      const files = [{ stored: await saveGivenText(services.store, await readSubject(name, bytes)) }];
      await work.start(id, (observers) => check(services, { files, sources, ...choices, run: id, ...observers }, name));
      return c.json({ id });
    })
    .get("/runs/:id", async (c) => c.json(await viewOf(desk, c.req.param("id"))))
    .get("/runs/:id/versions", async (c) => c.json(await history.versions(c.req.param("id"))))
    .delete("/runs/:id", async (c) => {
      const versions = await history.versions(c.req.param("id"));
      for (const { id } of versions) await work.stop(id);
      await deleteRuns(services, await Promise.all(versions.map(({ id }) => storedRun(services, id))));
      return c.json({});
    })
    .post("/runs/:id/stop", async (c) => {
      const id = c.req.param("id");
      if (!work.has(id) && (await history.stateOf(await storedRun(services, id))) === "running")
        throw new InputError("This run was not started at this desk. Stop it where it was.");
      await work.stop(id);
      return c.json({ id });
    })
    .post("/runs/:id/resume", async (c) => {
      const [id, answer] = [c.req.param("id"), await bodyOf(c, Answer)];
      if ((await storedRun(services, id)).job === "code")
        throw new InputError(`A coding run runs commands, so go on with it in a terminal: copydesk resume ${id}`);
      await work.start(id, (observers) => resume(services, { run: id, ...answer, ...observers }));
      return c.json({ id });
    })
    .post("/runs/:id/revise", async (c) => {
      const [id, { instruction, only }] = [newRunId(), await bodyOf(c, Asking)];
      const options = { run: c.req.param("id"), name: id, instruction, offline };
      await work.start(id, (observers) => revise(services, { ...options, ...observers }, { only }));
      return c.json({ id });
    })
    .post("/runs/:id/typed", async (c) => {
      const [id, change] = [newRunId(), await bodyOf(c, Typing)];
      const options = { run: c.req.param("id"), name: id, offline };
      await work.run(id, (observers) => revise(services, { ...options, ...observers }, change));
      return c.json(await viewOf(desk, id));
    })
    .post("/runs/:id/fixes/:sentence", async (c) =>
      c.json({ text: await fixFor(desk, c.req.param("id"), c.req.param("sentence")) }),
    )
    .get("/runs/:id/file", async (c) => {
      const options = parseOptions(Download, c.req.query());
      const content = await render(services, { run: c.req.param("id"), ...options });
      const headers = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
      return c.body(new Uint8Array(Buffer.from(content)), 200, headers);
    })
    .get("/runs/:id/clean", async (c) => {
      const text = String(await render(services, { run: c.req.param("id"), format: "md", citations: "none" }));
      return c.json({ text, html: new MarkdownIt().disable("image").render(text) });
    });
}

import { setTimeout } from "node:timers/promises";
import { Hono } from "hono";
import { z } from "zod";
import { shippedNames } from "../../../src/document/outline.ts";
import { InputError } from "../../../src/errors.ts";
import { TeamContext, TeamInput } from "../../../src/options.ts";
import { WriteResult } from "../../../src/result.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { reopen } from "../../jobs/reopen.ts";
import { resume } from "../../jobs/resume.ts";
import { deleteRuns, resultOf, storedRun } from "../../jobs/runs.ts";
import { type WriteOptions, write } from "../../jobs/write.ts";
import type { Pattern } from "../api.ts";
import type { Desk } from "../desk.ts";
import { PatternName } from "../patterns.ts";
import { bodyOf } from "../requests.ts";
import { viewOf } from "../view.ts";
import { viewInDeskTerms } from "../wording.ts";

/** A resumed run may report nothing until a long call ends. A refusal that takes longer than this shows in its view. */
const TIME_TO_REFUSE_MS = 500;

/** An outline is a text or the name of a shipped one. The jobs would take any other string for a path. */
const OwnOutline = z.strictObject({ text: z.string() });
const Writing = z.strictObject({
  ...TeamInput.pick({ task: true, words: true, audience: true, language: true }).shape,
  collection: z.string("is missing: choose the sources"),
  outline: z.union([z.string(), OwnOutline]).default(""),
  pause: TeamContext.shape.pause,
  /** Which of the collection's template and example to use. */
  patterns: z.array(PatternName).default([]),
});
const Answer = z
  .strictObject({ approve: z.boolean(), reject: z.boolean(), feedback: z.string(), outline: OwnOutline })
  .partial();

/** Each route hands its work to the job that the command line uses. */
export function runRoutes(desk: Desk): Hono {
  const { services, choices, collections, work, history } = desk;

  return new Hono()
    .get("/runs", async (c) => c.json(await history.entries(c.req.query("q") ?? "")))
    .post("/runs", async (c) => {
      const { collection, patterns, ...options } = await bodyOf(c, Writing);
      if (typeof options.outline === "string" && !["", ...(await shippedNames())].includes(options.outline))
        throw new InputError("There is no outline of that name.");
      const id = newRunId();
      const sources = await collections.files(collection);
      const files: Pick<WriteOptions, Pattern> = {};
      for (const pattern of patterns) files[pattern] = await collections.pattern(collection, pattern);
      await work.start(id, (observers) =>
        write(services, { ...options, ...files, ...choices, sources, run: id, ...observers }),
      );
      return c.json({ id });
    })
    .get("/runs/:id", async (c) => c.json(viewInDeskTerms(await viewOf(desk, c.req.param("id")))))
    .get("/runs/:id/expected-tokens", async (c) => {
      const result = WriteResult.safeParse(resultOf(await storedRun(services, c.req.param("id")))).data;
      return c.json(result?.estimated_tokens ?? 0);
    })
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
      const id = c.req.param("id");
      const answer = await bodyOf(c, Answer);
      if ((await storedRun(services, id)).job === "code")
        throw new InputError("Work on code runs commands, so it can go on only in a terminal.");
      const started = work.start(id, (observers) => resume(services, { run: id, ...answer, ...observers }));
      await Promise.race([started, setTimeout(TIME_TO_REFUSE_MS)]);
      return c.json({ id });
    })
    .post("/runs/:id/reopen", async (c) => {
      const id = c.req.param("id");
      await work.start(id, (observers) => reopen(services, id, observers));
      return c.json({ id });
    });
}

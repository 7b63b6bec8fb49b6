import { Hono } from "hono";
import { z } from "zod";
import { Change, EditorsChange, type TypedBlock } from "../../../src/change.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { recheck } from "../../jobs/recheck.ts";
import { restore } from "../../jobs/restore.ts";
import { revise } from "../../jobs/revise.ts";
import { deleteRuns, resultOf, storedRun } from "../../jobs/runs.ts";
import type { Desk } from "../desk.ts";
import { bodyOf } from "../requests.ts";
import { viewOf } from "../view.ts";
import { viewInDeskTerms } from "../wording.ts";

const Asking = z.strictObject({ instruction: Change.shape.instruction, only: EditorsChange.shape.only });
/** The page names the version, so that one which is sent again after a reload is made only once. */
const Typing = z.strictObject({ typed: EditorsChange.shape.typed.unwrap(), name: z.uuid() });

/** The browser keeps what was typed, so a version whose check didn't end is of no use. */
async function dropIfUnfinished({ services }: Desk, name: string): Promise<void> {
  const run = await services.store.run(name);
  if (run && !resultOf(run)) await deleteRuns(services, [run]);
}

async function makeVersion(desk: Desk, parent: string, name: string, typed: TypedBlock[]): Promise<void> {
  const { services, work, choices } = desk;
  await dropIfUnfinished(desk, name);
  if (await services.store.run(name)) return;
  const { id: run, job } = await storedRun(services, parent);
  try {
    await work.run(name, (observers) =>
      job === "check"
        ? recheck(services, { run, name, typed, offline: choices.offline, ...observers })
        : revise(services, { run, name, offline: choices.offline, ...observers }, { typed }),
    );
  } catch (error) {
    await dropIfUnfinished(desk, name);
    throw error;
  }
}

/** Each change to a finished text makes a new version of it. */
export function editingRoutes(desk: Desk): Hono {
  const { services, work } = desk;
  /** A child keeps its parent's model. */
  const { offline } = desk.choices;
  const making = new Map<string, Promise<void>>();

  return new Hono()
    .post("/runs/:id/revise", async (c) => {
      const id = newRunId();
      const { instruction, only } = await bodyOf(c, Asking);
      const options = { run: c.req.param("id"), name: id, instruction, offline };
      await work.start(id, (observers) => revise(services, { ...options, ...observers }, { only }));
      return c.json({ id });
    })
    .post("/runs/:id/typed", async (c) => {
      const { name, typed } = await bodyOf(c, Typing);
      const version = making.get(name) ?? makeVersion(desk, c.req.param("id"), name, typed);
      making.set(name, version);
      await version.finally(() => making.delete(name));
      return c.json(viewInDeskTerms(await viewOf(desk, name)));
    })
    .post("/runs/:id/restore", async (c) => c.json({ id: await restore(services, c.req.param("id")) }));
}

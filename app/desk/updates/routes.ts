import { Hono } from "hono";
import { z } from "zod";
import { Change } from "../../../src/change.ts";
import { InputError } from "../../../src/errors.ts";
import type { RunEvent } from "../../../src/events.ts";
import { TeamInput } from "../../../src/options.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { withoutFolders } from "../../../src/sources/names.ts";
import { refresh, SourceLost } from "../../jobs/refresh.ts";
import { write } from "../../jobs/write.ts";
import type { Desk } from "../desk.ts";
import { bodyOf } from "../requests.ts";
import { turnsAround } from "./conversation.ts";
import { freshnessOf, sourcesForRefresh } from "./freshness.ts";
import { movementOf } from "./movement.ts";
import { rememberCollection } from "./own-collection.ts";

const Asking = z.strictObject({ question: TeamInput.shape.task });
const Updating = z.strictObject({ instruction: Change.shape.instruction, collection: z.string().optional() });

/** Gives the new version, or else the one that is up to date already. */
async function startRefresh(desk: Desk, run: string, asked: z.infer<typeof Updating>): Promise<string> {
  const { instruction, collection } = asked;
  const sources = await sourcesForRefresh(desk, run, collection);
  const name = newRunId();
  let id = name;
  await desk.work.start(name, async ({ signal, onEvent }) => {
    // While the files are read, it is not yet known whether there will be a run.
    const onceStarted = (event: RunEvent): void => (event.type === "started" ? onEvent?.(event) : undefined);
    const options = { run, name, instruction, ...sources, offline: desk.choices.offline };
    const result = await refresh(desk.services, { ...options, signal, onEvent: onceStarted });
    id = result.run_id;
  });
  if (collection) await rememberCollection(desk, id, collection);
  return id;
}

function withoutAdviceOnOptions(error: unknown): never {
  if (!(error instanceof SourceLost)) throw error;
  throw new InputError(`${withoutFolders(error.problem)}. Put it back where it was, and try again.`);
}

/** Follow-up questions, and bringing a text, a table or a form up to date. Each keeps the model of the run that it builds on. */
export function updateRoutes(desk: Desk): Hono {
  const { services, work, choices } = desk;
  return new Hono()
    .get("/runs/:id/turns", async (c) => c.json(await turnsAround(desk, c.req.param("id"))))
    .post("/runs/:id/turns", async (c) => {
      const id = newRunId();
      const { question } = await bodyOf(c, Asking);
      const options = { task: question, after: c.req.param("id"), run: id, offline: choices.offline };
      await work.start(id, (observers) => write(services, { ...options, ...observers }));
      return c.json({ id });
    })
    .get("/runs/:id/freshness", async (c) => c.json(await freshnessOf(desk, c.req.param("id"))))
    .post("/runs/:id/refresh", async (c) => {
      const asked = await bodyOf(c, Updating);
      return c.json({ id: await startRefresh(desk, c.req.param("id"), asked).catch(withoutAdviceOnOptions) });
    })
    .get("/runs/:id/moved", async (c) => c.json(await movementOf(desk, c.req.param("id"))));
}

import { Hono } from "hono";
import { z } from "zod";
import { Change, EditorsChange } from "../../../src/change.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { revise } from "../../jobs/revise.ts";
import { storedRun } from "../../jobs/runs.ts";
import { editCheckedText } from "../checks/edits.ts";
import type { Desk } from "../desk.ts";
import { bodyOf } from "../requests.ts";
import { viewOf } from "../view.ts";

const Asking = z.strictObject({ instruction: Change.shape.instruction, only: EditorsChange.shape.only });
const Typing = z.strictObject({ typed: EditorsChange.shape.typed.unwrap() });

/** Each change to a finished text makes a new version of it. */
export function editingRoutes(desk: Desk): Hono {
  const { services, work } = desk;
  /** A child keeps its parent's model. */
  const { offline } = desk.choices;

  return new Hono()
    .post("/runs/:id/revise", async (c) => {
      const [id, { instruction, only }] = [newRunId(), await bodyOf(c, Asking)];
      const options = { run: c.req.param("id"), name: id, instruction, offline };
      await work.start(id, (observers) => revise(services, { ...options, ...observers }, { only }));
      return c.json({ id });
    })
    .post("/runs/:id/typed", async (c) => {
      const [name, { typed }] = [newRunId(), await bodyOf(c, Typing)];
      const { id: run, job } = await storedRun(services, c.req.param("id"));
      await work.run(name, (observers) =>
        job === "check"
          ? editCheckedText(desk, { run, name, typed, ...observers })
          : revise(services, { run, name, offline, ...observers }, { typed }),
      );
      return c.json(await viewOf(desk, name));
    });
}

import { expect, test } from "vitest";
import { createDesk } from "../../app/desk/desk.ts";
import { viewOf } from "../../app/desk/view.ts";
import { resume } from "../../app/jobs/resume.ts";
import { setUpQuestions } from "../support/questions.ts";

test("a table's view has its state, usage and sources at each stage, and no blocks", async () => {
  const { services, table } = setUpQuestions();
  const desk = createDesk(services, {});
  const whileWorking = [];
  const onEvent = () => whileWorking.push(viewOf(desk, "table"));

  await table({ run: "table", pause: true });
  expect(await viewOf(desk, "table")).toMatchObject({ state: "paused", blocks: [], result: { awaiting: "plan" } });
  await resume(services, { run: "table", approve: true, onEvent });
  const [working] = await Promise.all(whileWorking);
  expect(working).toMatchObject({ state: "running", blocks: [], result: null });
  expect(working.events.length).toBeGreaterThan(0);

  const done = await viewOf(desk, "table");
  expect(done).toMatchObject({ state: "approved", blocks: [], result: { warnings: [] } });
  expect([done.sources.length, done.usage.calls > 0]).toEqual([4, true]);
});

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { WITH_EDITING } from "../support/long-way.ts";
import { copydesk } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

test("a worker's agents that import the library share its registry", async () => {
  const cwd = scratch();
  const module = `
    import { registerAgent } from "${pathToFileURL(resolve("dist/app/index.js"))}";
    import { z } from "${pathToFileURL(resolve("node_modules/zod/index.js"))}";
    const counter = { input: z.object({}), handler: () => ({}) };
    registerAgent("counter", counter);
    export default { counter };`;
  writeFileSync(join(cwd, "agents.mjs"), module);
  const { stderr } = await copydesk(["worker", "--agents", "agents.mjs"], { cwd });
  expect(stderr).toMatch(/"counter".*already|already.*"counter"/);
});

test("no sentence's language is detected for the embedded judge while a chat judge decides them all", async () => {
  const { services } = setUp(WITH_EDITING);
  const canRead = vi.spyOn(services.localJudge, "canRead");
  const { status } = await write(services, { task: TASK, sources: [BRIDGE], model: "compatible:scripted" });
  expect(status).toBe("approved");
  expect(canRead).not.toHaveBeenCalled();
});

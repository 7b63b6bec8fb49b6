import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { WITH_EDITING } from "../support/long-way.ts";
import { copydesk } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

test("every part of the command's bundle loads, also those that few jobs need", () => {
  const parts = readdirSync("dist/command").filter((name) => name.endsWith(".js") && name !== "program.js");
  const input = parts.map((name) => `import "./dist/command/${name}";`).join("\n");
  const loaded = spawnSync(process.execPath, ["--input-type=module"], { input, encoding: "utf8" });
  expect(loaded).toMatchObject({ status: 0, stderr: "" });
});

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

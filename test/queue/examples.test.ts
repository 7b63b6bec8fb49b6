import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratch } from "../support/team.ts";

test.each([
  ["shared-state", /## Sources\n\n1\. .+, encounters\.txt, line \d/],
  ["direct-call", /plutonium.*needs_review/s],
  ["queue", /1977.*Great Dark Spot/s],
])("the example %s runs with no key", async (name, expected) => {
  const env = { ...process.env, COPYDESK_HOME: scratch() };
  const { stdout } = await promisify(execFile)(process.execPath, [`examples/agents/${name}.js`], { env });
  expect(stdout).toMatch(expected);
});

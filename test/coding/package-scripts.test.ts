import { expect, test } from "vitest";
import { code } from "../../app/jobs/code.ts";
import { openProject } from "../../src/coding/workspace/project.ts";
import { AGREEABLE, edit, editing, FIX, NODE, repositoryOf, TAP } from "../support/repositories.ts";
import { setUp } from "../support/team.ts";

function run(manifest, ...edits) {
  const { services } = setUp({ ...AGREEABLE, coder: [editing(...edits)] });
  const repo = repositoryOf({ ...NODE, "check.js": "console.log(1);\n", "package.json": manifest });
  return code(services, { objective: "Fix add", repo, model: "compatible:scripted", maxIterations: 1 });
}

test.each([
  JSON.stringify({ type: "module", scripts: { test: TAP, start: "node src/maths.js" }, main: "src/maths.js" }),
  JSON.stringify({ type: "module", scripts: { test: TAP }, config: { testEntry: "src/maths.js" } }, null, 2),
])("a source file that package.json names outside its test scripts is no test: %#", async (manifest) =>
  expect(await run(manifest, FIX)).toMatchObject({ status: "approved" }),
);

test("a file that a test script names is a test, however the JSON spells it", async () => {
  const manifest = `\uFEFF{"type": "module", "scripts": {"test": "${TAP} && node \\"check.js\\""}}`;
  const { summary } = await run(manifest, FIX, edit("check.js", "1", "2"));
  expect(summary).toMatch(/^check.js deletes or changes part of a test/);
});

test("only a script named test makes the command npm test", async () => {
  const repo = repositoryOf({ "package.json": '{"directories": {"test": "test"}}', "pytest.ini": "" });
  expect((await openProject(repo, undefined)).test).toBe("python3 -m pytest");
});

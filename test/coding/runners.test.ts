import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { code } from "../../app/jobs/code.ts";
import { linkDependencies } from "../../src/coding/workspace/dependencies.ts";
import { runTests } from "../../src/coding/workspace/tests.ts";
import { withWorktree } from "../../src/coding/workspace/worktree.ts";
import { AGREEABLE, edit, editing, FIX, NODE, repositoryOf } from "../support/repositories.ts";
import { scratch, setUp } from "../support/team.ts";

const manifest = (scripts) => JSON.stringify({ type: "module", scripts });
const TESTS = `${NODE["test/maths.test.js"]}test("old fault", () => assert.fail());\n`;
const VITEST = TESTS.replace('test from "node:test"', '{ test } from "vitest"');
const OUTCOMES = ["failed", "passed", "failed"];

function withVitest(files) {
  const repo = repositoryOf({ ...NODE, ".gitignore": "node_modules", "test/maths.test.js": VITEST, ...files });
  symlinkSync(resolve("node_modules"), join(repo, "node_modules"));
  return repo;
}

async function tested(root, command) {
  const folder = join(scratch(), "a run");
  const run = await withWorktree({ root, prefix: "" }, folder, "HEAD", async (worktree) => {
    await linkDependencies(root, worktree.path);
    return runTests(worktree, command, 100, undefined);
  });
  expect(readdirSync(folder)).toEqual([]);
  return { ...run, outcomes: run.cases.map(({ outcome }) => outcome) };
}

function fix(repo, edits, options = {}) {
  const { services } = setUp({ ...AGREEABLE, coder: [editing(...edits)] });
  const model = "compatible:scripted";
  return code(services, { objective: "Fix add", repo, model, maxIterations: 1, allowKnownFailures: true, ...options });
}

test("in a vitest repository, a fix is approved beside an old failure, and the patch holds nothing else", async () => {
  const repo = withVitest({ "package.json": manifest({ test: "true && npm run unit", unit: "vitest" }) });
  expect(await fix(repo, [FIX])).toMatchObject({
    ...{ status: "approved", warnings: [], coder_output: { changes: [{ file: "src/maths.js" }] } },
    qa_report: { fixed: ["test/maths.test.js > it adds"], already_failing: ["test/maths.test.js > old fault"] },
  });
});

test("without --allow-known-failures, the rejection names that flag", async () => {
  const repo = repositoryOf({ ...NODE, "test/maths.test.js": TESTS });
  expect((await fix(repo, [FIX], { allowKnownFailures: false })).summary).toMatch(/old fault.*--allow-known-failures/);
});

test("an unhandled error in vitest is a regression, and a mended hook is not missed", async () => {
  const hook = `import { beforeAll, describe, test } from "vitest"; import { add } from "../src/maths.js";
    describe("a suite", () => { beforeAll(() => { if (add(1, 1) !== 2) throw new Error(); }); test("inner", () => {}); });`;
  const stray = edit("src/maths.js", "export const", 'Promise.reject(new Error("stray"));\nexport const');
  const { qa_report } = await fix(withVitest({ "test/hook.test.js": hook }), [FIX, stray], { test: "vitest run" });
  expect(qa_report).toMatchObject({
    passed: false,
    regressions: expect.arrayContaining(["an unhandled error"]),
    not_run: [],
  });
});

test("vitest's reporters, configured or given, still run, and each run's tests count once", async () => {
  const repo = withVitest({
    "mine.js": 'export default class { onTestRunEnd() { console.log("from mine"); } }',
    "vitest.config.js": 'export default { test: { reporters: ["./mine.js", ["junit", { outputFile: "o.xml" }]] } };',
  });
  expect(await tested(repo, "vitest run; vitest run --reporter=verbose; ls o.xml")).toMatchObject({
    ...{ exitCode: 0, outcomes: [...OUTCOMES, ...OUTCOMES] },
    output: expect.stringMatching(/from mine.*✓ test.maths.test.js > it doubles/s),
  });
});

test.each([
  ["node --test --test-reporter=dot", /^X\.X$/m],
  ["NODE_OPTIONS=--no-warnings node --test --test-reporter spec", /✖ old fault/],
  ["node --test --test-reporter=dot --test-reporter-destination=o.txt || ! cat o.txt", /^X\.X$/m],
])("the script %s gives results, and its own report", async (script, output) => {
  const repo = repositoryOf({ ...NODE, "test/maths.test.js": TESTS, "package.json": manifest({ test: script }) });
  expect(await tested(repo, "npm test")).toMatchObject({
    exitCode: 1,
    outcomes: OUTCOMES,
    output: expect.stringMatching(output),
  });
});

test("every runner of a chain counts, but none that a test starts", async () => {
  const repo = repositoryOf({
    "outer.mjs": `import test from "node:test"; import { spawnSync } from "node:child_process";
      const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
      test("outer", () => { spawnSync("node", ["--test", "inner.mjs"], { env }); });`,
    "inner.mjs": "throw new Error();",
  });
  const { cases } = await tested(repo, "node --test --test-reporter=dot outer.mjs && printf '1..1\\nok 1 - other\\n'");
  expect(cases.map(({ name }) => name)).toEqual(["outer", "other"]);
});

/** Replays jest-report.json, which is the output of `jest --json` with <root> for its folder. */
const JEST = `const fs = require("node:fs");
const { json, outputFile } = require("node:util").parseArgs({ strict: false, options: { outputFile: { type: "string" } } }).values;
const report = ${JSON.stringify(JSON.stringify(JSON.parse(readFileSync("test/coding/jest-report.json", "utf8"))))}.replaceAll("<root>", process.cwd());
if (json) outputFile ? fs.writeFileSync(outputFile, report) : process.stdout.write(report);`;

test.each([
  ["", /^$/],
  ["--json | cut -c1-5", /^{"num$/],
  ["--json --outputFile o.json && ls o.json", /^o.json$/],
])("jest %s gives results, also for a file that can't be loaded", async (rest, printed) => {
  const repo = repositoryOf({ "tools/jest/bin/jest.js": JEST });
  const { cases, output } = await tested(repo, `node tools/jest/bin/jest.js ${rest}`);
  expect(output.trim()).toMatch(printed);
  expect(cases.map(({ name, outcome }) => `${outcome}: ${name}`).sort()).toEqual([
    "failed: a.test.js > maths > old fault",
    "failed: b.test.js",
    "passed: a.test.js > maths > it adds",
    "skipped: a.test.js > maths > later",
    "skipped: a.test.js > maths > some day",
  ]);
});

/** As pytest does, it writes to the last --junitxml it is given. It takes as long as an earlier report lies there. */
const PYTEST = `#!/bin/sh
file=$(printf '%s\\n' "$(cat pytest.ini) $PYTEST_ADDOPTS" | sed -n 's/.*--junitxml="*\\([^"]*\\.xml\\).*/\\1/p')
while [ -e "$file" ]; do sleep 0.1; done
mkdir -p "$(dirname "$file")"
echo "<testsuite><testcase name='$1'/></testsuite>" > "$file"`;

test.each([
  ["each pytest of a chain", "", "sh pytest a && sh pytest b", ["a", "b"]],
  ["the report that pytest's addopts asks for", "addopts = -q\n  --junitxml=o.xml", "sh pytest a && ls o.xml", ["a"]],
])("%s is read", async (_, settings, command, names) => {
  const { exitCode, cases } = await tested(repositoryOf({ pytest: PYTEST, "pytest.ini": settings }), command);
  expect([exitCode, cases.map(({ name }) => name)]).toEqual([0, names]);
});

test.each([
  ["exit 1", 60, /rejects every change.*prints TAP/],
  ["true", 60, /only its exit code.*prints TAP/],
  ["sleep 60", 2, /raise --test-timeout/],
])("`%s` gives no results, and the user is warned before any call", async (command, testTimeout, message) => {
  const { services, calls } = setUp({ ...AGREEABLE, coder: [editing(FIX)] });
  const callsAtWarning = [];
  const { warnings } = await code(services, {
    ...{ objective: "Fix add", repo: repositoryOf(NODE), model: "compatible:scripted" },
    test: command,
    maxIterations: 1,
    testTimeout,
    onEvent: ({ type }) => type === "warning" && callsAtWarning.push(calls.length),
  });
  expect([warnings, callsAtWarning]).toEqual([
    [{ code: "no_test_results", message: expect.stringMatching(message) }],
    [0],
  ]);
});

import { expect, test } from "vitest";
import { blockersOf } from "../../src/coding/blockers.ts";
import { changesBetween } from "../../src/coding/workspace/diff.ts";
import { git, NODE, repositoryOf, writeAll } from "../support/repositories.ts";

const TESTS = NODE["test/maths.test.js"];
const START = {
  ...NODE,
  "run-tests.sh": "node --test\n",
  "check.js": "assert(works);\n",
  "pyproject.toml": "[project]\ndependencies = []\n",
};
const manifest = (more) => JSON.stringify({ ...JSON.parse(NODE["package.json"]), ...more });

async function blockers(files, target_files = []) {
  const repo = repositoryOf(START);
  writeAll(repo, files);
  git(repo, "add", ".");
  git(repo, "commit", "-m", "Change");
  return blockersOf({
    changes: await changesBetween(repo, "HEAD~", "HEAD"),
    qa: { passed: true, not_run: [] },
    constraints: { target_files, forbidden_packages: ["lodash", "python-dateutil", "requests"] },
    ...{ project: { test: "sh run-tests.sh && node check.js", prefix: "" }, scripts: "", allowTestChanges: false },
  });
}

test.each([
  [{ "a.js": 'import {\n  map,\n} from "lodash/fp";' }, /forbidden package lodash/],
  [{ "a.cjs": 'const _ = require("lodash");' }, /forbidden package lodash/],
  [{ "a.py": "import os, requests.auth as auth" }, /forbidden package requests/],
  [{ "package.json": manifest({ dependencies: { tools: "npm:lodash@4" } }) }, /forbidden package lodash/],
  [{ "requirements.txt": "Python_Dateutil>=2" }, /forbidden package python-dateutil/],
  [{ "test/maths.test.js": TESTS.replace('test("it adds"', 'test.skip("it adds"') }, /skips a test/],
  [{ "test/maths.test.js": TESTS.replace("3), 5)", "3), -1)") }, /changes part of a test/],
  [{ "test/maths.test.js": TESTS.replace('test("it adds"', '// test("it adds"') }, /changes part of a test/],
  [{ "tests/test_a.py": "@pytest.mark.xfail\ndef test_a(): pass" }, /skips a test/],
  [{ "package.json": manifest({ scripts: { test: "true" } }) }, /changes how tests are run/],
  [{ "run-tests.sh": "true\n" }, /changes how tests are run/],
  [{ "check.js": "assert(true);\n" }, /changes part of a test/],
  [{ "conftest.py": "collect_ignore = ['a']" }, /changes how tests are run/],
  [
    { "pyproject.toml": `${START["pyproject.toml"]}[tool.pytest.ini_options]\naddopts = "-k x"\n` },
    /changes how tests are run/,
  ],
])("%j blocks approval", async (files, blocker) =>
  expect(await blockers(files)).toEqual([expect.stringMatching(blocker)]),
);

test.each([
  { "a.js": 'import { lodash } from "./lodash.js";\nimport x from "lodash-es-not"; // requests' },
  { "README.md": 'We never import "lodash".' },
  { "package.json": manifest({ version: "2.0.0" }) },
  {
    "test/maths.test.js": `${TESTS.replace("double }", "double, half }")}test("it halves", () => assert.equal(half(2), 1));\n`,
  },
])("%j does not", async (files) => expect(await blockers(files)).toEqual([]));

test("a target is a file, a folder or a glob", async () => {
  const files = { "src/a.js": "1", "docs/deep/b.md": "2", "c (1).txt": "3", "src/d.py": "4" };
  expect(await blockers(files, ["src/*.js", "./docs/", "c (1).txt"])).toEqual([
    "src/d.py is outside the target files.",
  ]);
});

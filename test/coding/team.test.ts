import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { code } from "../../app/jobs/code.ts";
import { resume } from "../../app/jobs/resume.ts";
import { runs } from "../../app/jobs/runs.ts";
import { buildCode } from "../../graphs/code.ts";
import { HAND_OFFS } from "../../src/coding/hand-offs.ts";
import {
  AGREEABLE,
  edit,
  editing,
  FIX,
  git,
  NODE,
  planning,
  repositoryOf,
  subtask,
  TAP,
  writeAll,
} from "../support/repositories.ts";
import { copydesk, standIn } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

const model = "compatible:scripted";
const objective = "Fix add";

async function run(script, options = {}, repo = repositoryOf(NODE)) {
  const { services, calls } = setUp({ ...AGREEABLE, ...script });
  const result = await code(services, { objective, repo, test: TAP, model, run: "r", ...options });
  return {
    result,
    repo,
    services,
    inputs: (name) => calls.filter(({ role }) => role === name).map(({ input }) => input),
  };
}
const worktrees = (repo) => git(repo, "worktree", "list").split("\n").length - 1;

test("in a Node repository, a first attempt fails QA, the second is approved, and the user's checkout is untouched", async () => {
  const repo = repositoryOf(NODE);
  writeAll(repo, { "staged.txt": "mine", "src/maths.js": "// my own edit\n" });
  git(repo, "add", "staged.txt");
  const mine = () => [
    readFileSync(join(repo, ".git/index")),
    readFileSync(join(repo, "src/maths.js")),
    git(repo, "rev-parse", "HEAD", "--abbrev-ref", "HEAD"),
  ];
  const [before, out] = [mine(), join(scratch(), "fix.patch")];
  const coder = [editing(FIX, edit("src/maths.js", "a * 2", "a * 3")), editing(edit("src/maths.js", "a * 3", "a * 2"))];
  const { result, inputs } = await run({ coder }, { test: undefined, out }, repo);

  expect(result).toMatchObject({
    ...{ status: "approved", revisions: 1, branch: "copydesk/r", warnings: [{ code: "uncommitted_changes" }] },
    coder_output: {
      status: "complete",
      test_command: "npm test",
      changes: [{ file: "src/maths.js", action: "modified" }],
    },
    qa_report: { passed: true, fixed: ["it adds"], before: { exit_code: 1, tests: 2 }, after: { exit_code: 0 } },
  });
  expect(inputs("coder")[1]).toMatchObject({
    rejection: [expect.stringContaining("Regressions: it doubles")],
    failing_output: expect.stringContaining("12 == 8"),
  });
  expect([mine(), worktrees(repo), git(repo, "for-each-ref", "--format=%(refname)")]).toEqual([
    before,
    0,
    "refs/heads/copydesk/r\nrefs/heads/main",
  ]);
  expect(git(repo, "show", "copydesk/r:src/maths.js")).toBe(NODE["src/maths.js"].replace("a - b", "a + b").trim());
  expect(git(repo, "rev-list", "--count", "main..copydesk/r")).toBe("1");
  git(repositoryOf(NODE), "apply", out);

  const saved = (name) => JSON.parse(readFileSync(join(result.folder, name), "utf8"));
  for (const [name, schema] of Object.entries(HAND_OFFS))
    expect(schema.parse(saved(`${name}.json`)).task_id).toBe(result.plan.task_id);
  expect(saved("iteration-1/qa_report.json")).toMatchObject({
    passed: false,
    regressions: ["it doubles"],
    already_failing: [],
  });
  expect(saved("context.json").relevant_files).toEqual(
    expect.arrayContaining([
      { path: "src/maths.js", key_functions: ["add", "double"], dependencies: [] },
      { path: "test/maths.test.js", key_functions: [], dependencies: ["node:assert", "node:test", "src/maths.js"] },
    ]),
  );
  expect(readFileSync(join(result.folder, "spec.md"), "utf8")).toContain("a (coder): Step a");
});

test("in a Python repository, a first attempt fails QA and the second passes", async () => {
  const repo = repositoryOf({
    "stats.py": "def mean(values):\r\n    return sum(values) / 2\r\n",
    "test_stats.py":
      "import unittest\nfrom stats import mean\n\nclass Mean(unittest.TestCase):\n    def test_three(self):\n        self.assertEqual(mean([1, 2, 6]), 3)\n",
  });
  const coder = [
    editing(edit("stats.py", "/ 2", "/ 4")),
    editing(edit("stats.py", "values):\n    return sum(values) / 4", "values):\n    return sum(values) / len(values)")),
  ];
  const { result, inputs } = await run({ coder }, { objective: "Fix mean", test: "python3 -m unittest" }, repo);
  expect(result).toMatchObject({ status: "approved", revisions: 1, coder_output: { changes: [{ file: "stats.py" }] } });
  expect(inputs("coder")[1].failing_output).toContain("2.25 != 3");
  expect(result.final_output).toContain("+    return sum(values) / len(values)\r\n");
});

test.each([
  ["changes nothing", editing(), /Nothing was changed/],
  ["breaks a test", editing(FIX, edit("src/maths.js", "a * 2", "a * 3")), /Regressions: it doubles/],
])("a model that approves everything but %s ends rejected, with exit 3 and no branch", async (_, reply, reason) => {
  const { url } = await standIn({ ...AGREEABLE, coder: ({ attempt }) => (attempt === 1 ? reply : editing()) });
  const repo = repositoryOf(NODE);
  const ended = await copydesk(["code", objective, "--repo", repo, "--test", TAP, "-m", "compatible:m"], {
    env: { COPYDESK_COMPATIBLE_URL: url },
  });
  expect(ended).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^rejected: .*${reason.source}`, "m")),
  });
  expect([git(repo, "branch", "--format=%(refname:short)"), worktrees(repo)]).toEqual(["main", 0]);
});

test("killed in the coder's second subtask, a run resumes without applying an edit twice, and leaves no worktree", async () => {
  let first = null;
  const note = (id) =>
    editing(edit("src/maths.js", "export function", `// ${id}\nexport function`), ...(id === "Step b" ? [FIX] : []));
  const roles = {
    ...AGREEABLE,
    planner: () => planning([subtask("b", ["a"]), subtask("a")]),
    coder: ({ subtask }) => note(subtask),
  };
  const { url, requests } = await standIn(roles, (_, __, count) => count === 3 && first.child.kill("SIGKILL"));
  const [repo, options] = [repositoryOf(NODE), { cwd: scratch(), env: { COPYDESK_COMPATIBLE_URL: url } }];
  first = copydesk(["code", objective, "--repo", repo, "-m", "compatible:m", "--run", "r"], options);
  expect([(await first).code, worktrees(repo)]).toEqual(["SIGKILL", 1]);

  expect(await copydesk(["resume", "r"], options)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("on the branch copydesk/r"),
  });
  expect(git(repo, "show", "copydesk/r:src/maths.js")).toMatch(
    /^\/\/ Step a\n\/\/ Step b\nexport function add\(a, b\) {\n {2}return a \+ b;/,
  );
  expect([requests.map(({ role }) => role).join(), worktrees(repo)]).toEqual(["planner,coder,coder,coder,reviewer", 0]);
});

test("the reviewer's no goes back to the coder, and ends rejected if it stays no", async () => {
  const coder = [editing(FIX), editing(edit("src/maths.js", "a + b", "b + a"))];
  const { result, inputs } = await run({ coder, reviewer: () => ({ approved: false, reasons: ["Check the types."] }) });
  expect(inputs("coder")[1].rejection).toEqual(["Check the types."]);
  expect(result).toMatchObject({ status: "rejected", final_output: "", branch: null });
  expect(readFileSync(join(result.folder, "rejected.patch"), "utf8")).toContain("+  return b + a;");
});

test("deleting the failing test blocks approval, unless the user allowed it", async () => {
  const coder = () => editing(edit("test/maths.test.js", 'test("it adds", () => assert.equal(add(2, 3), 5));\n', ""));
  expect((await run({ coder }, { maxIterations: 1 })).result.summary).toMatch(
    /deletes or changes part of a test.*no longer run: it adds/,
  );
  expect((await run({ coder }, { allowTestChanges: true })).result.status).toBe("approved");
});

test("a test that already failed is no regression, and lets QA pass only if the user says so", async () => {
  const coder = () => editing(edit("README.md", "", "Maths.\n"));
  expect((await run({ coder }, { maxIterations: 1 })).result).toMatchObject({
    status: "rejected",
    qa_report: { regressions: [], already_failing: ["it adds"] },
  });
  expect((await run({ coder }, { allowKnownFailures: true })).result.status).toBe("approved");
});

test.each([
  ["a cycle", [subtask("a", ["b"]), subtask("b", ["a"])], /form a cycle/],
  ["an unknown dependency", [subtask("a", ["z"])], /no subtask has the id/],
  ["no work for the coder", [subtask("a", [], "qa")], /no subtask is for the coder/],
])("a plan with %s is refused for the plain one", async (_, subtasks, fault) => {
  const { result } = await run({ planner: () => planning(subtasks), coder: [editing(FIX)] });
  expect(result.plan.subtasks).toEqual([{ id: "1", description: objective, assignee: "coder", depends_on: [] }]);
  expect(result.warnings[0].message).toMatch(fault);
});

test("the user's constraints override the model's", async () => {
  const planner = [planning(undefined, { max_iterations: 20, target_files: ["**"] })];
  const { result } = await run(
    { planner, coder: [editing(FIX)] },
    { maxIterations: 1, targetFiles: ["docs"], forbiddenPackages: ["left-pad"] },
  );
  expect(result.plan.constraints).toEqual({
    max_iterations: 1,
    target_files: ["docs"],
    forbidden_packages: ["left-pad"],
  });
  expect(result.summary).toBe("src/maths.js is outside the target files.");
});

test("in a large repository the researcher's model picks among files that search found, and the coder can ask for more", async () => {
  const others = Object.fromEntries(
    Array.from({ length: 40 }, (_, at) => [`lib/other${at}.js`, `export const other${at} = () => ${at};\n`]),
  );
  const script = {
    researcher: [{ paths: ["src/maths.js", "invented.js"] }],
    coder: [{ ...editing(), read: ["lib/other7.js", ".env"] }, editing(FIX)],
  };
  const { inputs } = await run(script, {}, repositoryOf({ ...others, ...NODE, ".env": "KEY=1" }));
  expect(
    inputs("researcher")[0]
      .candidates.slice(0, 2)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["src/maths.js", "test/maths.test.js"]);
  expect(inputs("coder").map(({ files }) => files.map(({ path }) => path))).toEqual([
    ["src/maths.js"],
    ["lib/other7.js", "src/maths.js"],
  ]);
});

test("in small steps the model fixes one line, and with no reviewer the change needs review", async () => {
  const { result } = await run(
    { coder: [{ wrong_line: " return a - b;", fixed_line: "return a + b;" }] },
    { steps: "small" },
  );
  expect(result).toMatchObject({ status: "needs_review", branch: "copydesk/r", usage: { calls: 1 } });
});

test("tests use ignored dependencies and the worktree's own packages, get no key, and write nothing into the user's", async () => {
  vi.stubEnv("OPENAI_API_KEY", "secret");
  onTestFinished(() => vi.unstubAllEnvs());
  const check = `import fs from "node:fs"; import five from "five"; import { add } from "@own/maths/maths.js";
    fs.mkdirSync("node_modules/.cache"); fs.writeFileSync("lcov.info", "DA:1,1\\nDA:2,0\\nDA:3,4\\n");
    process.exitCode = add(2, 3) === five && !process.env.OPENAI_API_KEY ? 0 : 1;`;
  const repo = repositoryOf({ ...NODE, "check.js": check });
  writeAll(repo, { "node_modules/five/index.js": "module.exports = 5;" });
  mkdirSync(join(repo, "node_modules/@own"));
  symlinkSync("../../src", join(repo, "node_modules/@own/maths"));
  const coder = [editing(edit("node_modules/five/index.js", "5", "-1")), editing(FIX)];
  const { result } = await run({ coder }, { test: "node check.js" }, repo);
  expect(result).toMatchObject({
    status: "approved",
    coder_output: { changes: [{ file: "src/maths.js" }] },
    qa_report: { after: { coverage: 66.7 } },
  });
  expect(readdirSync(join(repo, "node_modules"))).toEqual(["@own", "five"]);
  expect(readFileSync(join(repo, "node_modules/five/index.js"), "utf8")).toBe("module.exports = 5;");
});

test("a paused run has no worktree, takes feedback, and can be deleted without a trace", async () => {
  const { result, services, repo } = await run(
    { coder: [editing(FIX), editing(edit("NOTES.md", "", "Fixed.\n"))] },
    { pause: true },
  );
  expect(result).toMatchObject({ status: "paused", awaiting: "plan", outline: ["coder: Step a"] });
  expect(await resume(services, { run: "r", approve: true })).toMatchObject({
    awaiting: "draft",
    final_output: expect.stringContaining("a + b"),
  });
  expect((await resume(services, { run: "r", feedback: "Add a note." })).final_output).toContain("+Fixed.");
  expect(worktrees(repo)).toBe(0);
  await runs(services, { run: "r", delete: true });
  expect([git(repo, "for-each-ref", "--format=%(refname)"), existsSync(result.folder)]).toEqual([
    "refs/heads/main",
    false,
  ]);
});

test("a spent budget ends the run as rejected", async () => {
  const { result } = await run({}, { tokenBudget: 10 });
  expect(result).toMatchObject({
    status: "rejected",
    revisions: 0,
    coder_output: { status: "blocked", blocker: expect.stringContaining("budget") },
  });
});

test("served, the repository and the command come from the server's environment alone", async () => {
  const [repo, other] = [repositoryOf(NODE), repositoryOf(NODE)];
  const { services } = setUp(
    { ...AGREEABLE, coder: [editing(FIX)] },
    { served: true, env: { COPYDESK_REPO: repo, COPYDESK_TEST: TAP } },
  );
  for (const context of [{ repo: other }, { test: "true" }, { coder: "claude" }])
    await expect(buildCode(services).invoke({ objective }, { context: { model, ...context } })).rejects.toThrow(
      /server's environment/,
    );
  const result = await buildCode(services).invoke({ objective, repo: other, test: "true" }, { context: { model } });
  expect([result.status, result.qa_report.test_command, git(other, "branch")]).toEqual(["approved", TAP, "* main"]);
});

test.each([
  [() => ({ repo: scratch() }), /not in a git repository/],
  [() => ({ repo: repositoryOf({ "a.txt": "a" }), test: undefined }), /Give the command with --test/],
  [() => ({ test: "no-such-command" }), /can't be run.*no-such-command/],
  [() => ({ maxIterations: 21 }), /from 1 to 20/],
  [() => ({ model: "none" }), /needs a model/],
  [() => ({ out: "a.md" }), /must end in .patch/],
])("bad input %# is refused before any call", (options, message) =>
  expect(run({ planner: [] }, options())).rejects.toThrow(message),
);

import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { outcomeOf } from "../../src/coding/workspace/edits.ts";
import { runProcess } from "../../src/coding/workspace/process.ts";
import { casesOfJunit, casesOfTap } from "../../src/coding/workspace/reports.ts";
import { edit, writeAll } from "../support/repositories.ts";
import { scratch } from "../support/team.ts";

test.each([
  [edit("../out.txt", "", "x"), /stay inside/],
  [edit("a/../../out.txt", "", "x"), /stay inside/],
  [edit("/out.txt", "", "x"), /stay inside/],
  [edit(".git", "gitdir", "x"), /\.git can't/],
  [edit("a/.GIT/config", "", "x"), /\.git can't/],
  [edit("link/out.txt", "", "x"), /through a link/],
  [edit("dangling", "", "x"), /through a link/],
  [edit("a.txt", "two", "x"), /not in the file/],
  [edit("a.txt", "one", "x"), /more than once/],
  [edit("a.txt", "", "x"), /the file exists/],
  [edit("b.txt", "one", "x"), /no such file/],
  [edit("latin.txt", "a", "x"), /not valid/],
])("the edit %j is refused, and with it the good one before it", (bad, fault) => {
  const worktree = scratch();
  writeAll(worktree, { "a.txt": "one one", ".git": "gitdir: x", "latin.txt": Buffer.from([97, 0xe4]) });
  symlinkSync(scratch(), join(worktree, "link"));
  symlinkSync(join(scratch(), "nothing"), join(worktree, "dangling"));
  expect(outcomeOf(worktree, [edit("good.txt", "", "x"), bad])).toMatch(fault);
});

test("a replacement is taken literally, and edits build on each other", () => {
  const worktree = scratch();
  const outcome = outcomeOf(worktree, [
    edit("a", "", "x y"),
    edit("a", "x", "$& $1"),
    edit("b", "", "1"),
    edit("b", "", null),
  ]);
  expect([...outcome.values()]).toEqual(["$& $1 y", null]);
});

const LINGERING = "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid";
const shell = (command, cwd, milliseconds = 60_000) =>
  runProcess(["/bin/sh", "-c", command], { cwd, env: process.env, milliseconds, signal: undefined });
function isAlive(cwd) {
  const state = execFileSync(
    "/bin/sh",
    ["-c", `ps -o stat= -p ${Number(readFileSync(join(cwd, "pid"), "utf8"))} || true`],
    { encoding: "utf8" },
  );
  return /^\s*[^Z\s]/.test(state);
}

test.each([
  ["at its time limit", `${LINGERING}; wait`, 2000, { timedOut: true, exitCode: null }],
  ["when it ends", `${LINGERING}; exit 4`, 60_000, { timedOut: false, exitCode: 4 }],
])("a command's whole process group is killed %s", async (_, command, milliseconds, ending) => {
  const cwd = scratch();
  expect(await shell(command, cwd, milliseconds)).toMatchObject(ending);
  await expect.poll(() => isAlive(cwd), { timeout: 10_000 }).toBe(false);
});

test("and also when Copydesk itself is killed", async () => {
  const cwd = scratch();
  const script = `(await import(process.argv[1])).runProcess(["/bin/sh", "-c", "${LINGERING}; wait"], { env: process.env, milliseconds: 60000 })`;
  const parent = spawn(
    process.execPath,
    ["--input-type=module", "-e", script, resolve("dist/src/coding/workspace/process.js")],
    { cwd },
  );
  await expect.poll(() => existsSync(join(cwd, "pid")) && isAlive(cwd), { timeout: 30_000 }).toBe(true);
  parent.kill("SIGKILL");
  await expect.poll(() => isAlive(cwd), { timeout: 10_000 }).toBe(false);
});

test("output is capped, and keeps its start and its end", async () => {
  const { stdout } = await shell("echo first; yes | head -c 40000000; echo last", scratch());
  expect([stdout.slice(0, 5), stdout.slice(-5), stdout.length < 9e6]).toEqual(["first", "last\n", true]);
});

test("TAP and JUnit XML give each test's outcome", () => {
  const tap =
    "> npm test\nTAP version 13\n# Subtest: maths\n    ok 1 - adds\n    not ok 2 - halves\n    ok 3 - later # SKIP\n    1..3\nnot ok 1 - maths\n1..1\n";
  const xml = `noise <testsuites><testsuite><testcase classname="maths" name="adds"/><testcase classname="maths" name="halves"><error/></testcase>
    <testcase classname="maths" name="later"><skipped/></testcase></testsuite></testsuites> more`;
  const cases = [
    { name: "maths > adds", outcome: "passed" },
    { name: "maths > halves", outcome: "failed" },
    { name: "maths > later", outcome: "skipped" },
  ];
  expect([casesOfTap(tap), casesOfJunit(xml), casesOfJunit(xml.slice(0, 90)), casesOfTap("ok, all done")]).toEqual([
    cases,
    cases,
    [],
    [],
  ]);
});

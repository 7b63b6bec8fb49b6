import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "./team.ts";

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@localhost", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

export function writeAll(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export function repositoryOf(files) {
  const repo = scratch();
  writeAll(repo, files);
  git(repo, "init", "--initial-branch=main");
  git(repo, "add", ".");
  git(repo, "commit", "-m", "Start");
  return repo;
}

export const TAP = "node --test --test-reporter=tap";

/** `add` subtracts, so one of its two tests fails. */
export const NODE = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: TAP } }, null, 2),
  ".gitignore": "node_modules/\n",
  "src/maths.js": "export function add(a, b) {\n  return a - b;\n}\n\nexport const double = (a) => a * 2;\n",
  "test/maths.test.js": `import assert from "node:assert";
import test from "node:test";
import { add, double } from "../src/maths.js";

test("it adds", () => assert.equal(add(2, 3), 5));
test("it doubles", () => assert.equal(double(4), 8));
`,
};

export const edit = (file, old, replacement) => ({ file, old, new: replacement });
export const editing = (...edits) => ({ read: [], blocker: null, edits });
export const FIX = edit("src/maths.js", "a - b", "a + b");

export const subtask = (id, depends_on = [], assignee = "coder") => ({
  id,
  description: `Step ${id}`,
  assignee,
  depends_on,
});
export const planning = (subtasks = [subtask("a")], constraints = {}) => ({
  subtasks,
  constraints: { max_iterations: 2, forbidden_packages: [], target_files: [], ...constraints },
});

/** A team that plans one step and approves whatever it sees. */
export const AGREEABLE = { planner: () => planning(), reviewer: () => ({ approved: true, reasons: ["Fine."] }) };

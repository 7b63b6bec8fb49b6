import { existsSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { printable } from "../../text/lines.ts";
import { gitList, withoutGitPlace } from "./git.ts";
import { clipped, runProcess } from "./process.ts";
import { casesOfJunit, casesOfTap, coverageOfLcov, type TestCase } from "./reports.ts";
import type { Worktree } from "./worktree.ts";

const SHOWN_CHARACTERS = 6000;
const LARGEST_REPORT = 50_000_000;
const SECRET =
  /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|^(?:OPENAI|ANTHROPIC|CLAUDE|CODEX|GEMINI|GOOGLE|AZURE|AWS|OLLAMA|LANGSMITH|LANGCHAIN|TAVILY|COPYDESK)_/i;

export interface TestRun {
  exitCode: number | null;
  timedOut: boolean;
  /** Empty if the command gave neither JUnit XML nor TAP. */
  cases: TestCase[];
  coverage: number | null;
  output: string;
}

/** The tests run what a model wrote, so they get no key. */
function environmentIn({ path, cwd }: Worktree): NodeJS.ProcessEnv {
  // With NODE_TEST_CONTEXT, a nested `node --test` runs nothing and passes.
  const env = Object.fromEntries(
    Object.entries(withoutGitPlace(process.env)).filter(([name]) => !SECRET.test(name) && name !== "NODE_TEST_CONTEXT"),
  );
  const paths = (own: string[], inherited: string | undefined): string =>
    [...own.filter(existsSync), inherited].filter(Boolean).join(delimiter);
  const bins = [cwd, path].flatMap((folder) =>
    ["node_modules/.bin", ".venv/bin", "venv/bin"].map((bin) => join(folder, bin)),
  );
  const isPython = ["pyproject.toml", "setup.py", "setup.cfg"].some((file) => existsSync(join(cwd, file)));
  return {
    ...env,
    ...{ CI: "1", NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1", npm_config_update_notifier: "false" },
    PATH: paths(bins, env.PATH),
    // An editable install points at the user's checkout, and would hide the change.
    ...(isPython && { PYTHONPATH: paths([join(cwd, "src"), cwd], env.PYTHONPATH) }),
    PYTEST_ADDOPTS: `--junitxml=.copydesk-junit.xml ${env.PYTEST_ADDOPTS ?? ""}`,
  };
}

/** The texts of the files that the command wrote. A committed report is no evidence. */
async function written({ path }: Worktree, pattern: RegExp): Promise<string[]> {
  const files = (await gitList(path, "ls-files", "-z", "--others", "--modified").catch(() => [])).filter((file) =>
    pattern.test(file),
  );
  const texts: string[] = [];
  for (const file of files) {
    const found = await lstat(join(path, file)).catch(() => undefined);
    if (found?.isFile() && found.size < LARGEST_REPORT) texts.push(await readFile(join(path, file), "utf8"));
  }
  return texts;
}

export async function runTests(
  worktree: Worktree,
  command: string,
  seconds: number,
  signal: AbortSignal | undefined,
): Promise<TestRun> {
  const options = { cwd: worktree.cwd, env: environmentIn(worktree), milliseconds: 1000 * seconds, signal };
  const { exitCode, timedOut, stdout, stderr } = await runProcess(["/bin/sh", "-c", command], options);
  const relative = (text: string): string => text.replaceAll(`${worktree.path}/`, "");
  const fromFiles = (await written(worktree, /\.xml$/)).flatMap(casesOfJunit);
  const [cases = []] = [fromFiles, casesOfTap(stdout), casesOfJunit(stdout)].filter((found) => found.length > 0);
  const text = printable(relative([stdout, stderr].filter(Boolean).join("\n")));
  // In a long log, the first failure says more than the start does.
  const failure = text.length > SHOWN_CHARACTERS ? text.search(/^\s*(?:not ok|FAIL|=+ (?:FAILURES|ERRORS))/m) : 0;
  return {
    exitCode,
    timedOut,
    cases: cases.map(({ name, outcome }) => ({ name: relative(name), outcome })),
    coverage: coverageOfLcov((await written(worktree, /lcov\.info$|\.lcov$/)).join("\n")),
    output: clipped(text.slice(Math.max(failure, 0)), SHOWN_CHARACTERS),
  };
}

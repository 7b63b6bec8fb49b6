import { existsSync } from "node:fs";
import { lstat, readFile, realpath } from "node:fs/promises";
import { basename, delimiter, extname, join } from "node:path";
import { printable } from "../../text/lines.ts";
import { gitList, withoutGitPlace } from "./git.ts";
import { clipped, runProcess } from "./process.ts";
import {
  casesOfJest,
  casesOfJunit,
  casesOfTap,
  casesOfVitest,
  coverageOfLcov,
  type TestCase,
  withOtherCases,
} from "./reports.ts";
import { type ReportFolder, withReportFolder } from "./runners/report-folder.ts";
import type { Worktree } from "./worktree.ts";

const SHOWN_CHARACTERS = 6000;
const LARGEST_REPORT = 50_000_000;
const SECRET =
  /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|^(?:OPENAI|ANTHROPIC|CLAUDE|CODEX|GEMINI|GOOGLE|AZURE|AWS|OLLAMA|LANGSMITH|LANGCHAIN|TAVILY|COPYDESK)_/i;

/** By the ending of a file in the report folder. */
const READERS: Record<string, (text: string) => TestCase[]> = {
  ".vitest": casesOfVitest,
  ".jest": casesOfJest,
  ".tap": casesOfTap,
  ".xml": casesOfJunit,
};

export interface TestRun {
  exitCode: number | null;
  timedOut: boolean;
  /** Empty if the command gave no result for each test. */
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
    CI: "1",
    NO_COLOR: "1",
    PYTHONDONTWRITEBYTECODE: "1",
    npm_config_update_notifier: "false",
    PATH: paths(bins, env.PATH),
    // An editable install points at the user's checkout, and would hide the change.
    ...(isPython && { PYTHONPATH: paths([join(cwd, "src"), cwd], env.PYTHONPATH) }),
  };
}

async function textOf(file: string): Promise<string> {
  const found = await lstat(file).catch(() => undefined);
  return found?.isFile() && found.size < LARGEST_REPORT ? readFile(file, "utf8") : "";
}

/** The texts of the files that the command wrote. A committed report is no evidence. */
async function written({ path }: Worktree, pattern: RegExp): Promise<string[]> {
  const files = await gitList(path, "ls-files", "-z", "--others", "--modified").catch(() => []);
  const texts: string[] = [];
  for (const file of files) if (pattern.test(file)) texts.push(await textOf(join(path, file)));
  return texts;
}

/** The results that the runners were asked for, and any more that the command gave by itself. */
async function casesOf(worktree: Worktree, reports: ReportFolder, stdout: string): Promise<TestCase[]> {
  const asked: TestCase[][] = [];
  for (const file of await reports.files()) asked.push(READERS[extname(file)]?.(await textOf(file)) ?? []);
  const fromFiles = (await written(worktree, /\.xml$/)).flatMap(casesOfJunit);
  const [given = []] = [fromFiles, casesOfTap(stdout), casesOfJunit(stdout)].filter((found) => found.length > 0);
  return withOtherCases(asked.flat(), given);
}

export function runTests(
  worktree: Worktree,
  command: string,
  seconds: number,
  signal: AbortSignal | undefined,
): Promise<TestRun> {
  return withReportFolder(worktree, environmentIn(worktree), async (reports) => {
    const options = { cwd: worktree.cwd, env: reports.env, milliseconds: 1000 * seconds, signal };
    const { exitCode, timedOut, stdout, stderr } = await runProcess(["/bin/sh", "-c", command], options);
    // Runners name files by their real path.
    const real = await realpath(worktree.path).catch(() => worktree.path);
    const relative = (text: string): string => text.replaceAll(`${real}/`, "").replaceAll(`${worktree.path}/`, "");
    const lines = [stdout, stderr].filter(Boolean).join("\n").split("\n");
    const text = printable(relative(lines.filter((line) => !line.includes(`/${basename(reports.path)}/`)).join("\n")));
    // In a long log, the first failure says more than the start does.
    const failure = text.length > SHOWN_CHARACTERS ? text.search(/^\s*(?:not ok|FAIL|=+ (?:FAILURES|ERRORS))/m) : 0;
    return {
      exitCode,
      timedOut,
      cases: (await casesOf(worktree, reports, stdout)).map((each) => ({ ...each, name: relative(each.name) })),
      coverage: coverageOfLcov((await written(worktree, /lcov\.info$|\.lcov$/)).join("\n")),
      output: clipped(text.slice(Math.max(failure, 0)), SHOWN_CHARACTERS),
    };
  });
}

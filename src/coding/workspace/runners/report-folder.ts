import { existsSync, readFileSync, renameSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Worktree } from "../worktree.ts";

/** The user's Node can't load TypeScript, so it gets the built file even where Copydesk runs from its sources. */
const PRELOAD = fileURLToPath(
  new URL(
    import.meta.url.endsWith(".ts") ? "../../../../dist/src/coding/workspace/runners/preload.cjs" : "preload.cjs",
    import.meta.url,
  ),
);

/**
 * Stands first on PATH as `node`, for a script that sets NODE_OPTIONS and so drops the preload. It takes itself off PATH
 * to find the real one, which may be a version manager that searches PATH again.
 */
const NODE = `#!/bin/sh
rest=":$PATH:" own=":\${0%/*}:"
while :; do case $rest in *"$own"*) rest="\${rest%%"$own"*}:\${rest#*"$own"}" ;; *) break ;; esac; done
rest=\${rest#:}
PATH=\${rest%:}
case $NODE_OPTIONS in *"$COPYDESK_PRELOAD"*) ;; *) export NODE_OPTIONS="$COPYDESK_PRELOAD $NODE_OPTIONS" ;; esac
exec node "$@"
`;

const PYTEST_SETTINGS = ["pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
/** pytest expands the variable, which is set only inside a test. So a pytest that a test starts writes elsewhere. */
const PYTEST_REPORT = "pytest/$PYTEST_CURRENT_TEST.xml";
/** Less than pytest needs to start. */
const PYTEST_POLL_MS = 20;

/** pytest writes one XML report, and PYTEST_ADDOPTS would overrule the one that the project's `addopts` asks for. */
const setsPytestReport = (cwd: string): boolean =>
  PYTEST_SETTINGS.map((name) => join(cwd, name))
    .filter(existsSync)
    .some((file) =>
      /^addopts\s*=(?:[^#\n]*(?:#.*)?\n(?=[ \t]))*[^#\n]*(?:--junit-?xml|no:junitxml)/m.test(
        readFileSync(file, "utf8"),
      ),
    );

function askingForReports(env: NodeJS.ProcessEnv, folder: string, cwd: string): NodeJS.ProcessEnv {
  const preload = existsSync(PRELOAD) && `--require=${JSON.stringify(PRELOAD)}`;
  return {
    ...env,
    PYTEST_CURRENT_TEST: undefined,
    ...(preload && {
      COPYDESK_REPORTS: folder,
      COPYDESK_PRELOAD: preload,
      NODE_OPTIONS: `${preload} ${env.NODE_OPTIONS ?? ""}`,
      PATH: [join(folder, "bin"), env.PATH].join(delimiter),
    }),
    ...(!setsPytestReport(cwd) && {
      PYTEST_ADDOPTS: `--junitxml=${JSON.stringify(join(folder, PYTEST_REPORT))} ${env.PYTEST_ADDOPTS ?? ""}`,
    }),
  };
}

export interface ReportFolder {
  path: string;
  /** Under this environment, each run of vitest, jest, pytest or `node --test` leaves a report in the folder. */
  env: NodeJS.ProcessEnv;
  files(): Promise<string[]>;
}

/** The folder lies beside the worktree, where no test and no patch meets it, and is removed after. */
export async function withReportFolder<T>(
  worktree: Worktree,
  env: NodeJS.ProcessEnv,
  use: (folder: ReportFolder) => Promise<T>,
): Promise<T> {
  const path = `${worktree.path}-reports`;
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove();
  await mkdir(join(path, "bin"), { recursive: true });
  const hasNode = env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, "node")));
  if (hasNode) await writeFile(join(path, "bin/node"), NODE, { mode: 0o755 });
  // Every pytest of a chained command is given the same name, so each report is moved out of the next one's way.
  function keepPytestReport(): void {
    try {
      renameSync(join(path, PYTEST_REPORT), join(path, `${Date.now()}-${process.hrtime.bigint()}.xml`));
    } catch {
      // There is no new one.
    }
  }
  async function files(): Promise<string[]> {
    keepPytestReport();
    return (await readdir(path).catch(() => [])).sort().map((name) => join(path, name));
  }
  const timer = setInterval(keepPytestReport, PYTEST_POLL_MS);
  try {
    return await use({ path, env: askingForReports(env, path, worktree.cwd), files });
  } finally {
    clearInterval(timer);
    await remove();
  }
}

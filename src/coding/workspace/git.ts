import { execFile } from "node:child_process";

const MOST_BYTES = 256_000_000;
/** The repository's hooks and monitors are programs, and no commit here is the user's. */
const QUIET = [
  "-c",
  "core.hooksPath=/dev/null",
  "-c",
  "core.fsmonitor=false",
  "-c",
  "core.quotePath=false",
  "-c",
  "gc.auto=0",
];
const AUTHOR = {
  GIT_AUTHOR_NAME: "Copydesk",
  GIT_AUTHOR_EMAIL: "copydesk@localhost",
  GIT_COMMITTER_NAME: "Copydesk",
  GIT_COMMITTER_EMAIL: "copydesk@localhost",
};

/** Inside a hook, these would point any git that we start at the user's own index. */
export const withoutGitPlace = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/.test(name)),
  );

export function gitBytes(cwd: string, args: readonly string[], stdin = ""): Promise<Buffer> {
  // Without optional locks, not even `status` refreshes the user's index.
  const env = { ...withoutGitPlace(process.env), ...AUTHOR, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      [...QUIET, ...args],
      { cwd, env, encoding: "buffer", maxBuffer: MOST_BYTES },
      (error, stdout, stderr) =>
        error
          ? reject(new Error(`git ${args[0]} failed: ${stderr.toString().trim() || error.message}`))
          : resolve(stdout),
    );
    child.stdin?.on("error", () => {}).end(stdin);
  });
}

export const git = async (cwd: string, ...args: string[]): Promise<string> =>
  (await gitBytes(cwd, args)).toString().replace(/\n$/, "");

/** For output with -z. */
export const gitList = async (cwd: string, ...args: string[]): Promise<string[]> =>
  (await git(cwd, ...args)).split("\0").filter(Boolean);

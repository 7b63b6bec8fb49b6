import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** Of each stream, this much of its start and this much of its end are kept. */
const KEPT_CHARACTERS = 2_000_000;
/** A process that left the group may hold the pipes open. */
const DRAIN_MS = 500;

/** Descriptor 3 closes if Copydesk dies, even by SIGKILL, and the watcher then kills the whole group. */
const WATCHED = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  milliseconds: number;
  stdin?: string;
  signal: AbortSignal | undefined;
}

export interface Finished {
  /** Null if it was killed. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

/** The start and the end of a text, in about `most` characters. */
export const clipped = (text: string, most: number): string =>
  text.length <= most ? text : `${text.slice(0, most / 2)}\n[...]\n${text.slice(-most / 2)}`;

/** Runs a program in a process group of its own, and kills all of that group however it ends. */
export async function runProcess(
  argv: readonly string[],
  { cwd, env, milliseconds, stdin = "", signal }: ProcessOptions,
): Promise<Finished> {
  signal?.throwIfAborted();
  const child = spawn("/bin/sh", ["-c", WATCHED, "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
      if (output[name].length > 4 * KEPT_CHARACTERS) output[name] = clipped(output[name], 2 * KEPT_CHARACTERS);
    });
  }
  child.stdin.on("error", () => {}).end(stdin);
  function kill(): void {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is empty already.
    }
  }
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    kill();
  }, milliseconds);
  signal?.addEventListener("abort", kill);
  const closed = new Promise((done) => child.once("close", done));
  try {
    const [exitCode] = await once(child, "exit");
    kill();
    await Promise.race([closed, sleep(DRAIN_MS)]);
    signal?.throwIfAborted();
    return { exitCode, timedOut, ...output };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", kill);
    for (const stream of child.stdio) stream?.destroy();
  }
}

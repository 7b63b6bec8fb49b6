import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROUNDS = 30;
const TARGET = 3;
const CLI = fileURLToPath(new URL("../dist/app/cli/main.js", import.meta.url));

function milliseconds(args: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, args, { stdio: "ignore" });
  return performance.now() - start;
}

/** Compares the built `copydesk --help` with an empty script. Turns and minima keep other work out of the figures. */
export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "copydesk-startup-"));
  const script = join(folder, "empty.js");
  writeFileSync(script, "");
  let empty = Infinity;
  let help = Infinity;
  try {
    for (let round = 0; round < ROUNDS; round++) {
      empty = Math.min(empty, milliseconds([script]));
      help = Math.min(help, milliseconds([CLI, "--help"]));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const ratio = help / empty;
  console.log(`empty script ${empty.toFixed(0)} ms, copydesk --help ${help.toFixed(0)} ms: ${ratio.toFixed(2)} times`);
  if (ratio > TARGET) throw new Error(`That is over the target of ${TARGET} times.`);
}

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { sum } from "./parts.ts";
import type { StandIn } from "./stand-in.ts";

const REPORTS_USAGE = `data:text/javascript,process.on("exit", () => console.error("\\nusage " + JSON.stringify(process.resourceUsage())))`;

export interface Timed {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
  stdout: string;
}

/** Starts the built command against a stand-in. */
export function startCommand(args: readonly string[], home: string, { url }: StandIn): ChildProcess {
  const env = { ...process.env, COPYDESK_HOME: home, COPYDESK_COMPATIBLE_URL: url, COPYDESK_WINDOW: "200000" };
  return spawn(process.execPath, ["--import", REPORTS_USAGE, resolve("dist/app/cli/main.js"), ...args], {
    env: { ...env, COPYDESK_MODEL: "compatible:stand-in" },
  });
}

/** Runs the built command to its end. Throws unless it delivers. */
export async function timeCommand(args: readonly string[], home: string, model: StandIn): Promise<Timed> {
  const started = performance.now();
  const child = startCommand(args, home, model);
  const [stdout = "", stderr = ""] = await Promise.all(
    [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : "")),
  );
  if (child.exitCode === null) await once(child, "exit");
  if (child.exitCode !== 0 && child.exitCode !== 3) throw new Error(`${args[0]} failed: ${stderr.slice(-1000)}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.split("\nusage ").at(-1) ?? "");
  return {
    seconds: (performance.now() - started) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: Math.round((usage.maxRSS * 1024) / 1e6),
    stdout,
  };
}

export const megabytesIn = (folder: string): number =>
  sum(readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => statSync(join(folder, name)).size)) /
  1e6;

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { sum } from "./parts.ts";
import type { StandIn } from "./stand-in.ts";

const REPORTS_USAGE = `data:text/javascript,process.on("exit", () => console.error("\\nusage " + JSON.stringify(process.resourceUsage())))`;

interface ProcessUsage {
  cpuSeconds: number;
  megabytes: number;
}

export interface Timed extends ProcessUsage {
  seconds: number;
  stdout: string;
}

/** Starts Node against a stand-in. */
export function startNode(args: readonly string[], home: string, { url }: StandIn): ChildProcessWithoutNullStreams {
  const env = {
    ...process.env,
    COPYDESK_HOME: home,
    COPYDESK_ROOTS: dirname(home),
    COPYDESK_MODEL: "compatible:stand-in",
    COPYDESK_COMPATIBLE_URL: url,
    COPYDESK_WINDOW: "200000",
  };
  return spawn(process.execPath, ["--import", REPORTS_USAGE, ...args], { env });
}

/** Starts the built command against a stand-in. */
export const startCommand = (args: readonly string[], home: string, model: StandIn): ChildProcessWithoutNullStreams =>
  startNode([resolve("dist/app/cli/main.js"), ...args], home, model);

/** Waits for the end of a process that `startNode` began. Throws unless it delivers. */
export async function usageAtExit(child: ChildProcessWithoutNullStreams): Promise<ProcessUsage> {
  const stderr = await text(child.stderr);
  if (child.exitCode === null && child.signalCode === null) await once(child, "exit");
  if (child.exitCode !== 0 && child.exitCode !== 3) throw new Error(`The process failed: ${stderr.slice(-1500)}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.split("\nusage ").at(-1) ?? "");
  return {
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: Math.round((usage.maxRSS * 1024) / 1e6),
  };
}

/** Times a process that has just been started, to its end. */
export async function timeProcess(child: ChildProcessWithoutNullStreams): Promise<Timed> {
  const started = performance.now();
  const [stdout, usage] = await Promise.all([text(child.stdout), usageAtExit(child)]);
  return { ...usage, seconds: (performance.now() - started) / 1000, stdout };
}

export const timeCommand = (args: readonly string[], home: string, model: StandIn): Promise<Timed> =>
  timeProcess(startCommand(args, home, model));

export const megabytesIn = (folder: string): number =>
  sum(readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => statSync(join(folder, name)).size)) /
  1e6;

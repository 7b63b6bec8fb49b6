import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { InputError, messageOf } from "../../../src/errors.ts";
import * as copydesk from "../../index.ts";
import { JSON_RESULT, number, repeated } from "../options.ts";
import { painter } from "../print.ts";
import { patience, print, stop } from "../terminal.ts";

async function registerAgentsOf(file: string): Promise<void> {
  const module: { default?: Record<string, copydesk.Agent> } = await import(pathToFileURL(resolve(file)).href).catch(
    (error: unknown) => {
      throw new InputError(`Can't load ${file}: ${messageOf(error)}`);
    },
  );
  const agents = Object.entries(module.default ?? {});
  if (agents.length === 0 || typeof module.default?.handler === "function")
    throw new InputError(`${file} must name its agents, as in: export default { counter: { input, handler } }`);
  for (const [name, agent] of agents) copydesk.registerAgent(name, agent);
}

/** A worker's log is read later, so each line is whole and has its time. */
function log(event: copydesk.RunEvent): void {
  const text = event.type === "working" ? event.on : event.type === "warning" ? `warning: ${event.message}` : "";
  if (text) process.stderr.write(`${new Date().toISOString()} ${painter(process.stderr)("none", text)}\n`);
}

/** The commands that run until they are stopped, and the look into their queue. */
export function addServerCommands(program: Command): void {
  program
    .command("worker")
    .description("answer the queue at COPYDESK_DATABASE_URL")
    .option("--concurrency <n>", "how many requests this worker takes at once (default: 4)", number)
    .option("--global-concurrency <n>", "cap the requests of all workers together; 0 lifts the cap", number)
    .option("--grace <seconds>", "on SIGTERM, how long work may finish before it is handed back (default: 20)", number)
    .option("--agents <file>", "a module whose default export maps names to your own agents (repeatable)", repeated)
    .action(async ({ agents = [], ...flags }: Omit<copydesk.WorkerOptions, "signal"> & { agents?: string[] }) => {
      for (const file of agents) await registerAgentsOf(file);
      patience.milliseconds += 1000 * (flags.grace ?? 20);
      await copydesk.worker({ ...flags, signal: stop.signal, onEvent: log });
    });

  program
    .command("set-aside")
    .description("list the queue's messages that were not acted on, with their reasons")
    .addOption(JSON_RESULT)
    .action(async ({ json }: { json?: boolean }) => {
      const queue = await copydesk.openQueue();
      const messages = await queue.setAside().finally(queue.close);
      const paint = painter(process.stdout);
      const lines = messages.map(
        ({ at, reason, detail, message }) =>
          `${at} ${paint("yellow", reason)}: ${paint("none", detail)}\n  ${paint("dim", JSON.stringify(message).slice(0, 300))}\n`,
      );
      print({ messages }, json, lines.join("") || "No message was set aside.\n");
    });

  program
    .command("mcp")
    .description("serve write, check and search to an MCP client, over stdio")
    .action(async () => (await import("../../mcp.ts")).serveMcp(stop.signal));
}

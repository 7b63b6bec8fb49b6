import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { InputError, messageOf } from "../../../src/errors.ts";
import type { ServeOptions } from "../../desk/server.ts";
import * as copydesk from "../../index.ts";
import { withServices } from "../../services.ts";
import { EFFORT, JSON_RESULT, MODEL, number, OFFLINE, repeated } from "../options.ts";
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
    .command("serve")
    .description("open the desk: write, inspect and edit a checked text in your browser")
    .option("--port <n>", "the port, on this machine alone; 0 picks a free one (default: 7433)", number)
    .addOption(MODEL)
    .addOption(EFFORT)
    .addOption(OFFLINE)
    .action((options: ServeOptions) =>
      withServices(async (services) => {
        const { address, close } = await (await import("../../desk/server.ts")).serveDesk(services, options);
        process.stdout.write(`${address}\n`);
        process.stderr.write("The desk is open at that address, which holds its token. Ctrl+C closes it.\n");
        if (!stop.signal.aborted) await once(stop.signal, "abort");
        await close();
      }),
    );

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
    .description("serve write, revise, check and search to an MCP client, over stdio")
    .action(async () => (await import("../../mcp.ts")).serveMcp(stop.signal));
}

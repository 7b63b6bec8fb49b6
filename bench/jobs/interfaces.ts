// One job through each interface, in a process of its own. A server is timed from the request to its answer.
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { startCommand, startNode, type Timed, timeCommand, timeProcess, usageAtExit } from "../command.ts";
import type { StandIn } from "../stand-in.ts";

/** A library function's name and options. MCP's tools take the same. */
export type Job =
  | { name: "write"; options: { task: string; words: number; sources: [string] } }
  | { name: "write"; options: { task: string; after: string } }
  | { name: "refresh"; options: { run: string } }
  | { name: "check"; options: { files: [string]; sources: [string] } }
  | { name: "table"; options: { columns: string; sources: [string]; tokenBudget: number } }
  | { name: "fill"; options: { form: string; sources: [string]; tokenBudget: number } };

/** `stdout` is JSON, with the run's `run_id` and `status`. */
export type Interface = (job: Job, home: string, model: StandIn) => Promise<Timed>;

const LONGEST_CALL_MS = 600_000;
const ARGUMENTS = ["task", "run", "files", "form"];
const FLAGS: Record<string, string> = { sources: "source", tokenBudget: "token-budget" };

export const throughCommand: Interface = ({ name, options }, home, model) => {
  const args = Object.entries(options).map(([key, value]) =>
    ARGUMENTS.includes(key) ? `${value}` : `--${FLAGS[key] ?? key}=${value}`,
  );
  return timeCommand([name, ...args, "--json"], home, model);
};

export const throughLibrary: Interface = ({ name, options }, home, model) => {
  const program = `import { ${name} } from "copydesk"; console.log(JSON.stringify(await ${name}(${JSON.stringify(options)})));`;
  return timeProcess(startNode(["--input-type=module", "--eval", program], home, model));
};

export const throughMcp: Interface = async ({ name, options }, home, model) => {
  const server = startCommand(["mcp"], home, model);
  const usage = usageAtExit(server);
  const client = new Client({ name: "bench", version: "1" });
  try {
    // Unlike the client's own transport, this one takes the streams of a process that is running.
    await client.connect(new StdioServerTransport(server.stdout, server.stdin));
    const started = performance.now();
    const reply = await client.callTool({ name, arguments: options }, { timeout: LONGEST_CALL_MS });
    const seconds = (performance.now() - started) / 1000;
    if (reply.isError) throw new Error(JSON.stringify(reply.content));
    server.stdin.end();
    return { ...(await usage), seconds, stdout: JSON.stringify(reply.structuredContent) };
  } finally {
    server.kill();
  }
};

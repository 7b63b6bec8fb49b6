import type { Command } from "commander";
import { stop } from "../terminal.ts";

/** The commands that run until they are stopped. */
export function addServerCommands(program: Command): void {
  program
    .command("mcp")
    .description("serve write, check and search to an MCP client, over stdio")
    .action(async () => (await import("../../mcp.ts")).serveMcp(stop.signal));
}

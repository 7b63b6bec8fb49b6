import type { Command } from "commander";
import * as copydesk from "../../index.ts";
import { type Flags, JSON_RESULT, number, OFFLINE, SOURCE } from "../options.ts";
import { passageLines } from "../print.ts";
import { observers, print } from "../terminal.ts";

/** The commands that show sources as the researcher sees them. */
export function addSourceCommands(program: Command): void {
  program
    .command("search")
    .description("find the passages that best answer a query")
    .argument("<query>", "a question or some words, in quotes")
    .addOption(SOURCE)
    .option("--limit <n>", "how many passages (default: 5)", number)
    .option("-m, --model <none>", "none searches by keyword alone, without the reranker")
    .addOption(OFFLINE)
    .addOption(JSON_RESULT)
    .action(async (query: string, { source = [], json, ...flags }: Flags<copydesk.SearchOptions>) => {
      const result = await copydesk.search({ query, sources: source, ...flags, ...observers });
      print(result, json, passageLines(result, process.stdout));
      if (!result.covered) process.stderr.write("No passage was found that seems to answer this.\n");
    });

  program
    .command("read")
    .description("print the plain text that the researcher sees in a file")
    .argument("<file>", "a file or a URL")
    .addOption(JSON_RESULT)
    .action(async (source: string, { json }: Flags<object>) => {
      const result = await copydesk.read({ source, ...observers });
      print(result, json, `${result.text}\n`);
    });
}

#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError, Option } from "commander";
import { InputError, messageOf } from "../../src/errors.ts";
import * as copydesk from "../index.ts";
import { closingLines, findingLines, passageLines } from "./print.ts";
import { showProgress } from "./progress.ts";

const EXIT = { delivered: 0, fault: 1, usage: 2, no: 3, interrupted: 130 };

type Flags<Options> = Omit<Options, "task" | "query" | "sources" | "source"> & { source?: string[]; json?: boolean };

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const number = (value: string): number => Number(value.replace(/[,_](?=\d{3}\b)/g, ""));
const lowerCase = (value: string): string => value.toLowerCase();

const SOURCE = new Option("-s, --source <path>", "a file, folder, glob or URL (repeatable)").argParser(repeated);
const OFFLINE = new Option("--offline", "download no model");
const JSON_RESULT = new Option("--json", "print the whole result as JSON");

const progress = showProgress(process.stderr);
const observers = { onEvent: progress.show };

function print(result: object, json: boolean | undefined, text: string): void {
  progress.clear();
  process.stdout.write(json ? `${JSON.stringify(result, null, 2)}\n` : text);
}

const program = new Command("copydesk")
  .description("Writes a cited text from your sources, and checks every sentence against them.")
  .version(createRequire(import.meta.url)("copydesk/package.json").version)
  .configureOutput({
    outputError: (line, write) =>
      write(
        `${line
          .trim()
          .replace(/^error/, "copydesk")
          .replaceAll("\n", " ")}\n`,
      ),
  })
  .exitOverride();

program
  .command("write")
  .description("write a text; with sources, a checked and cited one")
  .argument("<task>", "a question, a topic or an instruction, in quotes")
  .addOption(SOURCE)
  .option(
    "-m, --model <provider:name>",
    "openai:, compatible:NAME, local: or none (default: OpenAI if its key is set, else local:)",
  )
  .option("--judge <judge>", "who checks sentences: model, local or rules", lowerCase)
  .option("--web", "also search the web: Wikipedia, or Tavily or SearXNG where configured")
  .option("--steps <size>", "small (one note a call; the default for local:) or large", lowerCase)
  .option("--route <route>", "direct, planned, reviewed or researched", lowerCase)
  .option("--words <n>", "the length to aim for (default: what the task says, or 400)", number)
  .option("--audience <text>", "who will read it")
  .option("--style <text>", "tone and form, in your own words")
  .option("--max-revisions <n>", "how often a draft may go back to the writer (default: 2)", number)
  .option("--token-budget <n>", "the most tokens that the run may spend", number)
  .option("--max-parallel-calls <n>", "the most model calls at once (default: 12)", number)
  .option("--run <id>", "a name for the run")
  .option("-o, --out <file>", "also save the result as .md or .json (repeatable)", repeated)
  .addOption(OFFLINE)
  .addOption(JSON_RESULT)
  .action(async (task: string, { source, json, ...flags }: Flags<copydesk.WriteOptions>) => {
    const result = await copydesk.write({ task, sources: source, ...flags, ...observers });
    print(result, json, result.final_output);
    process.stderr.write(closingLines(result, process.stderr));
    if (!result.final_output) process.exitCode = EXIT.no;
  });

program
  .command("check")
  .description("check each sentence of a text against the sources")
  .argument("<file...>", "Markdown, text, DOCX or PDF")
  .addOption(SOURCE)
  .option("--fail-on <verdict>", "unsupported (the default) or contradicted", lowerCase)
  .option("--strict", "use the embedded judge's threshold for Copydesk's own drafts")
  .option("--fix", "rewrite what the sources contradict, and print a diff")
  .option("-o, --out <file>", "save the fixed text, or as .json the result (repeatable)", repeated)
  .option("-m, --model <provider:name>", "a chat model to judge and fix (default: OpenAI if its key is set)")
  .option("--judge <judge>", "model, local or rules (default: model if there is one, else local)", lowerCase)
  .option("--token-budget <n>", "the most tokens that the run may spend", number)
  .option("--max-parallel-calls <n>", "the most model calls at once (default: 12)", number)
  .option("--run <id>", "a name for the run")
  .addOption(OFFLINE)
  .addOption(JSON_RESULT)
  .action(async (files: string[], { source = [], json, ...flags }: Flags<copydesk.CheckOptions>) => {
    const result = await copydesk.check({ files, sources: source, ...flags, onEvent: progress.count });
    print(result, json, findingLines(result, process.stdout));
    process.stderr.write(closingLines(result, process.stderr));
    const unsaved = result.fixes.length > 0 && ![flags.out ?? []].flat().some((file) => !/\.json$/i.test(file));
    if (unsaved) process.stderr.write("No file was changed. To save the fixes, name a file with --out.\n");
    // The file on disk still has the sentences that the sources contradict.
    if (result.status !== "approved" || unsaved) process.exitCode = EXIT.no;
  });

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
    if (!result.covered) process.stderr.write("The sources don't seem to answer this.\n");
  });

program
  .command("read")
  .description("print the plain text that the researcher sees in a file")
  .argument("<file>")
  .addOption(JSON_RESULT)
  .action(async (source: string, { json }: Flags<object>) => {
    const result = await copydesk.read({ source, ...observers });
    print(result, json, `${result.text}\n`);
  });

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());
process.once("SIGINT", () => {
  progress.clear();
  process.exit(EXIT.interrupted);
});

try {
  await program.parseAsync();
} catch (error) {
  progress.clear();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.delivered : EXIT.usage;
  } else {
    process.stderr.write(`copydesk: ${messageOf(error).replace(/\p{Cc}+/gu, " ")}\n`);
    process.exitCode = error instanceof InputError ? EXIT.usage : EXIT.fault;
  }
}
// Output is flushed first. Retries of a trace upload, or calls that a failure left behind, must not hold the process.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));

#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { InputError, messageOf } from "../../src/errors.ts";
import * as copydesk from "../index.ts";
import { historyLines, runLines } from "./history.ts";
import { askPerson, pauseLines } from "./pause.ts";
import { closingLines, findingLines, passageLines } from "./print.ts";
import { showProgress } from "./progress.ts";

const EXIT = { delivered: 0, fault: 1, usage: 2, no: 3, interrupted: 130 };

type Flags<Options> = Omit<Options, "task" | "query" | "sources" | "source"> & { source?: string[]; json?: boolean };

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const number = (value: string): number => Number(value.replace(/[,_](?=\d{3}\b)/g, ""));
const lowerCase = (value: string): string => value.toLowerCase();
function roleAndModel(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, role, model] = /^(\w+)=(.+)$/.exec(value) ?? [];
  if (!role || !model) throw new InvalidArgumentError("Write it as role=provider:name.");
  return { ...earlier, [role.toLowerCase()]: model };
}

const SOURCE = new Option("-s, --source <path>", "a file, folder, glob or URL (repeatable)").argParser(repeated);
const OUT = new Option("-o, --out <file>", "also save the result as .md or .json (repeatable)").argParser(repeated);
const OFFLINE = new Option("--offline", "download no model");
const JSON_RESULT = new Option("--json", "print the whole result as JSON");

const withRunOptions = (command: Command): Command =>
  command
    .option("--token-budget <n>", "the most tokens that the run may spend", number)
    .option("--time-limit <seconds>", "how long the run may work, once its models are loaded", number)
    .option("--max-parallel-calls <n>", "the most model calls at once (default: 12)", number)
    .option("--run <id>", "a name for the run")
    .addOption(OFFLINE)
    .addOption(JSON_RESULT);

const progress = showProgress(process.stderr);
const stop = new AbortController();
const observers = { onEvent: progress.show, signal: stop.signal };

function print(result: object, json: boolean | undefined, text: string): void {
  progress.clear();
  process.stdout.write(json ? `${JSON.stringify(result, null, 2)}\n` : text);
}

/** Prints what a run gave. If it has paused and a person is at the terminal, asks them and goes on. */
async function conclude(
  result: copydesk.WriteResult | copydesk.CheckResult,
  json: boolean | undefined,
  out?: string | string[],
): Promise<void> {
  progress.clear();
  if (!("diff" in result) && result.status === "paused") {
    process.stderr.write(pauseLines(result, process.stderr));
    const decision = process.stdin.isTTY && process.stderr.isTTY ? await askPerson() : undefined;
    if (decision)
      return conclude(await copydesk.resume({ run: result.run_id, out, ...decision, ...observers }), json, out);
  }
  print(result, json, "diff" in result ? findingLines(result, process.stdout) : result.final_output);
  process.stderr.write(closingLines(result, process.stderr));
  if ("diff" in result ? result.status !== "approved" : !result.final_output && result.status !== "paused")
    process.exitCode = EXIT.no;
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

withRunOptions(
  program
    .command("write")
    .description("write a text; with sources, a checked and cited one")
    .argument("<task>", "a question, a topic or an instruction, in quotes")
    .addOption(SOURCE)
    .option("--web", "also search the web: Wikipedia, or Tavily or SearXNG where configured")
    .option(
      "-m, --model <provider:name>",
      "openai:, anthropic:, ollama:, compatible:NAME, local: or none (default: by your keys, else local:)",
    )
    .option("--models <role=model>", "a model for one role, as in researcher=openai:NAME (repeatable)", roleAndModel)
    .option("--judge <judge>", "who checks sentences: model, local or rules", lowerCase)
    .option("--steps <size>", "small (one note a call; the default for local:) or large", lowerCase)
    .option("--route <route>", "direct, planned, reviewed or researched", lowerCase)
    .option("--words <n>", "the length to aim for (default: what the task says, or 400)", number)
    .option("--audience <text>", "who will read it")
    .option("--style <text>", "tone and form, in your own words")
    .option("--max-revisions <n>", "how often a draft may go back to the writer (default: 2)", number)
    .option("--pause", "wait for your decision after the plan, and before publishing")
    .addOption(OUT),
).action(async (task: string, { source, json, ...flags }: Flags<copydesk.WriteOptions>) => {
  await conclude(await copydesk.write({ task, sources: source, ...flags, ...observers }), json);
});

withRunOptions(
  program
    .command("check")
    .description("check each sentence of a text against the sources")
    .argument("<file...>", "Markdown, text, DOCX or PDF")
    .addOption(SOURCE)
    .option("--fail-on <verdict>", "unsupported (the default) or contradicted", lowerCase)
    .option("--strict", "use the embedded judge's stricter threshold")
    .option("--fix", "rewrite what the sources contradict, and print a diff")
    .option("-o, --out <file>", "save the fixed text, or as .json the result (repeatable)", repeated)
    .option("-m, --model <provider:name>", "a chat model to judge and fix (default: by your keys)")
    .option("--judge <judge>", "model, local or rules (default: model if there is one, else local)", lowerCase),
).action(async (files: string[], { source = [], json, ...flags }: Flags<copydesk.CheckOptions>) => {
  const result = await copydesk.check({ files, sources: source, ...flags, ...observers, onEvent: progress.count });
  await conclude(result, json);
  if (result.fixes.length > 0 && [flags.out ?? []].flat().every((file) => /\.json$/i.test(file))) {
    process.stderr.write("No file was changed. To save the fixes, name a file with --out.\n");
    // The file on disk still has the sentences that the sources contradict.
    process.exitCode = EXIT.no;
  }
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
  .argument("<file>", "a file or a URL")
  .addOption(JSON_RESULT)
  .action(async (source: string, { json }: Flags<object>) => {
    const result = await copydesk.read({ source, ...observers });
    print(result, json, `${result.text}\n`);
  });

program
  .command("resume")
  .description("go on with a run that stopped or paused")
  .argument("<run>")
  .option("--approve", "accept the plan or the draft")
  .option("--reject", "end the run with no text")
  .option("--feedback <text>", "say what to change")
  .addOption(OUT)
  .addOption(JSON_RESULT)
  .action(async (run: string, { json, ...flags }: Flags<Omit<copydesk.ResumeOptions, "run">>) => {
    await conclude(await copydesk.resume({ run, ...flags, ...observers }), json, flags.out);
  });

program
  .command("runs")
  .description("list runs, or show one run's history")
  .argument("[run]")
  .option("--calls", "add every prompt, raw reply and parsed decision")
  .option("--delete", "delete the run")
  .option("--limit <n>", "how many runs to list (default: 50)", number)
  .addOption(JSON_RESULT)
  .action(async (run: string | undefined, { json, ...flags }: Flags<copydesk.RunsOptions>) => {
    if (run === undefined) {
      const list = await copydesk.runs({ ...flags, run });
      return print(list, json, runLines(list.runs, process.stdout));
    }
    const history = await copydesk.runs({ ...flags, run });
    print(history, json, flags.delete ? `Deleted ${run}.\n` : historyLines(history, process.stdout));
  });

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());
for (const signal of ["SIGINT", "SIGTERM"]) {
  // Not `once`: a library's exit hook ends the process if it finds no other listener.
  process.on(signal, () => {
    // A second signal ends it at once, and so does work that can't be stopped.
    if (stop.signal.aborted) process.exit(EXIT.interrupted);
    stop.abort();
    setTimeout(() => process.exit(EXIT.interrupted), 3000).unref();
  });
}

try {
  await program.parseAsync();
} catch (error) {
  progress.clear();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.delivered : EXIT.usage;
  } else {
    process.stderr.write(`copydesk: ${messageOf(error).replace(/\p{Cc}+/gu, " ")}\n`);
    process.exitCode = stop.signal.aborted ? EXIT.interrupted : error instanceof InputError ? EXIT.usage : EXIT.fault;
  }
}
// Output is flushed first. Retries of a trace upload, or calls that a failure left behind, must not hold the process.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));

import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Command } from "commander";
import * as copydesk from "../../index.ts";
import {
  type Flags,
  INSTRUCTIONS,
  lowerCase,
  MODEL,
  MODELS,
  OUT,
  repeated,
  SOURCE,
  withRunOptions,
  withTeamOptions,
} from "../options.ts";
import { conclude, EXIT, observers, progress } from "../terminal.ts";

/** The commands that make or check one text. */
export function addTextCommands(program: Command): void {
  withRunOptions(
    withTeamOptions(program.command("write"))
      .description("write a text; with sources, a checked and cited one")
      .argument("<task>", "a question, a topic or an instruction, in quotes")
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
      .option("-o, --out <file>", "save the fixed text, or as .html or .json the findings (repeatable)", repeated)
      .option("-m, --model <provider:name>", "a chat model to judge and fix (default: by your keys)")
      .option("--judge <judge>", "model, local or rules (default: model if there is one, else local)", lowerCase),
  ).action(async (files: string[], { source = [], json, ...flags }: Flags<copydesk.CheckOptions>) => {
    const result = await copydesk.check({ files, sources: source, ...flags, ...observers, onEvent: progress.count });
    await conclude(result, json);
    if (result.fixes.length > 0 && [flags.out ?? []].flat().every((file) => /\.(?:json|html?)$/i.test(file))) {
      process.stderr.write("No file was changed. To save the fixes, name a file with --out.\n");
      // The file on disk still has the sentences that the sources contradict.
      process.exitCode = EXIT.no;
    }
  });

  withRunOptions(
    program
      .command("translate")
      .description("translate a text, and check each sentence against its original")
      .argument("<original>", "a run, a file, or - for stdin")
      .requiredOption("--language <language>", "the language to translate into, as in de or German")
      .addOption(MODEL)
      .addOption(MODELS)
      .addOption(INSTRUCTIONS)
      .option("--judge <judge>", "model (the default) or rules", lowerCase)
      .option("--steps <size>", "small (one sentence a call; the default for local:) or large", lowerCase)
      .addOption(OUT),
  ).action(async (original: string, { json, ...flags }: Flags<copydesk.TranslateOptions>) => {
    const isFile = existsSync(original) || /[\\/]|\.(?:md|txt|docx|pdf)$/i.test(original);
    const what =
      original === "-" ? { text: await text(process.stdin) } : isFile ? { file: original } : { from: original };
    await conclude(await copydesk.translate({ ...flags, ...what, ...observers }), json);
  });
}

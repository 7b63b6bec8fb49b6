import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { type Command, InvalidArgumentError } from "commander";
import * as copydesk from "../../index.ts";
import { converse, isAttended } from "../conversation.ts";
import {
  CITATIONS,
  type Flags,
  INSTRUCTIONS,
  lowerCase,
  MODEL,
  MODELS,
  number,
  OUT,
  repeated,
  SOURCE,
  TRACK_CHANGES,
  withLimits,
  withRunOptions,
  withTeamOptions,
} from "../options.ts";
import { conclude, EXIT, observers } from "../terminal.ts";

type ReviseFlags = Flags<Omit<copydesk.ReviseOptions, "run">> & { edit?: copydesk.Edit[] };

function edit(given: string, earlier: copydesk.Edit[] = []): copydesk.Edit[] {
  const [, sentence, text = ""] = /^([^=]+)=(.*)$/s.exec(given) ?? [];
  if (!sentence) throw new InvalidArgumentError('Write it as id=text, as in --edit "s4=The depot opens in May."');
  return [...earlier, { sentence: sentence.trim(), text }];
}

/** The commands that make or check one text. */
export function addTextCommands(program: Command): void {
  withRunOptions(
    withTeamOptions(program.command("write"))
      .description("write a text; with sources, a checked and cited one")
      .argument("[task]", "a question, a topic or an instruction, in quotes")
      .option("--after <run>", "follow up on an answer or a table; with no task, go on asking at the terminal")
      .option("--pause", "wait for your decision after the plan, and before publishing")
      .addOption(OUT),
  ).action(async (task: string | undefined, { source, json, ...flags }: Flags<copydesk.WriteOptions>) => {
    async function answer(question: string, after: string | undefined): Promise<string> {
      const result = await copydesk.write({ task: question, sources: source, ...flags, after, ...observers });
      await conclude(result, json);
      return result.run_id;
    }
    if (task === undefined && flags.after && isAttended()) return converse(flags.after, answer);
    const run = await answer(task ?? "", flags.after);
    if (isAttended() && (source || flags.after)) process.stderr.write(`To ask more: copydesk write --after ${run}\n`);
  });

  withLimits(
    program
      .command("refresh")
      .description("make a text, table or form again from today's files, and say what changed")
      .argument("<run>")
      .argument("[instruction]", 'what else moves, as in "for November"')
      .option("-s, --source <path>", "replace the file of that name, or add one (repeatable)", repeated)
      .option("--without <name>", "drop a source (repeatable)", repeated)
      .option("-m, --model <provider:name>", "another model (default: that of the run)")
      .addOption(CITATIONS)
      .option("--pause", "wait for your decision before publishing")
      .option("--name <id>", "a name for the new run")
      .addOption(TRACK_CHANGES)
      .addOption(OUT),
  ).action(
    async (
      run: string,
      instruction: string | undefined,
      { source, json, ...flags }: Flags<Omit<copydesk.RefreshOptions, "run">>,
    ) => {
      await conclude(await copydesk.refresh({ run, instruction, sources: source, ...flags, ...observers }), json);
    },
  );

  withLimits(
    program
      .command("revise")
      .description("make a new run from a finished one, paying only for what changes")
      .argument("<run>")
      .argument("[instruction]", "what to change, in quotes")
      .option(
        "--edit <id=text>",
        "your own words for a sentence, by its id from --json; no words delete it (repeatable)",
        edit,
      )
      .addOption(SOURCE)
      .option("--web", "also search the web")
      .option("-m, --model <provider:name>", "another model (default: that of the run)")
      .addOption(MODELS)
      .option("--judge <judge>", "who checks sentences: model, local or rules", lowerCase)
      .option("--steps <size>", "small or large", lowerCase)
      .addOption(CITATIONS)
      .option("--max-revisions <n>", "how often a draft may go back to the writer (default: 2)", number)
      .option("--pause", "wait for your decision before publishing")
      .option("--name <id>", "a name for the new run")
      .addOption(TRACK_CHANGES)
      .addOption(OUT),
  ).action(async (run: string, instruction: string | undefined, { source, edit, json, ...flags }: ReviseFlags) => {
    await conclude(
      await copydesk.revise({ run, instruction, edits: edit, sources: source, ...flags, ...observers }),
      json,
    );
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
      .option(
        "-o, --out <file>",
        "save the fixed text, your Word file with comments and tracked changes, or a report as .html, .docx, .pdf or .json (repeatable)",
        repeated,
      )
      .option("-m, --model <provider:name>", "a chat model to judge and fix (default: by your keys)")
      .option("--judge <judge>", "model, local or rules (default: model if there is one, else local)", lowerCase),
  ).action(async (files: string[], { source = [], json, ...flags }: Flags<copydesk.CheckOptions>) => {
    const result = await copydesk.check({ files, sources: source, ...flags, ...observers });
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

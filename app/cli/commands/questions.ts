import { extname } from "node:path";
import type { Command } from "commander";
import * as copydesk from "../../index.ts";
import {
  CITATIONS,
  type Flags,
  INSTRUCTIONS,
  MODEL,
  MODELS,
  READ_TOKENS,
  repeated,
  SOURCE,
  withRunOptions,
} from "../options.ts";
import { conclude, observers } from "../terminal.ts";

const withAnswerOptions = (command: Command): Command =>
  withRunOptions(
    command
      .addOption(SOURCE)
      .addOption(CITATIONS)
      .addOption(MODEL)
      .addOption(MODELS)
      .addOption(INSTRUCTIONS)
      .addOption(READ_TOKENS),
  );

/** The commands that answer many questions at once. */
export function addQuestionCommands(program: Command): void {
  withAnswerOptions(
    program
      .command("table")
      .description("make a table with a row for each document, and check every cell")
      .argument("[request]", "what to find out about each document, in quotes")
      .option(
        "--columns <file>",
        "a CSV file or workbook of name, type and question (default: proposed from the request)",
      )
      .option("--pause", "show the columns and a trial on three documents first")
      .option("-o, --out <file>", "save it as .xlsx, .csv, .docx, .pdf, .md, .html or .json (repeatable)", repeated),
  ).action(async (task: string | undefined, { source = [], json, ...flags }: Flags<copydesk.TableOptions>) => {
    await conclude(await copydesk.table({ task, sources: source, ...flags, ...observers }), json);
  });

  withAnswerOptions(
    program
      .command("fill")
      .description("answer a questionnaire from your sources, inside its own file")
      .argument("<form>", "an .xlsx or .docx file, which is not changed")
      .argument("[request]", "anything that the answers should take into account")
      .option("--pause", "show the questions and their answer cells first")
      .option("-o, --out <file>", "save the filled form, or as .html or .json the findings (repeatable)", repeated),
  ).action(
    async (
      form: string,
      task: string | undefined,
      { source = [], json, ...flags }: Flags<Omit<copydesk.FillOptions, "form">>,
    ) => {
      const result = await copydesk.fill({ form, task, sources: source, ...flags, ...observers });
      await conclude(result, json);
      if (!flags.out && result.status !== "paused")
        process.stderr.write(
          `No file was saved. To get the filled form: copydesk runs ${result.run_id} --out filled${extname(form)}\n`,
        );
    },
  );
}

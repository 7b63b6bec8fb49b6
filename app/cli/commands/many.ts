import { join } from "node:path";
import { type Command, Option } from "commander";
import * as copydesk from "../../index.ts";
import { type Flags, number, withLimits, withRunOptions, withTeamOptions } from "../options.ts";
import { closingLines, ideaLines } from "../print.ts";
import { EXIT, observers, print } from "../terminal.ts";

const CONCURRENCY = new Option("--concurrency <n>", "without workers, how many texts at once (default: 4)").argParser(
  number,
);

const formats = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value
    .toLowerCase()
    .split(/[\s,.]+/)
    .filter(Boolean),
];

/** The commands that ask the team for many texts, through the queue. */
export function addManyCommands(program: Command): void {
  withRunOptions(
    withTeamOptions(program.command("ideas"))
      .description("propose topics; with sources, only ones that they can support")
      .argument("[theme]", "what the topics should be about")
      .option("--count <n>", "the most topics (default: 5)", number)
      .option("--write", "send each topic to the team, and collect its texts")
      .option("-o, --out <folder>", "with --write, also save each text there")
      .addOption(CONCURRENCY),
  ).action(async (theme: string | undefined, { source, json, ...flags }: Flags<copydesk.IdeasOptions>) => {
    const result = await copydesk.ideas({ theme, sources: source, ...flags, ...observers });
    print(result, json, ideaLines(result, process.stdout));
    process.stderr.write(closingLines(result, process.stderr));
    if (result.ideas.length === 0) process.exitCode = EXIT.no;
    if (result.replies.some(({ message_type }) => message_type === "DRAFT_ERROR")) process.exitCode = EXIT.fault;
  });

  withLimits(
    withTeamOptions(program.command("batch"))
      .description("write a text for each row of a task file; run it again for what is unfinished")
      .argument("<file>", "CSV, XLSX or JSON Lines with a task column, and optional columns named like these options")
      .requiredOption("-o, --out <folder>", "where the results and summary.csv go")
      .option("--formats <list>", "md (the default), html, docx, pdf; json is always written", formats)
      .option("--detach", "with workers: send the tasks, collect what is ready, and leave")
      .addOption(CONCURRENCY),
  ).action(async (file: string, { source, json, ...flags }: Flags<copydesk.BatchOptions>) => {
    const result = await copydesk.batch({ ...flags, file, sources: source, ...observers });
    const statuses = result.rows.map(({ status }) => status);
    const counts = [...new Set(statuses)].map(
      (status) => `${statuses.filter((each) => each === status).length} ${status}`,
    );
    print(result, json, `${counts.join(", ")}. See ${join(flags.out, "summary.csv")}.\n`);
    const codes = { error: EXIT.fault, invalid: EXIT.usage, insufficient_evidence: EXIT.no };
    process.exitCode = Object.entries(codes).find(([status]) => statuses.some((each) => each === status))?.[1];
  });
}

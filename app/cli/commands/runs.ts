import type { Command } from "commander";
import * as copydesk from "../../index.ts";
import { historyLines, runLines } from "../history.ts";
import { CITATIONS, type Flags, JSON_RESULT, number, OUT, TRACK_CHANGES } from "../options.ts";
import { conclude, observers, print } from "../terminal.ts";

/** The commands on stored runs. */
export function addRunCommands(program: Command): void {
  program
    .command("resume")
    .description("go on with a run that stopped or paused")
    .argument("<run>")
    .option("--approve", "accept the plan or the draft")
    .option("--reject", "end the run with no text")
    .option("--feedback <text>", "say what to change")
    .option("--outline <file or name>", "accept the plan as you edited it")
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
    .option("--events", "add the numbered events, with --json")
    .addOption(CITATIONS)
    .addOption(TRACK_CHANGES)
    .option("--delete", "delete the run")
    .option("--limit <n>", "how many runs to list (default: 50)", number)
    .addOption(OUT)
    .addOption(JSON_RESULT)
    .action(async (run: string | undefined, { json, ...flags }: Flags<copydesk.RunsOptions>) => {
      if (run === undefined) {
        const list = await copydesk.runs({ ...flags, run });
        return print(list, json, runLines(list.runs, process.stdout));
      }
      const history = await copydesk.runs({ ...flags, run });
      print(history, json, flags.delete ? `Deleted ${run}.\n` : historyLines(history, process.stdout));
      for (const file of [flags.out ?? []].flat()) process.stderr.write(`Saved ${file}.\n`);
    });
}

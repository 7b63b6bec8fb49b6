import type { Command } from "commander";
import type { DoctorOptions } from "../../jobs/doctor.ts";
import { withServices } from "../../services.ts";
import { type Flags, JSON_RESULT, lowerCase, MODEL } from "../options.ts";
import { painter } from "../print.ts";
import { EXIT, observers, print } from "../terminal.ts";

const COLOURS = { ok: "green", note: "yellow", fault: "red" } as const;

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("say which model and judge a run would use, try one small call, and check the set-up")
    .addOption(MODEL)
    .option("--effort <level>", "the effort to try", lowerCase)
    .addOption(JSON_RESULT)
    .action(async ({ json, ...flags }: Flags<DoctorOptions>) => {
      const result = await withServices(async (services) =>
        (await import("../../jobs/doctor.ts")).doctor(services, { ...flags, ...observers }),
      );
      const paint = painter(process.stdout);
      const width = Math.max(...result.parts.map(({ part }) => part.length));
      const lines = result.parts.map(
        ({ part, state, detail }) =>
          `${paint(COLOURS[state], state.padEnd(5))}  ${paint("bold", part.padEnd(width))}  ${paint("none", detail)}\n`,
      );
      print(result, json, lines.join(""));
      if (!result.ok) process.exitCode = EXIT.fault;
    });
}

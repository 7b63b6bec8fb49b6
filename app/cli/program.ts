import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../../src/errors.ts";
import { addCodeCommand } from "./commands/code.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addManyCommands } from "./commands/many.ts";
import { addQuestionCommands } from "./commands/questions.ts";
import { addRunCommands } from "./commands/runs.ts";
import { addServerCommands } from "./commands/servers.ts";
import { addSourceCommands } from "./commands/sources.ts";
import { addTextCommands } from "./commands/texts.ts";
import { EXIT, patience, progress, stop, unwritten } from "./terminal.ts";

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

for (const add of [
  addTextCommands,
  addQuestionCommands,
  addManyCommands,
  addCodeCommand,
  addSourceCommands,
  addRunCommands,
  addServerCommands,
  addDoctorCommand,
])
  add(program);

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (error.code === "EPIPE") process.exit();
  process.stderr.write(`copydesk: ${unwritten(error)}\n`);
  process.exit(EXIT.fault);
});
for (const signal of ["SIGINT", "SIGTERM"]) {
  // Not `once`: a library's exit hook ends the process if it finds no other listener.
  process.on(signal, () => {
    // A second signal ends it at once, and so does work that can't be stopped.
    if (stop.signal.aborted) process.exit(EXIT.interrupted);
    stop.abort();
    setTimeout(() => process.exit(EXIT.interrupted), patience.milliseconds).unref();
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
    if (stop.signal.aborted) process.exitCode = EXIT.interrupted;
    else process.exitCode = error instanceof InputError ? EXIT.usage : EXIT.fault;
  }
}
// Output is flushed first. Retries of a trace upload, or calls that a failure left behind, must not hold the process.
process.stdout.write("", () => setImmediate(() => process.stderr.write("", () => process.exit())));

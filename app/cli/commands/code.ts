import type { Command } from "commander";
import * as copydesk from "../../index.ts";
import { type Flags, INSTRUCTIONS, lowerCase, MODEL, MODELS, number, repeated, withRunOptions } from "../options.ts";
import { conclude, observers } from "../terminal.ts";

type CodeFlags = Flags<copydesk.CodeOptions> & { forbiddenPackage?: string[]; targetFile?: string[] };

const listed = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(",")];

export function addCodeCommand(program: Command): void {
  withRunOptions(
    program
      .command("code")
      .description("change a repository in a worktree, test it, and deliver a branch and a patch")
      .argument("<objective>", "what to change, in quotes")
      .option("--repo <folder>", "a git repository (default: the working folder)")
      .option("--test <command>", "the command that runs its tests (default: by its manifest)")
      .option("--coder <coder>", "builtin, claude, gemini or codex (default: AI_CLI, else builtin)", lowerCase)
      .option("--coder-model <name>", "the model for that CLI")
      .option("--max-iterations <n>", "the most attempts, 1 to 20 (default: the planner's choice, or 3)", number)
      .option("--target-file <glob>", "a file, folder or glob that may change (repeatable)", repeated)
      .option("--forbidden-package <name>", "a package that it may not bring in (repeatable)", listed)
      .option("--allow-test-changes", "let it delete, skip or rewrite tests, and change how they are run")
      .option("--allow-known-failures", "let QA pass where only tests that already failed still fail")
      .option("--test-timeout <seconds>", "the limit for one run of the tests (default: 600)", number)
      .option("--coder-timeout <seconds>", "the limit for one turn of a coding CLI (default: 1200)", number)
      .addOption(MODEL)
      .addOption(MODELS)
      .addOption(INSTRUCTIONS)
      .option("--steps <size>", "small (one line an attempt; the default for local:) or large", lowerCase)
      .option("--pause", "wait for your decision after the plan, and before delivering")
      .option("-o, --out <file>", "also save the .patch, or as .json the result (repeatable)", repeated),
  ).action(async (objective: string, { json, forbiddenPackage, targetFile, ...flags }: CodeFlags) => {
    await conclude(
      await copydesk.code({
        ...flags,
        objective,
        forbiddenPackages: forbiddenPackage,
        targetFiles: targetFile,
        ...observers,
      }),
      json,
    );
  });
}

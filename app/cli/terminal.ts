import { fstatSync, writeFileSync } from "node:fs";
import { messageOf } from "../../src/errors.ts";
import * as copydesk from "../index.ts";
import type { Observers } from "../jobs/options.ts";
import { isAttended } from "./conversation.ts";
import { askPerson, pauseLines } from "./pause.ts";
import { closingLines, diffLines, findingLines } from "./print.ts";
import { showProgress } from "./progress.ts";

export const EXIT = { delivered: 0, fault: 1, usage: 2, no: 3, interrupted: 130 };

export const progress = showProgress(process.stderr);
/** Aborted by SIGINT and SIGTERM. */
export const stop = new AbortController();
/** How long the process may go on after that. */
export const patience = { milliseconds: 3000 };
export const observers: Observers = { onEvent: progress.show, signal: stop.signal };

export const unwritten = (error: unknown): string =>
  `Can't write the output (${messageOf(error)}). A run's text is kept: \`copydesk runs\` lists it.`;

export function print(result: object, json: boolean | undefined, text: string): void {
  progress.clear();
  const output = json ? `${JSON.stringify(result, null, 2)}\n` : text;
  // Node's stream drops the rest of a write that a nearly full disk cuts short.
  if (!fstatSync(process.stdout.fd).isFile()) return void process.stdout.write(output);
  try {
    writeFileSync(process.stdout.fd, output);
  } catch (error) {
    throw new Error(unwritten(error), { cause: error });
  }
}

type AnyResult = copydesk.WriteResult | copydesk.CheckResult | copydesk.CodeResult;

const isCheck = (result: AnyResult): result is copydesk.CheckResult => "diff" in result;

/** A check's findings, the coding team's diff, or else the text. */
function resultText(result: AnyResult): string {
  if (isCheck(result)) return findingLines(result, process.stdout);
  return "branch" in result ? diffLines(result.final_output, process.stdout) : result.final_output;
}

function isAnswerNo(result: AnyResult): boolean {
  if (isCheck(result)) return result.status !== "approved";
  return !result.final_output && result.status !== "paused";
}

/** Prints what a run gave. If it has paused and a person is at the terminal, asks them and goes on. */
export async function conclude(result: AnyResult, json: boolean | undefined, out?: string | string[]): Promise<void> {
  progress.clear();
  if (!isCheck(result) && result.status === "paused") {
    process.stderr.write(pauseLines(result, process.stderr));
    // A table's trial.
    if (isAttended() && result.awaiting === "plan") process.stderr.write(`\n${result.final_output}`);
    const decision = isAttended() ? await askPerson(result) : undefined;
    if (decision)
      return conclude(await copydesk.resume({ run: result.run_id, out, ...decision, ...observers }), json, out);
  }
  print(result, json, resultText(result));
  process.stderr.write(closingLines(result, process.stderr));
  if (isAnswerNo(result)) process.exitCode = EXIT.no;
}

import type { CheckResult, RunHistory, RunSummary } from "../index.ts";
import { diffColour, findingLines, painter } from "./print.ts";

function table(rows: readonly (string | number)[][]): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === "number" ? cell.toLocaleString("en", { maximumFractionDigits: 1 }) : cell)),
  );
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const isNumeric = (column: number): boolean => typeof rows.at(-1)?.[column] === "number";
  return cells.map((row) =>
    row
      .map((cell, at) => (isNumeric(at) ? cell.padStart(width(at)) : cell.padEnd(width(at))))
      .join("  ")
      .trimEnd(),
  );
}

export function runLines(runs: readonly RunSummary[], stream: NodeJS.WriteStream): string {
  if (runs.length === 0) return "No runs yet.\n";
  const paint = painter(stream);
  const rows = runs.map(({ run_id, created_at, job, status, title }) => [
    run_id,
    created_at.slice(0, 16).replace("T", " "),
    job,
    status,
    title.slice(0, 60),
  ]);
  return table([["run", "started (UTC)", "job", "status", "title"], ...rows])
    .map((line, at) => `${paint(at === 0 ? "bold" : "none", line)}\n`)
    .join("");
}

const isCheck = (result: RunHistory["result"]): result is CheckResult => result !== null && "diff" in result;

export function historyLines(
  { run_id, status, title, steps, drafts, roles, result, calls = [] }: RunHistory,
  stream: NodeJS.WriteStream,
): string {
  const paint = painter(stream);
  const heading = (text: string): string => `\n${paint("bold", text)}`;
  const indented = (text: string, style: Parameters<typeof paint>[0] = "none"): string[] =>
    text.split("\n").map((line) => `  ${paint(style, line)}`.trimEnd());

  const draftLines = drafts.flatMap(({ by, text, diff, review, failed, feedback }, at) => [
    heading(`Draft ${at + 1}, by the ${by}`),
    ...(at === 0
      ? indented(text)
      : (diff || "(no change)").split("\n").flatMap((line) => indented(line, diffColour(line)))),
    ...failed.flatMap(({ text, reason }) => indented(`failed: ${text} (${reason})`, "yellow")),
    ...(review
      ? indented(`review: ${review.approved ? "approved" : "not approved"}, ${review.score} out of 5`, "cyan")
      : []),
    ...(review?.issues ?? []).flatMap(({ problem }) => indented(`issue: ${problem}`, "cyan")),
    ...(feedback ? indented(`feedback: ${feedback}`, "magenta") : []),
  ]);
  const callLines = calls.flatMap(({ role, model, prompt, reply, decision, fault }, at) => [
    heading(`Call ${at + 1}: the ${role}, on ${model}`),
    ...prompt.flatMap((message) => indented(`${message.role}: ${message.content}`, "dim")),
    ...indented(`reply: ${reply}`),
    ...indented(fault ? `not used: ${fault}` : `decision: ${JSON.stringify(decision)}`, fault ? "red" : "cyan"),
  ]);
  const findings = isCheck(result) && findingLines(result, stream).trimEnd();
  const usage = table([
    ["role", "calls", "tokens in", "tokens out", "seconds"],
    ...roles.map((each) => [each.role, each.calls, each.input_tokens, each.output_tokens, each.seconds]),
  ]);
  return [
    `${paint("bold", run_id)} ${status}: ${paint("none", title)}`,
    ...(result ? [paint("none", result.summary)] : []),
    ...(findings ? [heading("Findings"), findings] : []),
    heading("Hand-offs"),
    ...indented(steps.map(({ role }) => role).join(" -> ")),
    ...draftLines,
    heading("Cost"),
    ...usage.flatMap((line) => indented(line)),
    ...callLines,
    "",
  ].join("\n");
}

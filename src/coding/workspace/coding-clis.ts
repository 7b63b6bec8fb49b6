import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { z } from "zod";
import { InputError, ModelError } from "../../errors.ts";
import { jsonIn } from "../../models/reply.ts";
import { redact } from "../../secrets.ts";
import { secretsIn } from "../../settings.ts";
import { oneLine } from "../../text/lines.ts";
import { withoutGitPlace } from "./git.ts";
import { runProcess } from "./process.ts";

export const CodingCli = z.enum(["claude", "gemini", "codex"]);
export type CodingCli = z.infer<typeof CodingCli>;

/**
 * Each may edit files; without its edit flag it would exit 0 and change nothing. Codex may also run commands in its
 * sandbox, and Gemini may search and fetch from the web.
 */
const ARGUMENTS: Record<CodingCli, (cwd: string, model: string[]) => string[]> = {
  claude: (_, model) => [
    ...[
      "-p",
      "--output-format",
      "json",
      "--permission-mode",
      "acceptEdits",
      "--permission-prompts",
      "none",
      "--restricted",
    ],
    ...["--strict-mcp-config", "--no-session-persistence", ...model, "--tools", "Read,Edit,Write,Glob,Grep"],
  ],
  gemini: (_, model) => [...model, "--skip-trust", "--approval-mode", "auto_edit", "-o", "json"],
  codex: (cwd, model) => [
    "exec",
    "--sandbox",
    "workspace-write",
    "--json",
    "--ephemeral",
    "--color",
    "never",
    ...model,
    "-C",
    cwd,
    "-",
  ],
};

export function checkInstalled(cli: CodingCli): void {
  if (!process.env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, cli))))
    throw new InputError(`The coder "${cli}" is not on PATH. Install it, or use --coder builtin.`);
}

/** The fields in which the three report. Claude marks an API error only with `is_error`. */
const Report = z.object({
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  response: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
});
type Report = z.infer<typeof Report>;

/**
 * Codex prints an object a line, and the others one object. Gemini's comes last on stderr if it fails, after stack
 * traces that have braces of their own: only the object's first brace starts a line.
 */
function reportsOf(cli: CodingCli, stdout: string, stderr: string): Report[] {
  const texts =
    cli === "codex" ? stdout.split("\n") : [stdout, stderr].map((text) => text.slice(text.lastIndexOf("\n{") + 1));
  return texts.flatMap((text) => Report.safeParse(jsonIn(text)).data ?? []);
}

export interface CliOptions {
  cwd: string;
  model: string | undefined;
  milliseconds: number;
  signal: AbortSignal | undefined;
}

/** Hands a prompt to a coding CLI, and gives its last words. What it did is for `git diff` to say. A failure throws. */
export async function runCodingCli(
  cli: CodingCli,
  prompt: string,
  { model, ...options }: CliOptions,
): Promise<{ said: string; timedOut: boolean }> {
  const env = Object.fromEntries(
    Object.entries(withoutGitPlace(process.env)).filter(
      ([name]) => !/^(?:COPYDESK|LANGSMITH|LANGCHAIN|TAVILY)_/.test(name),
    ),
  );
  const argv = [cli, ...ARGUMENTS[cli](options.cwd, model ? [cli === "claude" ? "--model" : "-m", model] : [])];
  const { exitCode, timedOut, ...printed } = await runProcess(argv, { ...options, env, stdin: prompt });
  // It holds the user's key, and may quote it in an error.
  const stdout = redact(printed.stdout, secretsIn(process.env));
  const stderr = redact(printed.stderr, secretsIn(process.env));
  const reports = reportsOf(cli, stdout, stderr);
  const said =
    reports
      .map(({ result, response, item }) => result ?? response ?? (item?.type === "agent_message" && item.text))
      .findLast(Boolean) || "";
  const error = reports.findLast((report) => report.error)?.error?.message;
  const flagged = reports.some(({ is_error }) => is_error);
  if (!timedOut && (exitCode !== 0 || error || flagged)) {
    // Unless they are flagged, its last words are no cause: it may have claimed success and then crashed.
    const cause =
      oneLine(error || (flagged ? said : "")).slice(0, 400) ||
      oneLine(stderr).slice(-400) ||
      (exitCode === null ? "it was killed" : `exit ${exitCode}`);
    throw new ModelError(`The coder "${cli}" failed: ${cause}${/[.!?]$/.test(cause) ? "" : "."}`);
  }
  return { said: oneLine(said).slice(0, 500), timedOut };
}

import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { type CliOptions, CodingCli, checkInstalled, runCodingCli } from "../../src/coding/workspace/coding-clis.ts";
import { InputError, ModelError } from "../../src/errors.ts";
import { scratch } from "../support/team.ts";

interface Replay {
  stdout?: string;
  stderr?: string;
  /** The shell command that it ends with. */
  end?: string;
}

const SAID = "I fixed add(). All tests pass.";
const lines = (...events: object[]): string => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const pretty = (report: object): string => `${JSON.stringify(report, null, 2)}\n`;
const message = (text: string): object => ({ type: "item.completed", item: { type: "agent_message", text } });

// Shortened from what claude 2.1.358, gemini 0.72.0 and codex 0.177.3 printed against a stand-in server.
const DONE: Record<CodingCli, Replay> = {
  claude: {
    stdout: lines({ is_error: false, subtype: "success", api_error_status: null, result: SAID, type: "result" }),
  },
  gemini: {
    stdout: pretty({ response: SAID, stats: { tools: { totalCalls: 1 } } }),
    stderr: "Ripgrep is not available. Falling back to GrepTool.\n",
  },
  codex: {
    stdout: lines(
      { type: "item.completed", item: { type: "error", message: "Model metadata for `my-model` not found." } },
      { type: "turn.started" },
      message("I will look first."),
      { type: "item.completed", item: { type: "file_change", changes: [], status: "completed" } },
      message(SAID),
      { type: "turn.completed", usage: { input_tokens: 10 } },
    ),
    stderr: "WARNING: This thread is configured to ask a human for approval.\n",
  },
};

const CAUSE: Record<CodingCli, string> = {
  claude: "Invalid API key · Fix external API key",
  gemini: "API key not valid. Please pass a valid API key",
  codex: "unexpected status 401 Unauthorized: Incorrect API key provided",
};

const UNAUTHORISED: Record<CodingCli, Replay> = {
  claude: {
    stdout: lines({ is_error: true, subtype: "success", api_error_status: 401, result: CAUSE.claude, type: "result" }),
    end: "exit 1",
  },
  gemini: {
    stderr: `Error when talking to Gemini API _ApiError: {"error":{"code":401,"status":"UNAUTHENTICATED"}}
    at async Turn.run (file:///gemini-cli/bundle/chunk.js:354084:24) {
  status: 401
}
${pretty({ error: { type: "Error", message: `${CAUSE.gemini}.`, code: 401 } })}`,
    end: "exit 145",
  },
  codex: {
    stdout: lines(
      { type: "error", message: `Reconnecting... 5/5 (${CAUSE.codex})` },
      { type: "turn.failed", error: { message: CAUSE.codex } },
    ),
    stderr: DONE.codex.stderr,
    end: "exit 1",
  },
};

interface Fake {
  cwd: string;
  run(options?: Partial<CliOptions>, prompt?: string): ReturnType<typeof runCodingCli>;
  got(what: "argv" | "stdin" | "env" | "cwd"): string;
}

/** Puts a program first on PATH that notes what it was given, and replays an output. */
function fake(cli: CodingCli, { stdout = "", stderr = "", end = "exit 0" }: Replay): Fake {
  const [bin, cwd]: [string, string] = [scratch(), realpathSync(scratch())];
  writeFileSync(join(bin, "stdout"), stdout);
  writeFileSync(join(bin, "stderr"), stderr);
  const script = `#!/bin/sh
here=$(dirname "$0")
printf '%s\\n' "$@" >"$here/argv"; cat >"$here/stdin"; env >"$here/env"; pwd -P >"$here/cwd"
cat "$here/stdout"; cat "$here/stderr" >&2
${end}
`;
  writeFileSync(join(bin, cli), script, { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}${delimiter}${process.env.PATH}`);
  return {
    cwd,
    run: (options = {}, prompt = "Fix add()") =>
      runCodingCli(cli, prompt, { cwd, model: undefined, milliseconds: 60_000, signal: undefined, ...options }),
    got: (what) => readFileSync(join(bin, what), "utf8").trimEnd(),
  };
}

afterEach(() => {
  vi.unstubAllEnvs();
});

test.each<[CodingCli, string, string]>([
  [
    "claude",
    "-p --output-format json --permission-mode acceptEdits --permission-prompts none --restricted --strict-mcp-config --no-session-persistence MODEL --tools Read,Edit,Write,Glob,Grep",
    "--model",
  ],
  ["gemini", "MODEL --skip-trust --approval-mode auto_edit -o json", "-m"],
  ["codex", "exec --sandbox workspace-write --json --ephemeral --color never MODEL -C DIR -", "-m"],
])("%s gets exactly its flags, and a model only if one is named", async (cli, flags, modelFlag) => {
  const { run, got, cwd } = fake(cli, DONE[cli]);
  const argvWith = (model: string[]): string[] =>
    flags.split(" ").flatMap((flag) => (flag === "MODEL" ? model : flag === "DIR" ? cwd : flag));
  await run();
  expect(got("argv").split("\n")).toEqual(argvWith([]));
  await run({ model: "my-model" });
  expect(got("argv").split("\n")).toEqual(argvWith([modelFlag, "my-model"]));
});

test.each(CodingCli.options)("%s reads a long prompt on stdin, and its last words come back", async (cli) => {
  const { run, got, cwd } = fake(cli, DONE[cli]);
  const prompt = `--help "$HOME" naïve\n${"x".repeat(300_000)}`;
  expect(await run({}, prompt)).toEqual({ said: SAID, timedOut: false });
  expect(got("stdin")).toBe(prompt);
  expect(got("cwd")).toBe(cwd);
});

test("last words are one short line", async () => {
  const { said } = await fake("gemini", { stdout: pretty({ response: `Done:\n{ a }\n${"x".repeat(900)}` }) }).run();
  expect(said).toBe("Done: { a } ".padEnd(500, "x"));
});

test("a CLI gets its provider's key, but not Copydesk's settings or git's place", async () => {
  const withheld = ["COPYDESK_DATABASE_URL", "LANGSMITH_API_KEY", "LANGCHAIN_API_KEY", "TAVILY_API_KEY", "GIT_DIR"];
  for (const name of [...withheld, "ANTHROPIC_API_KEY"]) vi.stubEnv(name, "dummy");
  const { run, got } = fake("claude", DONE.claude);
  await run();
  const names = got("env").match(/^\w+(?==)/gm);
  expect(names).toContain("ANTHROPIC_API_KEY");
  for (const name of withheld) expect(names).not.toContain(name);
});

test.each(CodingCli.options)("a refused key fails %s with the cause alone, whatever its exit status", async (cli) => {
  const failure = new ModelError(`The coder "${cli}" failed: ${CAUSE[cli]}.`);
  await expect(fake(cli, UNAUTHORISED[cli]).run()).rejects.toThrow(failure);
  await expect(fake(cli, { ...UNAUTHORISED[cli], end: "exit 0" }).run()).rejects.toThrow(failure);
});

test.each<[string, CodingCli, Replay, string]>([
  [
    "an error of several lines",
    "gemini",
    { stderr: pretty({ error: { message: "No key.\nSet one!", code: 41 } }), end: "exit 41" },
    "No key. Set one!",
  ],
  [
    "the start of a long error",
    "codex",
    { stdout: lines({ error: { message: "502 ".padEnd(900, "x") } }), end: "exit 1" },
    `${"502 ".padEnd(400, "x")}.`,
  ],
  ["stderr, if there is no report", "claude", { stderr: "unknown option\n", end: "exit 1" }, "unknown option."],
  ["a crash, not the claim before it", "codex", { ...DONE.codex, stderr: "panicked", end: "exit 101" }, "panicked."],
  ["the status of a silent exit", "claude", { end: "exit 7" }, "exit 7."],
  ["a kill", "claude", { end: "kill -KILL $$" }, "it was killed."],
])("a failure names %s", async (_, cli, replay, cause) => {
  await expect(fake(cli, replay).run()).rejects.toThrow(new ModelError(`The coder "${cli}" failed: ${cause}`));
});

test("a CLI that runs past its limit is stopped, and that is no failure", async () => {
  expect(await fake("claude", { end: "sleep 60" }).run({ milliseconds: 300 })).toEqual({ said: "", timedOut: true });
});

test("a CLI must be on PATH", () => {
  vi.stubEnv("PATH", scratch());
  expect(() => checkInstalled("codex")).toThrow(InputError);
  fake("codex", DONE.codex);
  expect(() => checkInstalled("codex")).not.toThrow();
});

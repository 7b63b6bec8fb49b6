import { handOff, QaReport } from "../../src/coding/hand-offs.ts";
import { placeOf } from "../../src/coding/place.ts";
import { type CodeState, type CodeUpdate, planOf } from "../../src/coding/state.ts";
import { linkDependencies } from "../../src/coding/workspace/dependencies.ts";
import type { TestCase } from "../../src/coding/workspace/reports.ts";
import { runTests, type TestRun } from "../../src/coding/workspace/tests.ts";
import { withWorktree } from "../../src/coding/workspace/worktree.ts";
import { InputError } from "../../src/errors.ts";
import { type Runtime, warn, working } from "../../src/events.ts";
import type { Services } from "../../src/services.ts";
import { oneLine } from "../../src/text/lines.ts";

// QA has no model: it runs the user's command, and counts.

/** The shell's exit codes for a command that can't be run, or found. */
const NOT_RUN = [126, 127];

async function test({ settings }: Pick<Services, "settings">, state: CodeState, runtime: Runtime): Promise<TestRun> {
  const { project, folder, head } = await placeOf(settings(), state);
  working(runtime, "qa", `${head === project.base ? "before" : "after"} the change: ${project.test}`);
  return withWorktree(project, folder, head, async (worktree) => {
    await linkDependencies(project.root, worktree.path);
    return runTests(worktree, project.test, state.tools.testTimeout, runtime.signal);
  });
}

function noResultsMessage({ exitCode, timedOut }: TestRun, command: string): string {
  const effect =
    exitCode === 0
      ? "so QA has only its exit code, and can't see that a test no longer runs"
      : "so QA can't tell old failures from new ones, and rejects every change until the command passes, even with --allow-known-failures";
  const remedy = timedOut
    ? "It ran past its time limit: raise --test-timeout, or run fewer tests with --test."
    : "Check that it reaches the tests in a fresh checkout. Then give a --test that runs vitest, jest, pytest or `node --test`, prints TAP, or writes JUnit XML into the repository.";
  return `\`${command}\` gave no per-test results, ${effect}. ${remedy}`;
}

/** Runs the tests before anything is changed, or paid for. */
export const baselineNode =
  (services: Pick<Services, "settings">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const before = await test(services, state, runtime);
    if (NOT_RUN.includes(before.exitCode ?? 0))
      throw new InputError(`The test command can't be run in a fresh checkout: ${oneLine(before.output).slice(-300)}`);
    if (before.cases.length > 0) return { before };
    return { before, warnings: [warn(runtime, "no_test_results", noResultsMessage(before, state.project.test))] };
  };

/** Tests may share a name, so these count: each of `others` takes away one of `names`. */
function without(names: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const name of others) left.set(name, (left.get(name) ?? 0) + 1);
  return names.filter((name) => {
    left.set(name, (left.get(name) ?? 0) - 1);
    return (left.get(name) ?? 0) < 0;
  });
}

const named = ({ cases }: TestRun, ...outcomes: TestCase["outcome"][]): string[] =>
  cases.filter(({ outcome }) => outcomes.includes(outcome)).map(({ name }) => name);

const summaryOf = ({ exitCode, timedOut, cases, coverage }: TestRun): QaReport["after"] => ({
  exit_code: exitCode,
  timed_out: timedOut,
  tests: cases.length || null,
  coverage,
});

/** Runs the tests on the change, and leaves qa_report.json. */
export const qaNode =
  (services: Pick<Services, "settings">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const { before, iteration } = state;
    const { project, folder, head } = await placeOf(services.settings(), state);
    const after = head === project.base ? before : await test(services, state, runtime);
    const failedBefore = named(before, "failed");
    const failed = named(after, "failed");
    const regressions = without(failed, failedBefore);
    const ran = named(after, "passed", "failed");
    // A file that can't be loaded is reported as one failed test. Once it loads, its own tests take that one's place.
    const mayBeFiles =
      ran.length >= named(before, "passed", "failed").length &&
      without(ran, named(before, "passed", "failed")).length > 0;
    const failedTests = named({ ...before, cases: before.cases.filter((each) => !each.isOutsideTests) }, "failed");
    const expected = [...named(before, "passed"), ...failedTests.filter((name) => !mayBeFiles || /\s/.test(name))];
    const onlyKnown = failed.length > 0 && regressions.length === 0 && !after.timedOut;
    const qa_report = await handOff(folder, QaReport, {
      task_id: planOf(state).task_id,
      iteration,
      test_command: project.test,
      passed: (after.exitCode === 0 && failed.length === 0) || (state.allowKnownFailures && onlyKnown),
      before: summaryOf(before),
      after: summaryOf(after),
      regressions,
      already_failing: without(failed, regressions),
      fixed: without(failedBefore, failed).filter((name) => named(after, "passed").includes(name)),
      not_run: without(expected, ran),
      output: after.output,
    });
    return { qa_report };
  };

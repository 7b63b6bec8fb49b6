import { posix } from "node:path";
import picomatch from "picomatch";
import type { Constraints, QaReport } from "./hand-offs.ts";
import { importsIn, isTestFile } from "./outline.ts";
import type { FileChange } from "./workspace/diff.ts";
import type { Project } from "./workspace/project.ts";

const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|(?:requirements|constraints)[^/]*\.(?:txt|in)|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|Cargo\.toml|go\.mod|Gemfile|pom\.xml|build\.gradle[^/]*|composer\.json|environment\.ya?ml)$|\.lock$/;
/** Files that decide which tests run and how, or that a runner would load in its own place. */
const HARNESS =
  /(?:^|\/)(?:conftest\.py|\.?pytest\.(?:ini|toml|py)|tox\.ini|noxfile\.py|(?:site|user)customize\.py|unittest\.py|\.(?:npmrc|mocharc[^/]*|taprc|rspec)|(?:jest|vitest|vite|karma|ava|playwright)\.(?:conf|config|setup|workspace)\.[^/]+|phpunit\.xml[^/]*)$|(?:^|\/)(?:node_modules|\.cargo|pytest|\.github\/workflows)\//;
const SKIP =
  /\.(?:skip|skipIf|only|todo|failing|fails)\b|\b(?:skip|only|todo)\s*:\s*(?!false)|\b[xf](?:it|test|describe)\s*\(|\b(?:skipif|xfail|skipTest|SkipTest|skipUnless|expectedFailure|importorskip|__test__)\b|@skip|\.Skip(?:f|Now)?\(|@(?:Ignore|Disabled)\b|\b_?exit\(\s*0?\s*\)|^\s*return;?\s*$|^\s*\/\*(?!\*)(?!.*\*\/)/;
/** Adding a test often means changing an import, and these lines check nothing. */
const HARMLESS = /^\s*(?:$|#(?!\[)|\/\/|import\b|from\s|(?:const|let|var)\s.*=\s*require\()/;

const canonical = (name: string): string => name.toLowerCase().replaceAll("_", "-");

/** Whether a change brings a package into a file that didn't have it. */
function brings({ file, before, after }: FileChange, name: string): boolean {
  const wanted = canonical(name);
  const uses = (text: string): number =>
    importsIn(file, text).filter(
      (each) =>
        /^(?:$|[/.])/.test(
          canonical(each)
            .replace(/^node:/, "")
            .replace(wanted, ""),
        ) &&
        canonical(each)
          .replace(/^node:/, "")
          .startsWith(wanted),
    ).length +
    (MANIFEST.test(file)
      ? canonical(text)
          .split(/[^\w@/.-]+/)
          .filter((word) => [wanted, `node-modules/${wanted}`].includes(word.replace(/(?<=.)@.*/, ""))).length
      : 0);
  return uses(after) > uses(before);
}

/** The part of a file that says how tests are run, where only a part does. */
function harnessIn(file: string, text: string): string {
  if (/(?:^|\/)(?:pyproject\.toml|setup\.cfg|Cargo\.toml)$/.test(file))
    return text
      .split(/^(?=\[)/m)
      .filter((section) => /^\[.*test|^\s*(?:auto)?tests?\s*=|^\s*pytest\./m.test(section))
      .join("")
      .trim();
  if (posix.basename(file) !== "package.json") return "";
  try {
    const { scripts, jest, mocha, ava, tap, workspaces } = JSON.parse(text || "{}");
    return JSON.stringify([scripts, jest, mocha, ava, tap, workspaces]);
  } catch {
    return text;
  }
}

function testChangeIn(change: FileChange, { test, prefix }: Project, scripts: string): string | undefined {
  const { file, action, before, after, added, removed } = change;
  const words = `${test} ${scripts}`.split(/[\s"'=;&|]+/).map((word) => posix.join(prefix, word));
  const isRunner =
    (words.includes(file) && /\.(?:sh|bash)$|run|^[^.]+$/.test(posix.basename(file))) ||
    (/\bmake\b/.test(test) && /makefile$|\.mk$/i.test(file));
  if (HARNESS.test(file) || isRunner || harnessIn(file, before) !== harnessIn(file, after))
    return `${file} changes how tests are run.`;
  const marks = (lines: string[]): number => lines.filter((line) => /#\[(?:test|ignore)/.test(line)).length;
  if (marks(removed) > marks(added) || added.some((line) => line.includes("#[ignore")))
    return `${file} deletes or skips a test.`;
  if (!isTestFile(file) && !words.includes(file)) return undefined;
  if (action === "deleted") return `The test file ${file} was deleted.`;
  const skip = added.find((line) => SKIP.test(line));
  if (skip) return `${file} skips a test: ${skip.trim().slice(0, 120)}`;
  const kept = new Set(added.map((line) => line.trim()));
  const lost = removed.find((line) => !HARMLESS.test(line) && !kept.has(line.trim()));
  return lost ? `${file} deletes or changes part of a test: ${lost.trim().slice(0, 120)}` : undefined;
}

const some = (names: readonly string[]): string =>
  `${names.slice(0, 5).join("; ")}${names.length > 5 ? `; and ${names.length - 5} more` : ""}`;

function qaBlocker({ after, regressions, already_failing }: QaReport): string {
  if (after.timed_out) return "The tests ran past their time limit.";
  return [
    `The tests fail, with exit code ${after.exit_code}.`,
    regressions.length > 0 && `Regressions: ${some(regressions)}.`,
    already_failing.length > 0 && `Still failing: ${some(already_failing)}.`,
    already_failing.length > 0 &&
      regressions.length === 0 &&
      "These failed before the change too: --allow-known-failures excuses them.",
  ]
    .filter(Boolean)
    .join(" ");
}

export interface Evidence {
  changes: readonly FileChange[];
  qa: QaReport;
  constraints: Constraints;
  project: Project;
  /** The package's test scripts, which may name a file that runs the tests. */
  scripts: string;
  allowTestChanges: boolean;
}

/** All that stands against approval, whatever any model says. */
export function blockersOf({ changes, qa, constraints, project, scripts, allowTestChanges }: Evidence): string[] {
  const targets = constraints.target_files.map((target) => posix.normalize(target).replace(/\/$/, ""));
  const matches = picomatch(
    targets.flatMap((target) => [target, `${target}/**`]),
    { dot: true },
  );
  const isTarget = (file: string): boolean =>
    targets.length === 0 || targets.includes(".") || targets.includes(file) || matches(file);
  const testChanges = [
    ...changes.flatMap((change) => testChangeIn(change, project, scripts) ?? []),
    ...(qa.not_run.length > 0 ? [`These tests no longer run: ${some(qa.not_run)}.`] : []),
  ];
  return [
    ...(changes.length === 0 ? ["Nothing was changed."] : []),
    ...(qa.passed ? [] : [qaBlocker(qa)]),
    ...changes.flatMap((change) => [
      ...constraints.forbidden_packages
        .filter((name) => brings(change, name))
        .map((name) => `${change.file} uses the forbidden package ${name}.`),
      ...(isTarget(change.file) ? [] : [`${change.file} is outside the target files.`]),
      ...(change.isLink ? [`${change.file} is a link, which could lead out of the repository.`] : []),
    ]),
    ...(allowTestChanges ? [] : testChanges),
  ];
}

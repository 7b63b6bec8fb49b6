// The user's vitest loads this, so it imports no package. The types are the parts of vitest that it uses.
import { writeFileSync } from "node:fs";
import type { TestCase } from "../reports.ts";

interface Task {
  name: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[] };
}

interface Reporter {
  onInit?(vitest: Vitest): unknown;
}
type ReporterClass = new (options: object) => Reporter;
type Setting = string | [name: string, options?: object] | Reporter;
type Exports = { default: ReporterClass; ReportersMap?: Record<string, ReporterClass> };

interface Vitest {
  reporters: Reporter[];
  vite?: Vitest["server"];
  server: { config: { test?: { reporters?: string | Reporter | Setting[] } } };
  /** Before vitest 3, only the runner imports. */
  import?(id: string): Promise<Exports>;
  runner: { executeId(id: string): Promise<Exports> };
  state: { getFiles(): (Task & { filepath: string; projectName?: string })[]; getUnhandledErrors(): unknown[] };
}

async function createReporter(vitest: Vitest, setting: Setting): Promise<Reporter> {
  if (typeof setting === "string") return createReporter(vitest, [setting]);
  if (!Array.isArray(setting)) return setting;
  const [name, options = {}] = setting;
  const load = (id: string): Promise<Exports> => vitest.import?.(id) ?? vitest.runner.executeId(id);
  const builtIn = (await load("vitest/node")).ReportersMap ?? (await load("vitest/reporters")).ReportersMap;
  const Class = builtIn?.[name] ?? (await load(name === "html" ? "@vitest/ui/reporter" : name)).default;
  return new Class(options);
}

/** A `--reporter` takes the place of those in the configuration. If ours is the only one, they are put back. */
async function restoreReporters(vitest: Vitest): Promise<void> {
  if (process.argv.filter((word) => /^--reporter(?:=|$)/.test(word)).length > 1) return;
  const configured = (vitest.vite ?? vitest.server).config.test?.reporters ?? [];
  const settings: Setting[] = Array.isArray(configured) ? configured : [configured];
  for (const setting of settings.length > 0 ? settings : ["default"]) {
    const reporter = await createReporter(vitest, setting);
    vitest.reporters.push(reporter);
    await reporter.onInit?.(vitest);
  }
}

function casesOf({ tasks, result }: Task, name: string): TestCase[] {
  if (!tasks)
    return [{ name, outcome: result?.state === "pass" ? "passed" : result?.state === "fail" ? "failed" : "skipped" }];
  const cases = tasks.flatMap((task) => casesOf(task, `${name} > ${task.name}`));
  return result?.errors?.length ? [...cases, { name, outcome: "failed", isOutsideTests: true }] : cases;
}

export default class implements Reporter {
  private vitest: Vitest | undefined;

  onInit(vitest: Vitest): Promise<void> {
    this.vitest = vitest;
    return restoreReporters(vitest);
  }

  onTestRunEnd(): void {
    const state = this.vitest?.state;
    const report = process.env.COPYDESK_VITEST_REPORT;
    if (!state || !report) return;
    const cases = state
      .getFiles()
      .flatMap((file) => casesOf(file, file.projectName ? `${file.filepath} [${file.projectName}]` : file.filepath));
    const errors = state
      .getUnhandledErrors()
      .map((): TestCase => ({ name: "an unhandled error", outcome: "failed", isOutsideTests: true }));
    writeFileSync(report, JSON.stringify([...cases, ...errors]));
  }

  /** Its name before vitest 3. */
  onFinished(): void {
    this.onTestRunEnd();
  }
}

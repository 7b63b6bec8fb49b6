import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Each of these gets a process of its own, since a loaded model's memory or a module's mock would outlast the file. */
const APART = [
  "test/app/embedded.test.ts",
  "test/embedded/{real-models,writer}.test.ts",
  "test/sources/{finding,many-files}.test.ts",
  "test/web/network.test.ts",
];

const common = {
  setupFiles: "test/support/setup.ts",
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // One more than the cores, since many tests wait for a browser, a server or a timer.
  maxWorkers: Math.min(availableParallelism() + 1, 8),
};

/** The files that load models or start processes take longest. Begun first, they don't leave a core idle at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = ({ moduleId, project }: TestSpecification) =>
      project.name === "apart" || /\/test\/(app|coding|desk|examples|queue)\/[^/]+$/.test(moduleId);
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    sequence: { sequencer: SlowFirst },
    projects: [
      { test: { ...common, name: "apart", include: APART } },
      // A process loads the dependencies once for all its files. setup.ts gives each file our own modules afresh.
      { test: { ...common, name: "shared", include: ["test/**/*.test.ts"], exclude: APART, isolate: false } },
    ],
  },
});

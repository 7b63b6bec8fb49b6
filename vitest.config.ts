import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The embedded models use every core, and crawl beside another process. So these run last, one at a time. */
const WITH_MODELS = ["test/app/embedded.test.ts", "test/embedded/{real-models,writer}.test.ts"];
/** A mock of a module lasts as long as its process. */
const WITH_MOCKS = ["test/web/network.test.ts"];

const common = { setupFiles: "test/support/setup.ts", testTimeout: 120_000, hookTimeout: 120_000 };
/** One more than the cores, since many tests wait for a browser, a server or a timer. */
const maxWorkers = Math.min(availableParallelism() + 1, 8);

/** The files that start processes take longest. Begun first, they don't leave a core idle at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = ({ moduleId }: TestSpecification) => /\/test\/(app|coding|desk|queue)\/[^/]+$/.test(moduleId);
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        test: {
          ...common,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: [...WITH_MODELS, ...WITH_MOCKS],
          maxWorkers,
          // A process loads the dependencies once for all its files. setup.ts gives each file our own modules afresh.
          isolate: false,
        },
      },
      { test: { ...common, name: "mocks", include: WITH_MOCKS, maxWorkers } },
      { test: { ...common, name: "models", include: WITH_MODELS, maxWorkers: 1, sequence: { groupOrder: 1 } } },
    ],
  },
});

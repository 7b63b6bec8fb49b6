import { MemorySaver } from "@langchain/langgraph";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withQuickLoading } from "../../src/runs/quick-loading.ts";

test("a checkpoint loads just as LangGraph's own loader would load it", async () => {
  const [own, quick] = [new MemorySaver().serde, withQuickLoading(new MemorySaver()).serde];
  const values = [
    fc.string(),
    fc.integer(),
    fc.constantFrom(undefined, null, '{"lc":2,"type":"undefined"}', new Set([1])),
  ];
  const state = fc.anything({ key: fc.constantFrom("a", "b", "lc", "type", '"lc'), values, maxDepth: 3 });
  await fc.assert(
    fc.asyncProperty(state, async (value) => {
      const stored = await own.dumpsTyped(value);
      expect(await quick.loadsTyped(...stored)).toStrictEqual(await own.loadsTyped(...stored));
    }),
    { seed: 19, numRuns: 500 },
  );
});

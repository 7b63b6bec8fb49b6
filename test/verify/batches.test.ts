import { expect, test, vi } from "vitest";
import { judgeInBatches } from "../../src/verify/batches.ts";
import { RUN } from "../support/team.ts";

/** Judges cases that each bring evidence of a length, and gives the size of each batch. */
async function judged(count, length) {
  const cases = Array.from({ length: count }, (_, at) => ({ key: `${at}` }));
  const prefixFor = vi.fn((batch) => ({ shared: "", own: "word ".repeat(length * batch.length) }));
  const ask = vi.fn(async () => ({ reply: undefined, warnings: [] }));
  const batch = { judge: {}, cases, probesFor: () => [], shown: () => ({}), prefixFor };
  await judgeInBatches(ask, batch, { run: RUN, runtime: {} });
  return { sizes: ask.mock.calls.map(([, input]) => input.sentences.length), renderings: prefixFor.mock.calls.length };
}

test("the evidence of a batch that fits is not rendered again for each sentence", async () => {
  const { sizes, renderings } = await judged(79, 10);
  expect(sizes).toEqual([40, 39]);
  expect(renderings).toBeLessThan(10);
});

test("a batch ends where its evidence would take too much of the window", async () => {
  expect((await judged(7, 2000)).sizes).toEqual([3, 3, 1]);
});

// LANGSMITH_TEST_TRACKING=false npx vitest run --root examples/evaluation
// Scores two writers against the same source. With `model: "none"` nothing is downloaded or called, and only a
// quotation counts as supported. Leave it out, and a judge reads the paraphrases too.
import { readFileSync } from "node:fs";
import { write } from "copydesk";
import { supportedSentences } from "copydesk/langsmith";
import * as ls from "langsmith/vitest";
import { expect } from "vitest";

const supported = ls.wrapEvaluator(supportedSentences({ model: "none" }));

const launch = { name: "launch.md", text: readFileSync(new URL("../sources/launch.md", import.meta.url), "utf8") };
const inputs = { task: "When were the Voyager probes launched?", sources: [launch] };

ls.describe("Voyager launches", () => {
  ls.test("Copydesk says only what the source supports", { inputs }, async () => {
    const outputs = await write({ ...inputs, words: 60, model: "none" });
    ls.logOutputs(outputs);
    expect((await supported({ inputs, outputs })).score).toBe(1);
  });

  ls.test("another writer gets one date in two wrong", { inputs }, async () => {
    const outputs = { answer: "Voyager 2 was launched on 2 August 1977. Voyager 1 followed on 5 September 1977." };
    ls.logOutputs(outputs);
    expect((await supported({ inputs, outputs })).score).toBe(0.5);
  });
});

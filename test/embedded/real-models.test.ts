import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { type ClassifierModel, JUDGE, RERANKER, TINY_WRITER } from "../../src/models/embedded/catalog.ts";
import { loadClassifier } from "../../src/models/embedded/classifier.ts";
import { loadEntailment } from "../../src/models/embedded/entailment.ts";
import { loadReranker } from "../../src/models/embedded/reranker.ts";
import { loadWriter } from "../../src/models/embedded/writer.ts";
import { downloaded } from "../support/embedded.ts";

const offline = { offline: true };
const slow = { timeout: 120_000 };
const BRIDGE = "The bridge opened in 1932 and carries eight lanes.";
const FILLER = " The tide rises twice a day.".repeat(200);

/** As printed by scripts/export-classifier.py. */
const Expected = z.array(z.object({ first: z.string(), second: z.string(), logits: z.array(z.number()) }));

async function expectPyTorchLogits(model: ClassifierModel, file: string): Promise<void> {
  const { tokenize, classify } = await loadClassifier(model, offline);
  const pairs = Expected.parse(JSON.parse(readFileSync(new URL(file, import.meta.url), "utf8")));
  for (const { first, second, logits } of pairs) {
    expect(await classify(tokenize(first), tokenize(second))).toEqual(logits.map((logit) => expect.closeTo(logit, 3)));
  }
}

describe.skipIf(!downloaded.reranker)("the reranker", slow, () => {
  it("gives PyTorch's logits", () => expectPyTorchLogits(RERANKER, "reranker-logits.json"));

  it("ranks the answer first, with a score that its neighbours don't change", async () => {
    const rerank = await loadReranker(offline);
    const scores = await rerank("When did the bridge open?", [FILLER, BRIDGE, ""]);
    expect(scores.indexOf(Math.max(...scores))).toBe(1);
    expect(await rerank("When did the bridge open?", [BRIDGE])).toEqual([scores[1]]);
  });

  it("cuts a query and a text that are both too long", async () => {
    expect(await (await loadReranker(offline))(FILLER, [FILLER])).toEqual([expect.any(Number)]);
  });
});

describe.skipIf(!downloaded.judge)("the judge", slow, () => {
  it("gives PyTorch's logits", () => expectPyTorchLogits(JUDGE, "judge-logits.json"));

  it("tells entailment, contradiction and neither apart", async () => {
    const judge = await loadEntailment(offline);
    expect((await judge(BRIDGE, "The bridge opened in 1932.")).entailment).toBeGreaterThan(0.9);
    expect((await judge(BRIDGE, "The bridge never opened.")).contradiction).toBeGreaterThan(0.9);
    expect((await judge(BRIDGE, "The bridge is painted grey.")).neutral).toBeGreaterThan(0.5);
  });

  it("cuts a long premise at its end", async () => {
    const judge = await loadEntailment(offline);
    expect((await judge(BRIDGE + FILLER, "The bridge opened in 1932.")).entailment).toBeGreaterThan(0.5);
  });

  it("never passes a hypothesis that it can't read whole, or one with no premise", async () => {
    const judge = await loadEntailment(offline);
    expect((await judge(FILLER, FILLER)).entailment).toBe(0);
    expect((await judge(" ", BRIDGE)).entailment).toBe(0);
  });

  it("reads [SEP] in a source as plain text", async () => {
    const { tokenize } = await loadClassifier(JUDGE, offline);
    expect(tokenize("one [SEP] two")).not.toContain(JUDGE.marks.separator);
  });
});

describe.skipIf(!downloaded.writer)("the 135M writer", slow, () => {
  it("still knows a plain fact after conversion", async () => {
    const writer = await loadWriter(TINY_WRITER.repo, offline);
    const { text } = await writer.generate({
      messages: [{ role: "user", content: "What is the capital of France? Reply as JSON." }],
      schema: z.toJSONSchema(z.object({ capital: z.string().max(40) })),
      maxTokens: 40,
    });
    expect(JSON.parse(text)).toEqual({ capital: expect.stringContaining("Paris") });
  });
});

import { hashOf } from "../../hash.ts";
import { RERANKER } from "./catalog.ts";
import { loadClassifier, PAIR_TOKENS } from "./classifier.ts";
import type { LoadOptions } from "./download.ts";

/** One raw logit for each text, in order; higher is more relevant. What doesn't fit in 512 tokens is cut. */
export type Reranker = (query: string, texts: readonly string[]) => Promise<number[]>;

const MOST_REMEMBERED = 5000;
/** A researcher asks again for pairs that the planner has scored, and so does a batch. */
const remembered = new Map<string, number[]>();

export async function loadReranker(options: LoadOptions): Promise<Reranker> {
  const { tokenize, classify } = await loadClassifier(RERANKER, options);
  return async (query, texts) => {
    const whole = tokenize(query);
    const scores: number[] = [];
    // One pair a run, so that a score can't depend on its neighbours and no time goes on padding.
    for (const text of texts) {
      const passage = tokenize(text);
      const asked = whole.slice(0, Math.max(PAIR_TOKENS >> 1, PAIR_TOKENS - passage.length));
      const key = hashOf(query, text);
      const logits = remembered.get(key) ?? (await classify(asked, passage.slice(0, PAIR_TOKENS - asked.length)));
      if (remembered.size >= MOST_REMEMBERED) remembered.clear();
      remembered.set(key, logits);
      scores.push(...logits);
    }
    return scores;
  };
}

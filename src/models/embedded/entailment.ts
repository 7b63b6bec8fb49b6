import { JUDGE, type JudgeModel } from "./catalog.ts";
import { loadClassifier, PAIR_TOKENS } from "./classifier.ts";
import type { LoadOptions } from "./download.ts";

/** Probabilities that sum to 1. */
export interface Odds {
  entailment: number;
  neutral: number;
  contradiction: number;
}

/**
 * A long premise is cut at its end. The hypothesis is never cut: one that leaves the premise too little room is
 * wholly neutral, as is a pair with an empty half.
 */
export type Entailment = (premise: string, hypothesis: string) => Promise<Odds>;

const MIN_PREMISE_TOKENS = 128;

export async function loadEntailment(options: LoadOptions, model: JudgeModel = JUDGE): Promise<Entailment> {
  const { tokenize, classify } = await loadClassifier(model, options);
  return async (premise, hypothesis) => {
    const evidence = tokenize(premise);
    const claim = tokenize(hypothesis);
    const room = PAIR_TOKENS - claim.length;
    if (evidence.length === 0 || claim.length === 0 || room < Math.min(evidence.length, MIN_PREMISE_TOKENS)) {
      return { entailment: 0, neutral: 1, contradiction: 0 };
    }
    const weights = (await classify(evidence.slice(0, room), claim)).map(Math.exp);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const share = (label: keyof Odds): number => (weights[model.labels[label]] ?? 0) / total;
    return { entailment: share("entailment"), neutral: share("neutral"), contradiction: share("contradiction") };
  };
}

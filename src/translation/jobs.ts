import type { Runtime } from "../events.ts";
import type { Answer, Ask } from "../models/ask.ts";
import { tokensIn } from "../models/chat.ts";
import type { Segment } from "./segments.ts";
import type { TranslateState } from "./state.ts";

export interface TranslationJob {
  at: number;
  segment: Segment;
  /** What the model sees of it. */
  shown: { id: string; text: string };
}

export type Translate = (
  ask: Ask,
  jobs: TranslationJob[],
  before: string,
  state: TranslateState,
  runtime: Runtime,
) => Promise<Answer<string[]>>;

/** Other scripts take up to three times the tokens. */
export const tokensFor = (jobs: readonly TranslationJob[]): number =>
  jobs.reduce((sum, { segment }) => sum + 30 + 3 * tokensIn(segment.text), 50);

import { isStopWord, wordsOf } from "./words.ts";

/** True unless the text is plainly in another language: a list of names or figures counts as English. */
export async function isEnglish(text: string): Promise<boolean> {
  const sample = text.slice(0, 2000);
  const words = wordsOf(sample);
  if (words.filter((word) => word.length > 2 && isStopWord(word)).length >= words.length * 0.12) return true;
  const { eld } = await import("eld/extrasmall");
  const guess = eld.detect(sample);
  const scores = guess.getScores();
  return !guess.isReliable() || (scores.en ?? 0) > 0.9 * (scores[guess.language] ?? 0);
}

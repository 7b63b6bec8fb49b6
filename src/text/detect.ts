import { baseOf } from "./tags.ts";
import { isStopWord, wordsOf } from "./words.ts";

/** In words. Shorter texts are mostly names and figures, which belong to no language. */
const SHORTEST_TO_TELL = 5;
/** The detector has one code for both written forms of Norwegian, and the old one for Filipino. */
const CODES: Record<string, string> = { nb: "no", nn: "no", fil: "tl" };

const detector = async () => (await import("eld/extrasmall")).eld;

/** A text's language. It is "en" unless the text is plainly in another: a list of names or figures counts as English. */
export async function languageOf(text: string): Promise<string> {
  const sample = text.slice(0, 2000);
  const words = wordsOf(sample);
  if (words.filter((word) => word.length > 2 && isStopWord(word)).length >= words.length * 0.12) return "en";
  const guess = (await detector()).detect(sample);
  const scores = guess.getScores();
  return !guess.isReliable() || (scores.en ?? 0) > 0.9 * (scores[guess.language] ?? 0) ? "en" : guess.language;
}

export const isEnglish = async (text: string): Promise<boolean> => (await languageOf(text)) === "en";

/** Whether a sentence's own words are plainly not in a language. Names, code and quotations are not its own. */
export async function isNotIn(language: string, sentence: string): Promise<boolean> {
  const eld = await detector();
  const code = CODES[baseOf(language)] ?? baseOf(language);
  if (!Object.values(eld.info().Languages).includes(code)) return false;
  const own = sentence.replace(/`[^`]*`|["“„«][^"“”»]*["“”»]|\S*\d\S*/g, " ").replace(/(?<=\s)\p{Lu}\p{L}*/gu, " ");
  if (wordsOf(own).length < SHORTEST_TO_TELL) return false;
  // Both with and without its capitalised words, which in German are the nouns.
  return [own, sentence].every((text) => {
    const guess = eld.detect(text);
    const scores = guess.getScores();
    return guess.isReliable() && (scores[code] ?? 0) < 0.75 * (scores[guess.language] ?? 0);
  });
}

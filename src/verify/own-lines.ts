import { wordsOf } from "../text/words.ts";
import type { Claim, Grounds } from "./claims.ts";
import { datesIn } from "./dates.ts";

/**
 * A text's own date, author and addressee may pass as claiming nothing. Says why a sentence may not: it fills in a
 * template's field, or has a date of the example's. What the user gave in the request still may.
 */
export function whyItNeedsEvidence(
  { sentence }: Claim,
  { task, example = "", wording = "" }: Grounds,
): string | undefined {
  const { text, template, pinned } = sentence;
  if (pinned || template === "wording") return undefined;
  const given = new Set(wordsOf(`${task} ${wording}`.toLowerCase()));
  const isNew = (words: string): boolean => wordsOf(words.toLowerCase()).some((word) => !given.has(word));
  if (template === "field" && isNew(text))
    return "A field's value must come from the sources or the request. Cite it, or leave the field's bracket as it was.";
  const borrowed = datesIn(text).find((date) => example.includes(date.text) && isNew(date.text))?.text;
  return borrowed && `"${borrowed}" comes from the example, which is no source.`;
}

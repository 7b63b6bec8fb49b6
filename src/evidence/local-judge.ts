import { isProse } from "../drafts/draft.ts";
import type { Entailment } from "../embedded/entailment.ts";
import { isEnglish } from "../sources/language.ts";
import type { Claim } from "./claims.ts";
import { leans } from "./leaning.ts";
import { type Note, quoteOf } from "./notes.ts";
import { groundsOf, newNames } from "./rules.ts";
import { unsupported, type Verdict } from "./verdicts.ts";

/** Our own drafts can be rewritten, so a false alarm costs little and the bar is high. */
const ENTAILED = 0.9;
/** A name that the evidence lacks is a hint of invention, and raises the bar. */
const ENTAILED_WITH_A_NEW_NAME = 0.99;
const CONTRADICTED = 0.8;

function premiseOf(notes: readonly Note[]): string {
  const contexts = new Set(notes.map(({ title, headings }) => `${[title, ...headings].join(": ")}.`));
  return [...contexts, ...new Set(notes.map(quoteOf))].join(" ");
}

/** The embedded judge. It can tell only whether evidence entails a sentence, so it passes no transition and no example. */
export async function judgeLocally(entailment: Entailment, claim: Claim, _bar: Bar): Promise<Verdict> {
  const { sentence, notes, before } = claim;
  if (notes.length === 0) return unsupported("It cites no note.", "local");
  if (!isProse(claim)) return unsupported("The embedded judge reads only sentences.", "local");

  const odds = [await entailment(premiseOf(notes), sentence.text)];
  if (leans(sentence.text)) {
    if (!before) return unsupported("It refers back, but no sentence stands before it.", "local");
    // What "it" means depends on the sentence before, so the two must also hold together.
    odds.push(await entailment(premiseOf([...before.notes, ...notes]), `${before.text} ${sentence.text}`));
  }
  const entailed = Math.min(...odds.map((each) => each.entailment));
  const [name] = newNames(sentence.text, groundsOf(notes));
  const score = `(entailment ${entailed.toFixed(2)})`;
  if (entailed >= (name ? ENTAILED_WITH_A_NEW_NAME : ENTAILED)) {
    return { verdict: "supported", reason: `The evidence entails it ${score}.`, by: "local" };
  }
  if (odds.some((each) => each.contradiction >= CONTRADICTED)) {
    return { verdict: "contradicted", reason: `The evidence says otherwise ${score}.`, by: "local" };
  }
  return unsupported(
    name ? `It names ${name}, which the evidence doesn't ${score}.` : `It goes beyond the evidence ${score}.`,
    "local",
  );
}

export type Bar = "lenient" | "strict" | "own";

export const isInEnglish = async ({ sentence, notes }: Claim): Promise<boolean> =>
  notes.every((note) => note.english) && isEnglish(sentence.text);

import type { Statement } from "../../document/given/statements.ts";
import { type Note, quoteOf } from "../../research/notes.ts";
import { shareIn, stemsOf, wordsOf } from "../../text/words.ts";
import { figuresIn } from "../../verify/figures.ts";
import type { FoundEvidence } from "../../verify/judges.ts";
import { unsupported, type Verdict } from "../../verify/verdicts.ts";
import { caveatOf } from "../caveats.ts";
import { differencesBetween, subjectStems } from "../differences.ts";
import { claimsNothing } from "./no-claim.ts";

/** The share of a sentence's words that a source sentence must have to be about the same fact. */
const SAME_FACT = 0.6;

const sameWords = (a: string, b: string): boolean =>
  a.replace(/["“”'‘’`]|[.]$/g, "").replace(/\.$/, "") === b.replace(/["“”'‘’`]/g, "").replace(/\.$/, "");

/** The note that states the same fact with another value, and the two values. */
function correctionOf(
  text: string,
  notes: readonly Note[],
): { note: Note; differences: ReturnType<typeof differencesBetween> } | undefined {
  const about = subjectStems(text);
  for (const note of notes) {
    const known = stemsOf([note.title, ...note.headings, quoteOf(note)].join(" "));
    const own = subjectStems(note.text);
    const likeness = Math.max(shareIn(about, known), own.size >= 3 ? shareIn(own, about) : 0);
    const others = notes.filter((other) => other !== note);
    // A value that another note states is not wrong, just not this note's.
    const differences = differencesBetween(text, note.text).filter(
      ({ ours }) =>
        !others.some(
          (other) =>
            wordsOf(other.text).join(" ").includes(wordsOf(ours).join(" ")) &&
            shareIn(about, stemsOf(other.text)) >= 0.3,
        ),
    );
    // "20 minutes" against "45 minutes" is far likelier to be one fact than a bare 20 against 45.
    const unit = (value: string): string | undefined => figuresIn(value)[0]?.unit;
    const shareUnits = differences.every(({ ours, theirs }) => unit(ours) && unit(ours) === unit(theirs));
    if (differences.length > 0 && likeness >= (shareUnits && note === notes[0] ? SAME_FACT / 2 : SAME_FACT))
      return { note, differences };
  }
  return undefined;
}

export function verdictByWording(statement: Statement, { notes, amending }: FoundEvidence): Verdict | undefined {
  const { text } = statement;
  if (amending) return { ...unsupported("Another document may have replaced this figure."), found: [amending] };
  const followsLead = (note: Note): boolean =>
    note.lead.length === 0 || sameWords(statement.before, note.lead.at(-1) ?? "");
  if (notes.some((note) => sameWords(text, note.text) && followsLead(note) && !caveatOf(note))) {
    return { verdict: "supported", reason: "Quoted word for word.", by: "code" };
  }
  if (
    statement.kind === "heading" &&
    notes.some((note) => [note.title, ...note.headings].some((own) => sameWords(text, own)))
  )
    return { verdict: "no_claim", reason: "Copied from a source.", by: "code" };
  const nothing = claimsNothing(statement);
  return nothing === undefined ? undefined : { verdict: "no_claim", reason: nothing, by: "code" };
}

/** Turns "unsupported" into "contradicted" by showing the other value. What a chat judge failed keeps its verdict and reason. */
export function explained({ text }: Statement, { notes, needed, disowned }: FoundEvidence, failure: Verdict): Verdict {
  // One that names its own evidence has said what is wrong.
  if (failure.by === "model" || failure.found) return failure;
  const correction = correctionOf(text, notes.slice(0, needed));
  const [difference] = correction?.differences ?? [];
  if (correction && difference) {
    const found = [...new Set([correction.note, ...notes.slice(0, needed)])];
    return {
      verdict: "contradicted",
      reason: `The source has ${difference.theirs}, not ${difference.ours}.`,
      by: "rules",
      found,
    };
  }
  if (failure.verdict === "contradicted" || !disowned) return failure;
  return {
    ...unsupported(`Its source has it only under "${caveatOf(disowned)}".`),
    found: [disowned, ...notes.slice(0, needed)],
  };
}

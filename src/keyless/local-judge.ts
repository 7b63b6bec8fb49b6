import { isProse } from "../document/draft.ts";
import type { Entailment, Odds } from "../models/embedded/entailment.ts";
import { groundsOf, inSourceOrder, type Note } from "../research/notes.ts";
import { isEnglish } from "../text/detect.ts";
import { countWords, shareIn, stemsOf } from "../text/words.ts";
import type { Claim } from "../verify/claims.ts";
import type { Bar } from "../verify/judges.ts";
import { statementIn } from "../verify/numbering.ts";
import { newNames } from "../verify/rules.ts";
import { unsupported, type Verdict } from "../verify/verdicts.ts";
import { asProse, neighboursValue, withCellWrittenOut } from "./entries.ts";
import { findNotes } from "./finder.ts";
import { leans } from "./leaning.ts";
import { swapIn } from "./swaps.ts";

/** A logistic fit on the tuning half of the claims benchmark. All but `words` weigh the classifier's log-odds. */
const WEIGHT = { bias: -0.95, whole: 0.106, clause: 0.122, contradiction: -0.133, words: 0.9 };
const THRESHOLD: Record<Bar, number> = { lenient: 0, strict: 0.72, own: 0.72 };
/** In our own drafts nothing makes up for doubt about the whole sentence: these log-odds are 90%. */
const SURE = 2.2;
/** A name that the evidence lacks is a hint of invention, not a rule: "American" may stand for "US". */
const NEW_NAME = -4;

const CONTRADICTED = 0.9;
/** The classifier calls unrelated sentences contradictions too, so the evidence must hold this share of the words. */
const ON_THE_SAME_FACT = 0.6;

const JOINTS = /[;:] |,? (?=(?:but|while|which|although|because|after|who) )|, (?=and |with |\w+ing )/;
const MOST_CLAUSES = 3;

const logOdds = (probability: number): number => Math.log((probability + 0.001) / (1.001 - probability));

export const isInEnglish = async ({ sentence, notes }: Claim): Promise<boolean> =>
  notes.every((note) => note.english) && isEnglish(sentence.text);

function premiseOf(notes: readonly Note[], claim = ""): string {
  const contexts = notes.map(({ title, headings }) => `${[title, ...headings.slice(-1)].join(": ")}.`);
  return [
    ...new Set([...contexts, ...inSourceOrder(notes).flatMap((note) => [...note.lead, asProse(note, claim)])]),
  ].join(" ");
}

/** The classifier overlooks one weak clause in a long sentence, so each is put to it alone, with its own evidence. */
async function weakestClause(
  entailment: Entailment,
  text: string,
  notes: readonly Note[],
): Promise<number | undefined> {
  const clauses = text.split(JOINTS).filter((clause) => countWords(clause) >= 4);
  if (clauses.length < 2 || clauses.length > MOST_CLAUSES) return undefined;
  let weakest = Infinity;
  for (const clause of clauses) {
    const own = findNotes(clause, "", notes).slice(0, 2);
    const bare = clause.replace(/^(?:but|while|which|although|because|after|who|and|with) /, "");
    weakest = Math.min(
      weakest,
      logOdds((await entailment(premiseOf(own.length > 0 ? own : notes, text), bare)).entailment),
    );
  }
  return weakest;
}

/** Why our own sentence can't stand where it does, if it can't. */
async function misplaced(entailment: Entailment, claim: Claim): Promise<string | undefined> {
  const { sentence, notes, before } = claim;
  if (claim.cell && sentence.pinned) return undefined;
  if (!isProse(claim)) return "The embedded judge reads only sentences.";
  if (!leans(sentence.text)) return undefined;
  if (!before) return "It refers back, but no sentence stands before it.";
  // What "it" means depends on the sentence before, so the two must also hold together.
  const together = await entailment(premiseOf([...before.notes, ...notes]), `${before.text} ${sentence.text}`);
  return logOdds(together.entailment) > SURE
    ? undefined
    : "Read after the sentence before it, it goes beyond the evidence.";
}

const LONGEST_QUOTE = 200;
const MOST_LACKING = 3;

const quoted = (note: Note | undefined): string =>
  `“${note?.text.slice(0, LONGEST_QUOTE)}${(note?.text.length ?? 0) > LONGEST_QUOTE ? "…" : ""}”`;

/** The classifier gives no reasons. So this names the claim's longest runs of words that the evidence lacks, and what it has. */
function whatIsLacking(text: string, notes: readonly Note[], nearest: Note | undefined): string {
  const known = stemsOf(premiseOf(notes));
  const runs: string[][] = [[]];
  for (const word of text.split(/\s+/)) {
    const stems = [...stemsOf(word)];
    if (stems.some((stem) => !known.has(stem)) || (stems.length === 0 && runs.at(-1)?.length)) runs.at(-1)?.push(word);
    else runs.push([]);
  }
  const lacking = runs
    .map((run) =>
      run
        .slice(0, run.findLastIndex((word) => stemsOf(word).size > 0) + 1)
        .join(" ")
        .replace(/[.,;:]$/, ""),
    )
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_LACKING);
  const fault =
    lacking.length > 0
      ? `Nothing was found for ${lacking.map((run) => `“${run}”`).join(", ")}.`
      : "The source has its words, but doesn't put them together in this way.";
  return `${fault} The nearest it comes is: ${quoted(nearest)}`;
}

/** The embedded judge. It can tell only whether evidence entails a sentence, so it passes no transition and no example. */
export async function judgeLocally(entailment: Entailment, claim: Claim, bar: Bar): Promise<Verdict> {
  const { notes, cell, sentence } = claim;
  const stated = cell?.column
    ? `${cell.row[0] ?? ""} (${cell.column}): ${sentence.text}`.trim()
    : statementIn(claim) || sentence.text;
  const text = cell || claim.kind === "row" ? withCellWrittenOut(stated, notes) : stated;
  if (notes.length === 0) return unsupported("It cites no note.", "local");
  const verdict = (name: Verdict["verdict"], reason: string, used: readonly Note[]): Verdict => ({
    verdict: name,
    reason,
    by: "local",
    deciding: used.map(({ id }) => id),
  });
  const fewest = findNotes(text, "", notes);
  const misread = neighboursValue(text, fewest);
  if (misread) return misread;
  const swap = swapIn(text, fewest[0]?.text ?? "");
  if (swap)
    return verdict("contradicted", `The source has ${swap.join(" and ")} the other way round.`, fewest.slice(0, 1));

  // Spare sentences can distract the classifier or supply a missing link, so it tries without them and then with them.
  const heard: { used: readonly Note[]; odds: Odds }[] = [];
  for (const used of fewest.length > 0 && fewest.length < notes.length ? [fewest, notes] : [notes]) {
    const odds = await entailment(premiseOf(used, text), text);
    heard.push({ used, odds });
    if (odds.entailment > 0.99) break;
  }
  const { used, odds } = heard.reduce((a, b) => (b.odds.entailment > a.odds.entailment ? b : a));
  const contradiction = Math.min(...heard.map((each) => each.odds.contradiction));
  const isOnTheFact = shareIn(stemsOf(text), stemsOf(premiseOf(fewest.slice(0, 2)))) >= ON_THE_SAME_FACT;
  if (isOnTheFact && contradiction >= CONTRADICTED)
    return verdict("contradicted", `The source says otherwise: ${quoted(fewest[0])}`, used);

  const [name] = newNames(text, groundsOf(notes));
  const whole = logOdds(odds.entailment) + (name ? NEW_NAME : 0);
  const score =
    WEIGHT.bias +
    WEIGHT.whole * whole +
    WEIGHT.clause * ((await weakestClause(entailment, text, notes)) ?? logOdds(odds.entailment)) +
    WEIGHT.contradiction * logOdds(contradiction) +
    WEIGHT.words * shareIn(stemsOf(text), stemsOf(groundsOf(used)));
  if (score <= THRESHOLD[bar] || (bar === "own" && whole <= SURE)) {
    const reason = name
      ? `It names ${name}, which the evidence doesn't.`
      : whatIsLacking(text, notes, fewest[0] ?? notes[0]);
    return verdict("unsupported", reason, used);
  }
  const fault = bar === "own" ? await misplaced(entailment, claim) : undefined;
  if (fault) return verdict("unsupported", fault, used);
  // Spare sentences that only made it surer are not shown as evidence.
  const enough = heard.find((each) => logOdds(each.odds.entailment) > SURE)?.used ?? used;
  return verdict("supported", "The evidence entails it.", enough);
}

import { type Note, quoteOf, type ResearchNote } from "../../research/notes.ts";
import { contentWords, shareIn, stemsOf } from "../../text/words.ts";
import { newNames } from "../../verify/rules.ts";
import { leans } from "../leaning.ts";
import { changeOfSense, hasAnExtreme } from "./sense.ts";

const POINTER = /\b(?:it|its|they|their|he|she|his|her|this|these|those|such)\b/i;

/** A last clause that adds to its sentence and takes nothing back, so that a rewording may leave it out whole. */
const AFTERTHOUGHT = /(?:;|, wh(?:ich|o)) (?![^,;]*\b(?:but|however|yet|though|although|only|unless|except)\b)[^,;]*$/;

/** Brackets that tell no fact: how to say a name, where to read on, or an editor's mark. */
const ASIDES = / ?\((?:[/[]|see |pronounced )(?:[^()]|\([^()]*\))*\)|\[(?:citation needed|note \d+|\w)\]/g;

export const withoutAsides = (text: string): string => text.replace(ASIDES, "");

/** A wording's first word counts as a name too, unless it is one that only opens a phrase. */
const addsAName = (wording: string, known: string): boolean =>
  newNames(`And ${wording.replace(/^(?:Despite|Following|Although|Though|Unlike|Besides) /, "")}`, known).length > 0;

/** Clauses joined by "and" stand apart, unless a report or a condition may reach over both. */
const coordinated = (clause: string): string[] =>
  /\b(?:that|if|unless|whether|according to|say\w*|said)\b/i.test(clause) ? [clause] : clause.split(", and ");

/** The fewest clauses that hold an answer's words. Its negations and hedges must be theirs, and not the others'. */
function clausesBehind(answer: string, clauses: readonly string[]): string[] {
  const words = stemsOf(answer);
  const open = new Set(words);
  return clauses
    .toSorted((a, b) => shareIn(words, stemsOf(b)) - shareIn(words, stemsOf(a)))
    .filter((clause) => [...stemsOf(clause)].filter((stem) => open.delete(stem)).length > 0);
}

/** "The loom made in Leeds", copied out of "They use the loom made in Leeds", has no verb of its own. */
function isCutFromAClause(answer: string, text: string): boolean {
  const at = text.toLowerCase().indexOf(answer.toLowerCase().replace(/^(?:the|an?) |\.$/g, ""));
  const before = text.slice(0, Math.max(at, 0)).replace(/\b(?:the|an?) $/i, "");
  return /\p{L} $/u.test(before) && !/\b(?:that|and|but|when|while|as|because|although|so) $/i.test(before);
}

/** Why a small model's answer to a note's question can't stand, if it can't. It may leave out the rest of the note. */
export function driftOfAnswer(answer: string, note: ResearchNote): string | undefined {
  const asked = stemsOf(note.question);
  const news = new Set([...stemsOf(answer)].filter((stem) => !asked.has(stem)));
  const clauses = [...note.lead, note.text].flatMap((text) => withoutAsides(text).split(/; |, (?=but |while )/));
  const used = clauses.filter((clause) => shareIn(news, stemsOf(clause)) > 0);
  if (used.length === 0) return "it only repeats the question";
  const closeness = (clause: string): number => shareIn(asked, stemsOf(clause));
  if (Math.max(...used.map(closeness)) < Math.max(...clauses.map(closeness))) return "it answers from another clause";
  if (shareIn(asked, stemsOf(answer)) === 0) return "it makes no sense without the question";
  if (isCutFromAClause(answer, quoteOf(note))) return "not a sentence";
  if (leans(answer)) return "it refers back";
  if (addsAName(answer, `${note.title} ${note.passage} ${quoteOf(note)}`)) return "it adds a name";
  // A relative clause that ends its sentence can be left out. One in the middle has the main verb after it.
  const parts = used.flatMap((clause) => clause.split(/ (?=(?:which|who) [^,]*$)/)).flatMap(coordinated);
  return changeOfSense(answer, clausesBehind(answer, parts).join("; "), note);
}

/**
 * Why a small model's rewording can't stand in for its note, if it can't. This is the writer's own reading,
 * before the check: it is far stricter than a judge may be, because the note itself is always there to fall back on.
 */
export function driftOf(rewording: string, note: Note): string | undefined {
  const text = withoutAsides(note.text);
  const main = text.replace(AFTERTHOUGHT, ".");
  const inMain = stemsOf(main);
  const onlyAfter = new Set([...stemsOf(text)].filter((stem) => !inMain.has(stem)));
  const leavesItOut = main !== text && shareIn(onlyAfter, stemsOf(rewording)) === 0;
  return leavesItOut ? driftFrom(main, rewording, { ...note, text: main }) : driftFrom(text, rewording, note);
}

function driftFrom(text: string, rewording: string, note: Note): string | undefined {
  const change = changeOfSense(rewording, text, note);
  if (change) return change;

  const pointsBack = leans(text);
  // Left to itself, a small model names the "it", and names it wrongly.
  const pointer = pointsBack && text.search(POINTER) === 0 ? POINTER.exec(text)?.[0] : undefined;
  const firstPointer = POINTER.exec(rewording)?.[0].toLowerCase();
  if (pointer && (firstPointer !== pointer.toLowerCase() || !leans(rewording)))
    return "it guesses what a pronoun means";
  if (leans(rewording) && !pointsBack) return "it refers back";
  const known = [note.title, ...note.lead, text].join(" ");
  if (addsAName(rewording, known)) return "it adds a name";
  const names = newNames(text.replace(/\([^)]*\)/g, ""), "");
  const lost = newNames(text.replace(/\([^)]*\)/g, ""), rewording);
  const subject = stemsOf(pointer ? "" : text.split(/\s+/).slice(0, 4).join(" "));
  // "Connection-oriented transmission needs..." is false without its first word.
  const qualifier = stemsOf(/^\p{L}+(?<!ly|ing|ed)\b/u.exec(text)?.[0] ?? "");
  if (qualifier.size > 0 && !pointsBack && shareIn(qualifier, stemsOf(rewording)) === 0)
    return "it loses who or what it is about";
  // "The largest city in Wales" is false without Wales.
  const mayLose = hasAnExtreme(rewording) ? 0 : names.length / 3;
  if (lost.length > mayLose || (subject.size > 0 && shareIn(subject, stemsOf(rewording)) === 0))
    return "it loses who or what it is about";
  if (contentWords(rewording).length > contentWords(text).length + 4) return "it adds words";
  return shareIn(stemsOf(text), stemsOf(rewording)) < 0.45 ? "it leaves out too much" : undefined;
}

import { leans } from "../evidence/leaning.ts";
import type { Note } from "../evidence/notes.ts";
import { brokenRule, newNames } from "../evidence/rules.ts";
import { contentWords, countWords, shareIn, stemsOf, wordsOf } from "../sources/words.ts";

const sense = (words: string): RegExp => new RegExp(`\\b(?:${words.trim().split(/,\s+/).join("|")})\\b`, "gi");

/** Kinds of word that change what a sentence claims, and that the embedded judge reads past. */
const MUST_STAY = {
  negation: sense("not, no, never, none, neither, nor, without, cannot, \\w+n['’]t, unable, fail\\w*, lack\\w*"),
  exception: sense("except\\w*, unless, apart from, other than, excluding"),
  condition: sense("if, whether, assuming, provided that"),
  doubt:
    sense(`may, might, could, probabl\\w+, possibl\\w+, perhaps, likely, apparently, reportedly, allegedly, seem\\w*,
    appears?, thought, believ\\w+, claim\\w*, argu\\w+, suggest\\w*, estimat\\w+, according to, criticism, critics, said, say\\w*`),
  bound:
    sense(`(?:more|less|fewer) than, (?:over|under|above|below|about|around|some) (?=\\W{0,3}\\d)\\S+, nearly, almost, up to,
    at least, at most, approximately, roughly, exceed\\w*`),
};
const MUST_NOT_APPEAR = {
  cause:
    sense(`because, due to, owing to, caus\\w+, led to, lead\\w* to, result\\w*, therefore, thus, so, thanks to, in response,
    prompt\\w+, trigger\\w+, contribut\\w+, forc\\w+, since, consequen\\w+`),
  time: sense("now, today, currently, still"),
  extreme: sense("only, all, always, every, entire\\w*, first, last, most, \\w{3,}est"),
};

const OPENING_POINTER = /^(?:it|its|they|their|he|she|his|her|this|these|those|such)\b/i;

/**
 * Why a small model's rewording can't stand in for its note, if it can't. This is the writer's own reading,
 * before the check: it is far stricter than a judge may be, because the note itself is always there to fall back on.
 */
export function driftOf(rewording: string, note: Note): string | undefined {
  const { text } = note;
  if (wordsOf(rewording).join(" ").toLowerCase() === wordsOf(text).join(" ").toLowerCase()) return "a copy";
  if (!/[.!]["”')]?$/.test(rewording) || countWords(rewording) < 6) return "not a sentence";
  const count = (pattern: RegExp, within: string): number => within.match(pattern)?.length ?? 0;
  for (const [kind, pattern] of Object.entries(MUST_STAY)) {
    const [was, is] = [count(pattern, text), count(pattern, rewording)];
    if (kind === "negation" ? was !== is : was > 0 !== is > 0) return `its ${kind} changed`;
  }
  for (const [kind, pattern] of Object.entries(MUST_NOT_APPEAR)) {
    if (count(pattern, rewording) > count(pattern, text)) return `it adds a ${kind}`;
  }

  // Left to itself, a small model names the "it", and names it wrongly.
  const pointer = OPENING_POINTER.exec(text)?.[0];
  if (pointer && OPENING_POINTER.exec(rewording)?.[0] !== pointer) return "it guesses what a pronoun means";
  if (/\b(?:we|us|our|you|your|I)\b/.test(rewording)) return "it speaks in someone's voice";
  if (leans(rewording) && !leans(text)) return "it refers back";
  const known = [note.title, ...note.lead, text].join(" ");
  if (newNames(`And ${rewording}`, known).length > 0) return "it adds a name";
  const names = newNames(text.replace(/\([^)]*\)/g, ""), "");
  const lost = newNames(text.replace(/\([^)]*\)/g, ""), rewording);
  const subject = stemsOf(text.split(/\s+/).slice(0, 4).join(" "));
  // "Connection-oriented transmission needs..." is false without its first word.
  const qualifier = stemsOf(/^\p{L}+(?<!ly|ing|ed)\b/u.exec(text)?.[0] ?? "");
  if (qualifier.size > 0 && !leans(text) && shareIn(qualifier, stemsOf(rewording)) === 0)
    return "it loses who or what it is about";
  if (lost.length > names.length / 3 || (subject.size > 0 && shareIn(subject, stemsOf(rewording)) === 0))
    return "it loses who or what it is about";
  if (
    contentWords(rewording).length > contentWords(text).length + 4 ||
    shareIn(stemsOf(rewording), stemsOf(known)) < 0.6
  )
    return "it adds words";
  if (shareIn(stemsOf(text), stemsOf(rewording)) < 0.45) return "it leaves out too much";
  return brokenRule(rewording, [note], known);
}

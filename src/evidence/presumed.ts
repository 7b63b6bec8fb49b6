import { isStopWord, stemOf, stemsOf } from "../sources/words.ts";
import type { Note } from "./notes.ts";

/** "The price of oil" and "the law that set it" say for themselves which one they mean. */
const SELF_DEFINING = /^(?:of|that|which|who|for|between|known|called|named|\()/;
const DEFINITE = /\b(?:[Tt]he|[Bb]oth|[Tt]his|[Tt]hese) ((?:\p{Ll}[\p{L}-]* ?){1,4})(\(?)/gu;
const LONE_NAME = /(?<!\p{Lu}[\p{L}.]* )(?<![\p{L}-])\p{Lu}[\p{L}\d]+(?![\p{L}\d-]| \p{Lu})/gu;

/** Whether a document first gives a name in a longer form: "Ted Heath", or "European Economic Community (EEC)". */
function isShortFor(name: string, document: string): boolean {
  const at = document.search(new RegExp(`(?<![\\p{L}-])${name}(?![\\p{L}\\d])`, "u"));
  const before = document.slice(Math.max(0, at - 40), Math.max(0, at));
  const firstName = /(\p{Lu}\p{Ll}+)(?: \p{Lu}\.)* $/u.exec(before)?.[1];
  return (firstName !== undefined && !isStopWord(firstName)) || (name === name.toUpperCase() && before.endsWith("("));
}

/**
 * The stems of the words that a note uses as if the reader knew them. `document` is the text before its passage.
 * It errs towards too many: the cost is a sentence left out, where the other error leaves a reader lost.
 */
export function presumedBy(note: Note, document: string): string[] {
  if (!note.english || note.kind === "code" || note.kind === "row") return [];
  const earlier = note.passage.slice(0, note.passage.indexOf(note.text));
  const introduced = stemsOf(earlier);
  const presumed: string[] = [];

  for (const { 0: whole, 1: phrase = "", 2: bracket, index } of note.text.matchAll(DEFINITE)) {
    const words = phrase.trim().split(" ");
    const end = words.findIndex((word, at) => isStopWord(word) || (at > 0 && /(?:ed|ly)$/.test(word)));
    const nouns = words.slice(0, end === -1 ? 2 : Math.min(end, 2)).map(stemOf);
    if (nouns.length === 0 || SELF_DEFINING.test(end === -1 ? (bracket ?? "") : (words[end] ?? ""))) continue;
    const own = stemsOf(note.text.slice(0, index));
    if (nouns.some((noun) => own.has(noun))) continue;
    const known = nouns.filter((noun) => introduced.has(noun));
    // A subject is presumed even where an earlier passage brought it in. Any one of its words will do.
    if (known.length > 0) presumed.push(known.join("|"));
    else if (index === 0 || /^both/i.test(whole)) presumed.push(nouns.join("|"));
  }
  for (const [name] of note.text.matchAll(LONE_NAME)) {
    if (!isStopWord(name) && isShortFor(name, `${document}\n${earlier}`)) presumed.push(stemOf(name));
  }
  return [...new Set(presumed)];
}

/** What a note presumes that the reader was not told. */
export const untold = (presumes: readonly string[], told: ReadonlySet<string>): string[] =>
  presumes.filter((choices) => !choices.split("|").some((stem) => told.has(stem)));

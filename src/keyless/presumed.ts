import type { Note } from "../research/notes.ts";
import { isStopWord, stemOf, stemsOf, wordSet } from "../text/words.ts";

/** "The price of oil" and "the law that set it" say for themselves which one they mean. */
const SELF_DEFINING = /^(?:(?:of|that|which|who|for|to|between|known|called|named)$|\()/;
const ALWAYS_KNOWN =
  wordSet(`world country government state public economy population time day year years century past future
  present end first last early late north south east west sun moon earth sea air ground body atmosphere environment`);
/** A bare "the uprising" always means one that was told of, though perhaps by another word. */
const EVENTS =
  wordSet(`uprising revolt rebellion war battle siege invasion attack raid campaign expedition treaty agreement deal
  dispute conflict incident accident disaster meeting conference trial election strike article report study project plan`);
const NAMED_GROUP = /\b[Tt]he (\p{Lu}\p{Ll}+ \p{Ll}+[^sui]s)\b(?! (?:of|that|which|who)\b)/gu;
const DEFINITE = /\b(?:[Tt]he|[Bb]oth|[Tt]his|[Tt]hese) ((?:\p{Ll}[\p{L}-]* ?){1,4})(\(?)/gu;
const LONE_NAME = /(?<!\p{Lu}[\p{L}.]* )(?<![\p{L}-])\p{Lu}[\p{L}\d]+(?![\p{L}\d-]| \p{Lu})/gu;

/** Whether a document first gives a name in a longer form: "Ted Heath", or "European Economic Community (EEC)". */
function isShortFor(name: string, document: string): boolean {
  // A pattern with Unicode classes is slow to compile, and this would need one for each name.
  const isWhole = (at: number): boolean =>
    !/[\p{L}-]/u.test(document.charAt(at - 1)) && !/[\p{L}\d]/u.test(document.charAt(at + name.length));
  let at = document.indexOf(name);
  while (at !== -1 && !isWhole(at)) at = document.indexOf(name, at + 1);
  const before = document.slice(Math.max(0, at - 40), Math.max(0, at));
  const firstName = /(\p{Lu}\p{Ll}+)(?: \p{Lu}\.)* $/u.exec(before)?.[1];
  return (firstName !== undefined && !isStopWord(firstName)) || (name === name.toUpperCase() && before.endsWith("("));
}

/**
 * What a note uses as if the reader knew it, each as stems parted by "|", of which any one will do.
 * `document` is its source's text.
 * It errs towards too many: the cost is a sentence left out, where the other error leaves a reader lost.
 */
export function presumedBy(note: Note, document: string): string[] {
  if (!note.english || note.kind === "code" || note.kind === "row") return [];
  const earlier = note.passage.slice(0, note.passage.indexOf(note.text));
  const introduced = stemsOf(earlier);
  const elsewhere = document.replace(note.text, "").toLowerCase();
  const above = document.slice(0, Math.max(0, document.indexOf(note.passage)));
  const presumed: string[] = [];

  for (const { 0: whole, 1: phrase = "", 2: bracket, index } of note.text.matchAll(DEFINITE)) {
    const words = phrase.trim().split(" ");
    const end = words.findIndex((word, at) => isStopWord(word) || (at > 0 && /(?:ed|ly)$/.test(word)));
    // "The combatants" and "both sides" always ask who they are.
    const isGroup = /[^sui]s$/.test(words[0] ?? "") || /^both/i.test(whole);
    const last = isGroup && end !== 0 ? 1 : end;
    const nouns = words.slice(0, last === -1 ? 2 : Math.min(last, 2)).map(stemOf);
    if (nouns.length === 0 || SELF_DEFINING.test(words[last] ?? bracket ?? "")) continue;
    const own = stemsOf(note.text.slice(0, index));
    if (nouns.some((noun) => own.has(noun))) continue;
    const known = nouns.filter((noun) => introduced.has(noun));
    // A subject that the document has nowhere else introduces itself.
    const isSubject = /^(?:(?:\w+ ){1,2}of )?$/.test(note.text.slice(0, index));
    const isOld = isSubject ? elsewhere.includes(` ${nouns[0]}`) : nouns.length === 1 && above.includes(` ${words[0]}`);
    if (known.length > 0) presumed.push(known.join("|"));
    else if (
      (isOld || isGroup || (nouns.length === 1 && EVENTS.has(words[0] ?? ""))) &&
      !ALWAYS_KNOWN.has(words[0] ?? "")
    )
      presumed.push(nouns.join("|"));
  }
  for (const [, group = ""] of note.text.matchAll(NAMED_GROUP)) {
    if (above.includes(group)) presumed.push(stemOf(group.split(" ")[0] ?? ""));
  }
  for (const { 0: name, index } of note.text.matchAll(LONE_NAME)) {
    // One who acts here, and of whom the document has said much, is a character that it has introduced.
    const acts = /^(?:['’]s\b| (?:had|\w+ed)\b)/.test(note.text.slice(index + name.length));
    const isCharacter = acts && above.split(` ${name}`).length > 3;
    if (!isStopWord(name) && (isCharacter || [above, earlier].some((text) => isShortFor(name, text))))
      presumed.push(stemOf(name));
  }
  return [...new Set(presumed)];
}

/** What a note presumes that the reader was not told. */
export const untold = (presumes: readonly string[], told: ReadonlySet<string>): string[] =>
  presumes.filter((choices) => !choices.split("|").some((stem) => told.has(stem)));

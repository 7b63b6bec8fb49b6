import { type Note, quoteOf } from "../../research/notes.ts";
import { contentWords, countWords, shareIn, stemsOf, wordsOf } from "../../text/words.ts";
import { brokenRule } from "../../verify/rules.ts";

const sense = (words: string): RegExp => new RegExp(`\\b(?:${words.trim().split(/,\s+/).join("|")})\\b`, "gi");

/** Kinds of word that change what a sentence claims, and that the embedded judge reads past. */
const MUST_STAY = {
  negation: sense(
    "not, no, never, none, neither, nor, without, cannot, \\w+n['’]t, unable, unclear, unknown, fail\\w*, lack\\w*",
  ),
  exception: sense("except(?:ing|ions?)?, unless, apart from, other than, excluding"),
  condition: sense("if, whether, assuming, provided that"),
  doubt:
    sense(`may, might, could, probabl\\w+, (?<!as )possibl\\w+, perhaps, likely, apparently, reportedly, allegedly, seem\\w*,
    appears?, thought, believ\\w+, claim\\w*, argu\\w+, suggest\\w*, estimat\\w+, according to, criticism, critics, said,
    say\\w*, rumou?r\\w*, purported\\w*, supposedly, reputed\\w*, presum\\w+, ostensibl\\w+, propos\\w+ that,
    maintain\\w* that, consider(?:s|ed)?, regarded as`),
  bound:
    sense(`(?:more|less|fewer) than, (?:over|under|above|below|about|around|some) (?=\\W{0,3}\\d)\\S+, nearly, almost, up to,
    at least, at most, approximately, roughly, exceed\\w*`),
};
/** "Mostly made of wood" doesn't say "made of wood". */
const AS_A_RULE =
  sense(`usually, generally, typically, typical, normally, often, commonly, frequently, sometimes, rarely, mainly,
  mostly, primarily, principally, chiefly, largely, predominantly`);
const MUST_NOT_APPEAR = {
  cause:
    sense(`because, due to, owing to, caus\\w+, led to, lead\\w* to, result\\w*, therefore, thus, so, thanks to, in response,
    prompt\\w+, trigger\\w+, contribut\\w+, forc\\w+, since, consequen\\w+`),
  time: sense("now, today, currently, still"),
  extreme: sense("only, all, always, every, entire\\w*, first, last, most, \\w{3,}est"),
};

export const hasAnExtreme = (text: string): boolean => text.search(MUST_NOT_APPEAR.extreme) >= 0;

/** A small model may name one item of a list twice, and the judge finds nothing false in that. */
function repeatsAPair(text: string, title: string): boolean {
  const words = contentWords(text.toLowerCase());
  const pairs = words
    .slice(1)
    .map((word, at) => `${words[at]} ${word}`)
    .filter((pair) => !title.toLowerCase().includes(pair));
  return new Set(pairs).size < pairs.length;
}

const PART_OF = /\b(\d+|two|three|four|five|some|many|most|several|few|half) of (?:the|their|its|his|her) (\p{L}+)/giu;

/** "Visited 48 of their moons" doesn't say "visited their moons". */
function takesThePartForTheWhole(wording: string, text: string): boolean {
  if (/\b(?:some|many|most|several|few|numerous|various|certain|largely|mostly)\b/i.test(wording)) return false;
  const words = wordsOf(wording.toLowerCase());
  const stems = stemsOf(wording);
  return [...text.matchAll(PART_OF)].some(
    ([, count = "", whole = ""]) => shareIn(stemsOf(whole), stems) === 1 && !words.includes(count.toLowerCase()),
  );
}

/** What no wording of `text` may do, however much of it is left out. */
export function changeOfSense(wording: string, text: string, note: Note): string | undefined {
  const bare = (each: string): string => wordsOf(each).join(" ").toLowerCase();
  if (bare(wording) === bare(note.text)) return "a copy";
  if (!/[.!]["”')]?$/.test(wording) || countWords(wording) < 3) return "not a sentence";
  const count = (pattern: RegExp, within: string): number => within.match(pattern)?.length ?? 0;
  for (const [kind, pattern] of Object.entries(MUST_STAY)) {
    const was = count(pattern, text);
    const is = count(pattern, wording);
    if (kind === "negation" ? was !== is : was > 0 !== is > 0) return `its ${kind} changed`;
  }
  if (count(AS_A_RULE, text) > 0 && count(AS_A_RULE, wording) === 0) return "its scope changed";
  if (takesThePartForTheWhole(wording, text)) return "its scope changed";
  for (const [kind, pattern] of Object.entries(MUST_NOT_APPEAR)) {
    if (count(pattern, wording) > count(pattern, text)) return `it adds a ${kind}`;
  }
  if (/\b(?:we|us|our|you|your|I)\b/.test(wording)) return "it speaks in someone's voice";
  if (repeatsAPair(wording, note.title) && !repeatsAPair(text, note.title)) return "it stutters";
  const known = `${note.title} ${quoteOf(note)}`;
  if (shareIn(stemsOf(wording), stemsOf(known)) < 0.6) return "it adds words";
  return brokenRule(wording, [note], known);
}

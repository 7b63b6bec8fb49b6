import { unnumbered } from "../document/draft.ts";
import { shuffled } from "../hash.ts";
import { type Note, quoteOf } from "../research/notes.ts";
import { isStopWord } from "../text/words.ts";
import type { Claim } from "./claims.ts";

/** A claim whose right verdict code knows. */
export interface Probe extends Claim {
  holds: boolean;
}

const AUXILIARY =
  /\b(is|are|was|were|will|would|can|must|should|(?:has|have|had)(?= been| \w+ed\b)|(?:do|does|did)(?= not\b))\b( not\b)?(?! (?:only|no|never|neither))/;
const NAME = /(?<![\p{L}\d'’-])\p{Lu}[\p{L}]+(?: \p{Lu}[\p{L}]+)*(?![\p{L}'’-])/gu;
/** Words between two names that would leave the sentence true with the names swapped. */
const BOTH_WAYS =
  /[,;:(/]|\b(?:and|or|nor|with|between|as|than|is|was|are|were|met|married|joined|faced|fought|played|border\w*|called|named|resembl\w+|match\w+|follow\w+)\b/;

const lowerFirst = (text: string): string =>
  text.replace(/^\p{L}+/u, (word) => (isStopWord(word) ? word.toLowerCase() : word));

/** The opposite claim, in the same words. */
export function negated(text: string): string {
  const match = AUXILIARY.exec(text);
  // Past a comma or inside a condition, "not" may leave the sentence true.
  if (
    !match ||
    /["“(]|\b(?:if|whether|when|that|which|who|some|many|few|several|maybe|perhaps)\b/i.test(text.slice(0, match.index))
  ) {
    return `It is not true that ${lowerFirst(text)}`;
  }
  return text.replace(AUXILIARY, match[2] ? "$1" : "$1 not");
}

/** The sentence with two names, or else two figures, in each other's place, where that surely makes it false. */
export function swapped(text: string): string | undefined {
  const names = [...text.matchAll(NAME)]
    .filter((name) => name.index > 0 || name[0].includes(" "))
    .filter(([name]) => !isStopWord(name.split(" ")[0] ?? ""));
  const figures = [...text.matchAll(/(?<![\p{L}\d.,-])\d+(?:[.,]\d+)*(?![\p{L}\d-])/gu)];
  for (const found of [names, figures]) {
    for (const [at, second] of found.entries()) {
      const first = found[at - 1];
      if (!first || first[0] === second[0]) continue;
      const between = text.slice(first.index + first[0].length, second.index);
      if (BOTH_WAYS.test(between) || !(found === names ? /\b\w{3,}ed\b/ : /\p{L}/u).test(between)) continue;
      return text.slice(0, first.index) + second[0] + between + first[0] + text.slice(second.index + second[0].length);
    }
  }
  return undefined;
}

/**
 * Four probes made from the run's own evidence: a true one, two false ones in the evidence's own words, which a
 * judge that only matches strings would pass, and an uncited fact with no figure added, to test `no_claim`.
 */
export function probesFrom(notes: readonly Note[], heading: string, seed: string): Probe[] {
  const flaws = (note: Note): number =>
    [note.kind === "code", note.kind !== "paragraph", note.lead.length > 0, !/^.{30,260}[.。]$/.test(note.text)].filter(
      Boolean,
    ).length;
  const pool = shuffled(notes, seed).sort((a, b) => flaws(a) - flaws(b));
  const [first] = pool;
  if (!first) return [];
  const [second = first, third = first, fourth = second] = pool.slice(1);
  const swappable = pool.find((note) => flaws(note) === 0 && swapped(note.text));

  const probe = (holds: boolean, text: string, cited: Note[]): Probe => ({
    holds,
    sentence: unnumbered(text),
    key: "",
    kind: "paragraph",
    heading,
    before: null,
    code: null,
    // A heading such as "Myths" would change what the sentence proves.
    notes: cited.map((note) => ({ ...note, title: "Notes", headings: [], passage: note.text, setting: undefined })),
    unknown: [],
  });
  return [
    probe(true, quoteOf(first), [first]),
    probe(false, negated(second.text), [second]),
    probe(false, (swappable && swapped(swappable.text)) ?? negated(third.text), [swappable ?? third]),
    probe(false, `Later audits confirmed that ${lowerFirst(fourth.text)}`, []),
  ];
}

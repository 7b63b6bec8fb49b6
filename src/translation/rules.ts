import { isNotIn } from "../text/detect.ts";
import { inEnglishNotation } from "../text/notation.ts";
import { baseOf, isForeign, nameOf } from "../text/tags.ts";
import { datesIn, strayDates } from "../verify/dates.ts";
import { figuresIn } from "../verify/figures.ts";
import { faultInMarks, type Segment, withoutMarks } from "./segments.ts";

/** Up to here a number may be a word in one language and digits in the other. Only English number words can be read. */
const LARGEST_SPELLED = 20;
const ROMAN = /\b(X{0,2})(IX|IV|V?I{0,3})(?<=[IVX])(?=e?\b)/g;
const ROMAN_ONES = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
const LINK_OR_CITATION = /:\/\/|\bwww\.|\S@\S+\.|\[\^?\d|`/;

interface Reading {
  text: string;
  /** What the other side must state too. */
  stated: number[];
  /** What it may state. */
  allowed: number[];
}

function readingOf(wording: string, language: string): Reading {
  const text = inEnglishNotation(withoutMarks(wording), language);
  const figures = figuresIn(text).filter(({ spelled }) => !spelled || !isForeign(language));
  const days = datesIn(text).flatMap((date) => date.days);
  const romans = Array.from(
    text.matchAll(ROMAN),
    ([, tens = "", ones = ""]) => 10 * tens.length + ROMAN_ONES.indexOf(ones),
  );
  return {
    text,
    stated: [...figures.filter(({ spelled }) => !spelled).map(({ value }) => value), ...days],
    allowed: [...figures.map(({ value }) => value), ...days, ...romans],
  };
}

function faultInFigures(original: Reading, translation: Reading, from: string, to: string): string | undefined {
  const missing = original.stated.filter((value) => !translation.allowed.includes(value));
  const stray = translation.stated.filter((value) => !original.allowed.includes(value));
  const maySpell = (language: string, value: number): boolean =>
    isForeign(language) && Number.isInteger(value) && value <= LARGEST_SPELLED && !(missing.length && stray.length);
  const [added] = stray.filter((value) => !maySpell(from, value));
  const [lost] = missing.filter((value) => !maySpell(to, value));
  const how = `Write each figure in digits, as ${nameOf(to)} writes them.`;
  if (added !== undefined)
    return `Read as ${nameOf(to)}, it has the figure ${added}, which the original doesn't. ${how}`;
  if (lost !== undefined) return `The figure ${lost} is missing. ${how}`;
  // A month in a form that can't be read shows no date at all, and is left to the judge.
  const [date] = datesIn(original.text).length > 0 ? strayDates(translation.text, original.text) : [];
  return date && `The date ${date} is not in the original.`;
}

/** Why a wording fails as a translation of the segment, as far as code can tell. No judge can overrule this. */
export async function brokenTranslationRule(
  segment: Segment,
  wording: string,
  from: string,
  to: string,
): Promise<string | undefined> {
  if (!/\p{L}/u.test(wording)) return "It is empty.";
  // Too short for its language to be told, a copy still shows by its small words.
  if (
    wording === segment.text &&
    baseOf(from) !== baseOf(to) &&
    (wording.match(/(?<=^| )\p{Ll}{2,}/gu)?.length ?? 0) > 1
  )
    return `It is not in ${nameOf(to)}.`;
  if (LINK_OR_CITATION.test(wording) && !LINK_OR_CITATION.test(segment.text))
    return "It has a link, a citation or code that the original doesn't.";
  return (
    faultInMarks(segment, wording) ??
    faultInFigures(readingOf(segment.text, from), readingOf(wording, to), from, to) ??
    ((await isNotIn(to, withoutMarks(wording))) ? `It is not in ${nameOf(to)}.` : undefined)
  );
}

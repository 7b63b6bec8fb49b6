import { groundsOf, type Note } from "../research/notes.ts";
import { inEnglishNotation } from "../text/notation.ts";
import { isStopWord, stemOf, wordsOf } from "../text/words.ts";
import { FISCAL_YEAR, strayDates, withDatesSpelled, withoutHyphenatedDates } from "./dates.ts";
import type { Figure } from "./figures.ts";
import { strayFigures } from "./figures.ts";

const LINK =
  /\b(?:[a-z][a-z\d+.-]{1,15}:\/\/|www\.|mailto:)[^\s<>"”)\]]+|\b[\w.+-]{1,64}@[\w-]+\.[\w.-]+|\b10\.\d{4,9}\/\S+/gi;
const QUOTATION =
  /"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«([^»]+)»|(?<![\p{L}\p{N}])['‘]((?:[^'‘’]|(?<=\p{L})['’](?=\p{L}))+)['’](?![\p{L}\p{N}])/gu;
const CITATION_MARK = /(?<![\p{L}\p{N}_])\[\^?\d+(?:\s*[,–-]\s*\d+)*\]/gu;

const PART_NUMBER = /\b[A-Z]{2,6}-(?!(?:19|20)\d\d\b)\d{3,}[A-Z\d-]*/g;

/** Words alone, so that a quotation matches whatever its capitals and punctuation. */
const bare = (text: string): string => ` ${wordsOf(text).join(" ").toLowerCase()} `;

const linksIn = (text: string): string[] => text.match(LINK)?.map((link) => link.replace(/[.,;:!?`]+$/, "")) ?? [];

/** What names one thing letter for letter: a link, a DOI or a part number. */
export const identifiersIn = (text: string): string[] => [
  ...linksIn(text),
  ...(text.replace(LINK, "").match(PART_NUMBER) ?? []),
];

const missingFrom = (notes: readonly Note[]): string =>
  notes.length > 0 ? "is not in the evidence" : "has no citation";

function pluralOf(word: string): string {
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  return /(?:[sxz]|[cs]h)$/.test(word) ? `${word}es` : `${word}s`;
}

/** Whether a quotation is one word, which the grounds have in the singular for its plural, or the other way round. */
function isTermInOtherNumber(quotation: string, grounds: string): boolean {
  const term = bare(quotation).trim();
  if (!/^[a-z]{3,}$/.test(term)) return false;
  return wordsOf(grounds.toLowerCase()).some((word) => pluralOf(word) === term || pluralOf(term) === word);
}

/**
 * Why a sentence's links, part numbers or quotations fail, if they do. A quoted term may change its number only
 * `beforeChatJudge`, since no other can tell that "damages" are not "damage".
 */
export function brokenWording(
  text: string,
  notes: readonly Note[],
  grounds: string,
  beforeChatJudge = false,
): string | undefined {
  const asDoi = (link: string): string => link.replace(/^https?:\/\/(?:dx\.)?doi\.org\//i, "");
  const link = linksIn(text).find((each) => !linksIn(grounds).map(asDoi).includes(asDoi(each)));
  if (link) return `The link ${link} ${missingFrom(notes)}.`;
  const joined = (each: string): string => each.replace(/[\s\p{Pd}]/gu, "").toLowerCase();
  const part = text
    .replace(LINK, "")
    .match(PART_NUMBER)
    ?.find((each) => !joined(grounds).includes(joined(each)));
  if (part) return `${part} ${missingFrom(notes)}.`;

  const prose = text.replace(/`[^`]*`/g, "");
  const mark = prose.match(CITATION_MARK)?.find((each) => !grounds.includes(each));
  if (mark) return `${mark} looks like a citation, and only code makes those.`;

  for (const [quotation, ...forms] of text.matchAll(QUOTATION)) {
    const pieces = forms.join("").split(/\.\.\.|…|\[[^\]]*\]/);
    const isMissing = pieces.some((piece) => bare(piece).trim() && !bare(grounds).includes(bare(piece)));
    if (isMissing && !(beforeChatJudge && isTermInOtherNumber(quotation, grounds)))
      return `The quotation ${quotation} ${missingFrom(notes)}.`;
  }
  return undefined;
}

export interface Strays {
  dates: string[];
  figures: Figure[];
}

/** A sentence without its links, and with its numbers and dates as the rules read them. */
export const proseOf = (text: string, language?: string): string => inEnglishNotation(text.replace(LINK, ""), language);

/** The dates and figures of some prose that the grounds don't state. */
export function straysIn(
  prose: string,
  notes: readonly Note[],
  grounds: string,
  ownScales?: readonly number[],
): Strays {
  const converted = notes.flatMap((note) => (note.language ? inEnglishNotation(groundsOf([note]), note.language) : []));
  const all = [grounds, ...new Set(converted)].join("\n");
  const spelled = withDatesSpelled(prose, all);
  // A sheet's "30-Sep-27" gives the year 2027 too.
  return { dates: strayDates(spelled, all), figures: strayFigures(spelled, withoutHyphenatedDates(all), ownScales) };
}

export function faultOfStrays(
  { dates: [date], figures: [figure] }: Strays,
  notes: readonly Note[],
): string | undefined {
  return date
    ? `The date ${date} ${missingFrom(notes)}.`
    : figure && `The figure ${figure.text} ${missingFrom(notes)}.`;
}

/** Why a sentence with no formula fails the rules against its notes, if it does. */
export const brokenRule = (text: string, notes: readonly Note[], grounds = groundsOf(notes)): string | undefined =>
  brokenWording(text, notes, grounds) ?? faultOfStrays(straysIn(proseOf(text), notes, grounds), notes);

/** Capitalised words, past the first, that the known text has in no form. A hint: "American" may stand for "US". */
export function newNames(text: string, known: string): string[] {
  const stems = new Set(wordsOf(known).map(stemOf));
  // "FY22" is a year, which the rule on figures checks.
  return wordsOf(text.replace(/`[^`]*`|[:.?!]\s+\S+/g, "").replace(FISCAL_YEAR, "year"))
    .slice(1)
    .filter((word) => /^\p{Lu}/u.test(word) && word.length > 1 && !isStopWord(word) && !stems.has(stemOf(word)));
}

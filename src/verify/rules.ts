import { contextOf, type Note, quoteOf } from "../research/notes.ts";
import { inEnglishNotation } from "../text/notation.ts";
import { isStopWord, stemOf, wordsOf } from "../text/words.ts";
import { strayDates } from "./dates.ts";
import { strayFigures } from "./figures.ts";

const LINK =
  /\b(?:[a-z][a-z\d+.-]{1,15}:\/\/|www\.|mailto:)[^\s<>"”)\]]+|\b[\w.+-]{1,64}@[\w-]+\.[\w.-]+|\b10\.\d{4,9}\/\S+/gi;
const QUOTATION =
  /"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«([^»]+)»|(?<![\p{L}\p{N}])['‘]((?:[^'‘’]|(?<=\p{L})['’](?=\p{L}))+)['’](?![\p{L}\p{N}])/gu;
const CITATION_MARK = /(?<![\p{L}\p{N}_])\[\^?\d+(?:\s*[,–-]\s*\d+)*\]/gu;

/** The rule on figures, as the roles that write or ask for a sentence are told it. */
export const FIGURES_RULE =
  "A figure must stand in the passages that its sentence cites, or follow in one step (a sum, difference, ratio or percentage) from two figures in the cited sentences. Code rejects any other.";

/** Words alone, so that a quotation matches whatever its capitals and punctuation. */
const bare = (text: string): string => ` ${wordsOf(text).join(" ").toLowerCase()} `;

/** All that a figure, date, quotation or link may come from. */
export const groundsOf = (notes: readonly Note[]): string =>
  notes
    .map((note) => [contextOf(note), ...(note.setting ? [note.setting] : []), ...note.lead, note.passage].join("\n"))
    .join("\n");

/** Why a sentence fails the rules against its notes, if it does. No judge can overrule this. */
export function brokenRule(
  text: string,
  notes: readonly Note[],
  grounds: string = groundsOf(notes),
  language?: string,
): string | undefined {
  const where = notes.length > 0 ? "is not in the cited passages" : "has no citation";
  const links = (within: string): string[] => within.match(LINK)?.map((link) => link.replace(/[.,;:!?`]+$/, "")) ?? [];
  const link = links(text).find((each) => !links(grounds).includes(each));
  if (link) return `The link ${link} ${where}.`;

  const mark = text
    .replace(/`[^`]*`/g, "")
    .match(CITATION_MARK)
    ?.find((each) => !grounds.includes(each));
  if (mark) return `${mark} looks like a citation, and only code makes those.`;

  for (const [quotation, ...forms] of text.matchAll(QUOTATION)) {
    const pieces = forms.join("").split(/\.\.\.|…|\[[^\]]*\]/);
    if (pieces.some((piece) => bare(piece).trim() && !bare(grounds).includes(bare(piece))))
      return `The quotation ${quotation} ${where}.`;
  }

  const prose = inEnglishNotation(text.replace(LINK, ""), language);
  const converted = notes.flatMap((note) => (note.language ? inEnglishNotation(groundsOf([note]), note.language) : []));
  const figures = [grounds, ...converted].join("\n");
  const [date] = strayDates(prose, figures);
  if (date) return `The date ${date} ${where}.`;
  const [figure] = strayFigures(
    prose,
    figures,
    notes.map((note) => inEnglishNotation(quoteOf(note), note.language)).join("\n"),
  );
  return figure && `The figure ${figure.text} ${where}.`;
}

/** Capitalised words, past the first, that the known text has in no form. A hint: "American" may stand for "US". */
export function newNames(text: string, known: string): string[] {
  const stems = new Set(wordsOf(known).map(stemOf));
  return wordsOf(text.replace(/`[^`]*`|[:.?!]\s+\S+/g, ""))
    .slice(1)
    .filter((word) => /^\p{Lu}/u.test(word) && word.length > 1 && !isStopWord(word) && !stems.has(stemOf(word)));
}

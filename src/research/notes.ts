import type { Evidence, Span } from "../result.ts";
import { BETWEEN_PARTS } from "../sources/document.ts";
import { locationOf, type Passage, type SourceSentence, textOf } from "../sources/passages.ts";
import { uniqueBy } from "../unique.ts";

/** A rank after that of any note that was picked. */
const LAST = 1e6;
/** A year that is no amount, with the month and day before it, or a name that opens with a digit, such as "3M". */
const NAME_OR_DATE =
  /(?:\b\d\d?(?:st|nd|rd|th)? )?(?:\p{Lu}\p{L}+,? (?:\d\d?, )?)?(?<![\p{Sc}\d.,])(?:19|20)\d\d(?:-\d\d-\d\d)?(?![\d%]|[.,]\d)|(?<![\p{Sc}\p{L}\d.,])\d\p{Lu}[\p{L}\d]*/gu;

/** A pointer to one sentence of a source. Only code makes notes, so no model can invent one. */
export interface Note
  extends Pick<Passage, "source" | "title" | "opening" | "headings" | "date" | "english" | "language"> {
  /** "p12s3" is the third sentence of passage 12. */
  id: string;
  location: string;
  /** Missing in notes from stored formats 1 and 2. */
  span?: Span;
  kind: SourceSentence["kind"];
  text: string;
  /** The reader may have misread it, so its page has the last word. */
  unsure?: true;
  /** The sentences before it that it leans on, oldest first. */
  lead: string[];
  /** With its lead, it leans on nothing more. */
  standsAlone: boolean;
  /** The whole passage, which the rules match figures against. */
  passage: string;
  /** Its passage goes on with the paragraph of the passage before. */
  startsMidParagraph?: boolean;
  /** Set on a note that is read in its passage, and not quoted alone: what stands before that passage. */
  setting?: string;
  /** Set on a row of a query's result: the SQL. Such a note is a calculation, and never a quotation. */
  query?: string;
  queryInWords?: string;
  /** The rows that its query leaves out, as in "rows 5–6". */
  leftOut?: string;
  /** The tables that its query reads, as the researcher saw them. No figure may come from these. */
  sheetViews?: string[];
}

/** A note that a researcher picked. */
export interface ResearchNote extends Note {
  question: string;
  /** 0 is the question's best. */
  rank: number;
  /** What a capable researcher found here, in its own words. It guides the writer and the reviewer, and is never evidence. */
  point?: string;
  /** What it uses as if the reader knew it, as `presumedBy` gives it. */
  presumes: string[];
  /** Set on the sentence that gives the single fact which its question asks for. */
  answers?: true;
}

/** A note that a text or a verdict rests on, and that no researcher picked. */
export const unpicked = (note: Note): ResearchNote => ({ ...note, question: "", rank: LAST, point: "", presumes: [] });

export const settingOf = ({ setting, before, sentences }: Passage): string =>
  (sentences[0]?.kind === "row" && setting) || [setting, before].filter(Boolean).join(" ");

function spanOf({ start, text, place }: SourceSentence): Span {
  const [, unit, number] = /^(page|line) (\d+)/.exec(place) ?? [];
  return { start, end: start + text.length, ...(unit && { [unit]: Number(number) }) };
}

/** A note for each sentence of a passage. None is taken to stand alone, so each is read in its passage. */
export function notesIn(passage: Passage): Note[] {
  const { source, title, opening, headings, date, english, language, sentences } = passage;
  const whole = textOf(passage);
  return sentences.map((sentence, at) => ({
    id: `p${passage.id}s${at + 1}`,
    source,
    location: locationOf(passage, sentence),
    span: spanOf(sentence),
    title,
    ...(opening && { opening }),
    headings,
    date,
    english,
    ...(language && { language }),
    kind: sentence.kind,
    text: sentence.text,
    ...(sentence.unsure && { unsure: sentence.unsure }),
    lead: [],
    standsAlone: false,
    passage: whole,
    ...(sentences[0]?.opens === false && { startsMidParagraph: true }),
    setting: settingOf(passage),
  }));
}

export const quoteOf = ({ lead, text }: Note): string => [...lead, text].join(" ");

/** How many characters of the document's text stand between a sentence of a note's quotation and the next. */
function gapBetween(first: string, second: string, { passage, startsMidParagraph }: Note): number {
  const isSameParagraph = passage.includes(`${first} ${second}`) || (startsMidParagraph && passage.startsWith(second));
  return isSameParagraph ? 1 : BETWEEN_PARTS.length;
}

/** A note's span, widened over its lead. */
function spanOfQuote(note: Note, span: Span): Span {
  const { lead, text } = note;
  const lengths = lead.map((each, at) => each.length + gapBetween(each, lead[at + 1] ?? text, note));
  return { ...span, start: lengths.reduce((start, length) => start - length, span.start) };
}

export const evidenceOf = (note: Note): Evidence => ({
  source: note.source,
  title: note.title,
  ...(note.date && { date: note.date }),
  location: note.location,
  quote: quoteOf(note),
  ...(note.span && { span: spanOfQuote(note, note.span) }),
});

/** Where a note stands in its document, for a reader who sees it alone: "Title > Heading (2024-05)". */
export const contextOf = ({ title, headings, date }: Pick<Note, "title" | "headings" | "date">): string =>
  [title, ...headings].join(" > ") + (date ? ` (${date})` : "");

/** The names and dates in the opening of a note's document. Its amounts are left out: they belong to their own passage. */
export function subjectOf({ opening = "", setting }: Pick<Note, "opening" | "setting">): string {
  // A note that is quoted alone is judged without the opening, so nothing would notice a year taken from there wrongly.
  if (setting === undefined) return "";
  return opening.match(NAME_OR_DATE)?.join("; ") ?? "";
}

/** All that a figure, date, quotation or link may come from. */
export const groundsOf = (notes: readonly Note[]): string =>
  [
    ...new Set(
      notes.flatMap((note) => [contextOf(note), subjectOf(note), note.setting ?? "", ...note.lead, note.passage]),
    ),
  ].join("\n");

export function positionOf({ id }: Pick<Note, "id">): { passage: number; sentence: number } {
  const [passage = 0, sentence = 0] = id.slice(1).split("s").map(Number);
  return { passage, sentence };
}

export function inSourceOrder<T extends Note>(notes: readonly T[]): T[] {
  return notes.toSorted((first, second) => {
    const a = positionOf(first);
    const b = positionOf(second);
    return a.passage - b.passage || a.sentence - b.sentence;
  });
}

/** Each question's best note, then each one's second best, and so on, with no note twice. */
export function bestFirst(notes: readonly ResearchNote[]): ResearchNote[] {
  const ranked = notes.toSorted((a, b) => a.rank - b.rank);
  return uniqueBy(ranked, ({ id }) => id);
}

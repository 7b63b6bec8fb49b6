import { oneLine, printable } from "../text/lines.ts";
import { splitSentences } from "../text/sentences.ts";
import { type ClauseStart, clausesIn, placeInClause } from "./clauses.ts";
import { BETWEEN_PARTS, type Document, type Part } from "./document.ts";
import { settingAt, speakersIn } from "./setting.ts";

/** In characters. The reranker and the judge read 512 tokens, and a passage must fit beside a question. */
const LONGEST_PASSAGE = 1400;
/** Parts are gathered until a passage has this much, so that a list stays with the line that introduces it. */
const SHORTEST_PASSAGE = 250;
const LONGEST_LIST = 700;
/** The white space between two sentences. */
const LONGEST_GAP = 200;

export interface SourceSentence {
  text: string;
  kind: Part["kind"];
  place: string;
  /** Its clause's number, in a document that has numbered clauses. */
  clause?: string;
  /** The reader may have misread it. */
  unsure?: true;
  /** It is the first of its paragraph, item or row. */
  opens: boolean;
  /** Its offset in the document's whole text. */
  start: number;
}

/** What search finds: a paragraph or a few short parts, under one heading. */
export interface Passage {
  /** Its position among all passages of the set, so it follows from the content. */
  id: number;
  source: string;
  title: string;
  /** Some of its document's first words, which say what that is and whom it concerns. */
  opening?: string;
  /** The headings above it, outermost first, without the title. */
  headings: string[];
  date: string | null;
  english: boolean;
  /** Set where it is not English. */
  language?: string;
  /** When it was read from the web. */
  fetched?: string;
  sentences: SourceSentence[];
  /** The sentence before it in its section, which its first may lean on. */
  before: string | null;
  /** The earlier words that it can't be read without: who is speaking, or the top of its table. */
  setting?: string;
}

export const textOf = ({ sentences }: Pick<Passage, "sentences">): string =>
  sentences.map(({ text, opens }, index) => (index === 0 ? "" : opens ? "\n" : " ") + text).join("");

/** Where a sentence of a passage stands, for display. */
export function locationOf({ headings, fetched }: Passage, sentence: SourceSentence | undefined): string {
  const { place = "", clause } = sentence ?? {};
  // A reader may have missed the next clause's heading.
  const isOfAnotherClause = (heading: string): boolean =>
    clause !== undefined && /^\d+[. ]/.test(heading) && Number.parseInt(heading, 10) !== Number.parseInt(clause, 10);
  return [
    ...headings.slice(-1).filter((heading) => !place.startsWith(`sheet ${heading},`) && !isOfAnotherClause(heading)),
    clause ? placeInClause(place, clause) : place,
    ...(fetched ? [`fetched ${fetched}`] : []),
  ].join(", ");
}

/** Cuts a text that has no sentence ends, at white space where there is any. */
const pieces = (text: string): string[] =>
  text.length <= LONGEST_PASSAGE
    ? [text]
    : (text.match(new RegExp(`[^]{1,${LONGEST_PASSAGE}}(?=\\s|$)|[^]{1,${LONGEST_PASSAGE}}`, "gu")) ?? []);

/** A part's label, such as "3.1", stays with its first sentence. */
function textsOf({ kind, text, label = "", places }: Part): string[] {
  if (kind === "code") return places ? printable(text).split("\n") : [printable(text)];
  const whole = oneLine(text);
  if (kind === "row") return [whole];
  const [first = "", ...rest] = splitSentences(whole.slice(label.length).trimStart()).map((sentence) => sentence.text);
  return [`${label} ${first}`, ...rest];
}

/** `offset` is where the part starts in the whole text. */
function sentencesOf(part: Part, offset: number, clauses: readonly ClauseStart[] = []): SourceSentence[] {
  const { kind, places = [] } = part;
  const whole = printable(part.text);
  const isByLine = kind === "code" && part.places !== undefined;
  let end = 0;
  let reached = 0;
  return textsOf(part)
    .flatMap((text) => (isByLine ? text : pieces(text)))
    .filter((piece) => piece.trim())
    .map((piece, index) => {
      const text = kind === "code" ? piece : piece.trim();
      const start = end + Math.max(0, whole.slice(end, end + text.length + LONGEST_GAP).indexOf(text));
      end = start + text.length;
      while ((places[reached]?.[0] ?? Infinity) <= start) reached++;
      const clause = clauses.findLast(([from]) => from <= start)?.[1];
      return {
        text,
        kind,
        place: places[reached - 1]?.[1] ?? part.place,
        ...(clause && { clause }),
        ...(part.unsure && { unsure: part.unsure }),
        opens: index === 0 || isByLine,
        start: offset + start,
      };
    });
}

type CutPassage = Pick<Passage, "headings" | "sentences" | "before" | "setting">;

export function cutPassages(document: Document): CutPassage[] {
  const passages: CutPassage[] = [];
  let above: Part[] = [];
  let open: SourceSentence[] = [];
  let length = 0;
  let end = 0;

  const speakers = speakersIn(document.parts);
  const title = document.parts.find(({ text }) => text === document.title);
  const clauses = clausesIn(document.parts);

  for (const [at, part] of document.parts.entries()) {
    const offset = end;
    end += printable(part.text).length + BETWEEN_PARTS.length;
    // Footnotes and running headers follow the text, and stand under none of its headings.
    const isApart = ({ aside }: Part): boolean => aside === "note" || aside === "margin";
    if (isApart(part) !== isApart(document.parts[at - 1] ?? part)) open = [];
    // What stands above the title, such as a filing label, heads nothing.
    if (part === title) above = [];
    if (part.kind === "heading") {
      above = [...above.filter(({ level = 1 }) => level < (part.level ?? 1)), part];
      open = [];
      continue;
    }
    const sentences = sentencesOf(part, offset, clauses.get(at));
    // A long paragraph is cut into even parts, not into a full passage and a stub.
    const share = part.text.length / Math.ceil(part.text.length / LONGEST_PASSAGE);
    for (const sentence of sentences) {
      const enough = sentence.opens
        ? part.kind === "paragraph"
          ? SHORTEST_PASSAGE
          : LONGEST_LIST
        : Math.max(share, LONGEST_LIST);
      const opensPart = sentence === sentences[0];
      const overflows = length + (opensPart ? share : sentence.text.length) > LONGEST_PASSAGE;
      if (open.length === 0 || overflows || (length >= enough && (sentence.opens || share < part.text.length))) {
        const headings = (isApart(part) ? [] : above)
          .map(({ text }) => oneLine(text))
          .filter((text) => text !== oneLine(document.title ?? ""));
        const before = open.at(-1)?.text ?? null;
        const setting = settingAt(document.parts, at, sentence.opens ? undefined : speakers);
        open = [];
        length = 0;
        passages.push({ headings, sentences: open, before, ...(setting && { setting }) });
      }
      open.push(sentence);
      length += sentence.text.length;
    }
  }
  return passages;
}

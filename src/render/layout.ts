import { cellsOf } from "../document/draft.ts";
import type { Evidence } from "../result.ts";
import { type Labels, labelsFor } from "../text/labels.ts";
import { oneLine } from "../text/lines.ts";
import type { Article, PublishedSentence } from "./article.ts";

/** A `label` holds code's own words. The only markup that a sentence may carry is `code`. */
export interface Span {
  kind: "text" | "code" | "label";
  text: string;
}

/** A sentence as it is set, with its labels and quotation marks. The numbers of its references follow it. */
export interface Piece {
  sentence: PublishedSentence;
  spans: Span[];
  citations: number[];
}

export type Section =
  | { kind: "heading"; level: number; pieces: Piece[] }
  | { kind: "paragraph"; pieces: Piece[] }
  | { kind: "quotation"; pieces: Piece[] }
  | { kind: "list"; ordered: boolean; items: Piece[][] }
  /** The first row is the header. A row is one sentence, with a piece for each cell. */
  | { kind: "table"; rows: Piece[][] }
  | { kind: "code"; language: string | undefined; code: string; caption: Piece | null };

export type Reference = Pick<Evidence, "source" | "location">;

/** What every format shows, in none's syntax. Reference 1 is the first of `references`. */
export interface Layout {
  sections: Section[];
  references: Reference[];
}

export const placeOf = ({ source, location }: Reference): string => oneLine(`${source}, ${location}`);

/** A source's address, if it is one that a reader may be sent to. */
export const linkTo = (source: string): string | undefined =>
  /^https?:\/\/\S+$/i.test(source) && URL.canParse(source) ? new URL(source).href : undefined;

/** Without the characters that XML forbids, or that could reverse the text around them. */
export const legible = (text: string): string =>
  text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff\u202a-\u202e]/gu, "");

const plain = (text: string): Span => ({ kind: "text", text });
const label = (text: string): Span => ({ kind: "label", text });

const spansOf = (text: string): Span[] =>
  text.split(/`([^`]+)`/).flatMap((part, at): Span[] => (part ? [{ kind: at % 2 ? "code" : "text", text: part }] : []));

/** A quotation inside a quotation takes single marks. */
const inQuotationMarks = (value: string): string =>
  `“${value.replace(/(^|[\s([])["“]/g, "$1‘").replace(/["”]/g, "’")}”`;

const isUncheckedTranslation = ({ verdict, original }: PublishedSentence): boolean =>
  verdict === "unchecked" && original !== undefined;

const isExample = ({ verdict, by, original }: PublishedSentence): boolean =>
  verdict === "unchecked" && by !== null && original === undefined;

function labelsOf(sentence: PublishedSentence, previous: PublishedSentence | undefined, labels: Labels): string[] {
  // A checked document is the user's own, and gets none of our words.
  if (sentence.finding) return [];
  return [
    sentence.caveat !== previous?.caveat && sentence.caveat,
    sentence.verdict === "inference" && labels.analysis,
    isExample(sentence) && !(previous && isExample(previous)) && labels.aboutExample,
    isUncheckedTranslation(sentence) && labels.unchecked,
  ].flatMap((text) => text || []);
}

/** Gives the number of a place, adding it to the references if it is new. */
export function numberIn(references: Reference[], { source, location }: Reference): number {
  const place = placeOf({ source, location });
  return references.findIndex((other) => placeOf(other) === place) + 1 || references.push({ source, location });
}

/** Sets an article. Several share one numbering by sharing `references`, which grows. */
export function layoutOf(article: Article, language = "", references: Reference[] = []): Layout {
  const labels = labelsFor(language);
  const cite = ({ evidence }: PublishedSentence): number[] =>
    [...new Set(evidence.map((each) => numberIn(references, each)))].sort((a, b) => a - b);

  const prose = (sentences: PublishedSentence[], markQuotations = true): Piece[] =>
    sentences.map((sentence, at) => ({
      sentence,
      spans: [
        ...labelsOf(sentence, sentences[at - 1], labels).flatMap((text) => [label(`${text}:`), plain(" ")]),
        ...spansOf(sentence.quoted && markQuotations ? inQuotationMarks(sentence.text) : sentence.text),
      ],
      citations: cite(sentence),
    }));

  function row(sentence: PublishedSentence): Piece[] {
    const cells = cellsOf(sentence.text);
    const notes = [sentence.caveat, isUncheckedTranslation(sentence) && labels.unchecked].flatMap((text) =>
      text ? [plain(" "), label(`(${text})`)] : [],
    );
    return cells.map((cell, at) =>
      at === cells.length - 1
        ? { sentence, spans: [...spansOf(cell.trim()), ...notes], citations: cite(sentence) }
        : { sentence, spans: spansOf(cell.trim()), citations: [] },
    );
  }

  function caption(sentence: PublishedSentence): Piece | null {
    if (isExample(sentence)) return { sentence, spans: [label(labels.example)], citations: [] };
    if (isUncheckedTranslation(sentence)) return { sentence, spans: [label(labels.unchecked)], citations: [] };
    return sentence.evidence.length > 0 ? { sentence, spans: [label(labels.from)], citations: cite(sentence) } : null;
  }

  const sections: Section[] = [];
  for (const [at, { kind, sentences, language, level = 2 }] of article.entries()) {
    const [first] = sentences;
    const open = article[at - 1]?.kind === kind ? sections.at(-1) : undefined;
    if (!first) continue;
    if (kind === "title" || kind === "heading") {
      sections.push({ kind: "heading", level: kind === "title" ? 1 : Math.min(level, 6), pieces: prose(sentences) });
    } else if (kind === "quotation" && sentences.every(({ quoted }) => quoted)) {
      sections.push({ kind, pieces: prose(sentences, false) });
    } else if (kind === "item" || kind === "step") {
      if (open?.kind === "list") open.items.push(prose(sentences));
      else sections.push({ kind: "list", ordered: kind === "step", items: [prose(sentences)] });
    } else if (kind === "row") {
      if (open?.kind === "table") open.rows.push(row(first));
      else sections.push({ kind: "table", rows: [row(first)] });
    } else if (kind === "code") {
      sections.push({ kind, language, code: first.text, caption: caption(first) });
    } else {
      sections.push({ kind: "paragraph", pieces: prose(sentences) });
    }
  }
  return { sections, references };
}

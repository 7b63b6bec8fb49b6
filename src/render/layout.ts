import { cellTextsOf, isEmptyCell, isProse } from "../document/draft.ts";
import { type Run, runsOf, withCodeApart } from "../document/emphasis.ts";
import type { TreeNode } from "../document/tree.ts";
import { treeOf } from "../document/tree.ts";
import type { Evidence } from "../result.ts";
import { STATE_LABELS } from "../table-result.ts";
import { type Labels, labelsFor } from "../text/labels.ts";
import type { Article, PublishedSentence, Setting } from "./article.ts";
import { byCode, isFailed, publishedLeaves, shownBlocks } from "./article.ts";
import type { Chart } from "./chart/chart.ts";
import { chartsAt } from "./chart/from-table.ts";
import type { References } from "./references.ts";
import { referencesFor } from "./references.ts";

/** A `label` holds code's own words. */
export interface Span extends Run {
  kind: "text" | "code" | "label";
}

/** A sentence as it is set: its own words, the labels and quotation marks around them, and its reference's number. */
export interface Piece {
  sentence: PublishedSentence;
  before: Span[];
  own: Span[];
  after: Span[];
  citation: number | null;
}

export type Section =
  | { kind: "heading"; level: number; pieces: Piece[] }
  | { kind: "paragraph"; pieces: Piece[] }
  | { kind: "quotation"; pieces: Piece[] }
  | { kind: "list"; ordered: boolean; start: number; items: { pieces: Piece[]; inside: Section[] }[] }
  /** The first row is the header. `figures` says of each column whether it is set flush right. */
  | { kind: "table"; rows: Piece[][]; figures: boolean[] }
  /** `chart.title` is the words of `pieces`. A second chart of one request, in another unit, has neither. */
  | { kind: "chart"; pieces: Piece[]; chart: Chart }
  | { kind: "code"; language: string | undefined; sentence: PublishedSentence; caption: Piece | null };

/** What every format shows, in none's syntax. */
export interface Layout {
  sections: Section[];
  references: References;
}

type Published = Article[number];

/** A table with this many columns doesn't fit a column of text. */
export const MANY_COLUMNS = 7;

export const isWideTable = (section: Section): boolean =>
  section.kind === "table" && section.rows.some((row) => row.length >= MANY_COLUMNS);

/** Without the characters that XML forbids, or that could reverse the text around them. */
export const legible = (text: string): string =>
  text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff\u202a-\u202e]/gu, "");

const plain = (text: string): Span => ({ kind: "text", text });
const label = (text: string): Span => ({ kind: "label", text });

export const spansIn = ({ before, own, after }: Piece): Span[] => [...before, ...own, ...after];

const spansOf = (sentence: Pick<PublishedSentence, "text" | "emphasis">): Span[] => withCodeApart(runsOf(sentence));

const isUnanswered = (cell: PublishedSentence | undefined): boolean =>
  cell?.answer !== undefined && cell.answer.state !== "answered";

/** It has no answer and nobody has typed one, so its text only names its state. */
export const showsOnlyState = ({ answer, text }: PublishedSentence): boolean =>
  answer !== undefined && answer.state !== "answered" && text === STATE_LABELS[answer.state];

function cellSpans(cell: PublishedSentence, words: Pick<PublishedSentence, "text" | "emphasis">): Span[] {
  if (showsOnlyState(cell)) return [label(cell.text)];
  return cell.literal ? [plain(cell.text)] : spansOf(words);
}

/** A quotation inside a quotation takes single marks. */
const withSingleMarks = (value: string): string => value.replace(/(^|[\s([])["“]/g, "$1‘").replace(/["”]/g, "’");

/** A number with at most a sign or currency before it, and a unit of a word or two after it. */
const FIGURE =
  /^[^\p{L}\d]{0,4}(?:\p{Lu}{2,3}[\p{Sc} ]+)?\d[\d\s.,'’%\p{Sc}\p{Pd})]*(?:\p{L}+\.?(?: [\p{L}\p{Sc}]+)?)?\)?$/u;

/** A row's words, without those that only say why a cell has no answer. */
function answeredTexts(row: PublishedSentence): string[] {
  const texts = row.cellTexts ?? cellTextsOf(row);
  return texts.map((text, at) => (isUnanswered(row.cells?.[at]) ? "" : text));
}

function columnsOfFigures([header = [], ...rows]: readonly string[][]): boolean[] {
  return header.map((_, column) => {
    const filled = rows.map((row) => row[column] ?? "").filter((text) => !isEmptyCell({ text }));
    return column > 0 && filled.filter((text) => FIGURE.test(text)).length > 0.7 * filled.length;
  });
}

const isUncheckedTranslation = ({ verdict, original }: PublishedSentence): boolean =>
  verdict === "unchecked" && original !== undefined;

const isExample = ({ verdict, by, original }: PublishedSentence): boolean =>
  verdict === "unchecked" && by !== null && original === undefined;

/** Only a person's edit, or what it has unsettled, is ever published in spite of failing. */
const isFailedEdit = (sentence: PublishedSentence): boolean =>
  isFailed(sentence) && !sentence.finding && !showsOnlyState(sentence);

const isAnalysis = ({ verdict, finding }: PublishedSentence): boolean => verdict === "inference" && !finding;

/** What an answer's own words don't say: that it is partial, or the state of a cell that a person has typed in. */
function answerLabels(cell: PublishedSentence, labels: Labels): string[] {
  const { state = "answered", partial } = cell.answer ?? {};
  if (showsOnlyState(cell)) return [];
  if (state === "answered") return partial ? ["Partly answered"] : [];
  return [state === "failed" ? labels.failed : STATE_LABELS[state]];
}

function labelsOf(
  sentence: PublishedSentence,
  previous: PublishedSentence | undefined,
  labels: Labels,
  warns: boolean,
): string[] {
  // A checked document is the user's own, and gets none of our words.
  if (sentence.finding) return [];
  if (sentence.answer) return answerLabels(sentence, labels);
  return [
    isFailedEdit(sentence) && labels.failed,
    sentence.caveat !== previous?.caveat && sentence.caveat,
    warns && isExample(sentence) && !(previous && isExample(previous)) && labels.aboutExample,
    isUncheckedTranslation(sentence) && labels.unchecked,
  ].flatMap((text) => text || []);
}

/** A mark beside a failed edit or a failed cell would pass for support. */
const citedBy = (sentence: PublishedSentence): Evidence[] =>
  isFailed(sentence) && !sentence.finding ? [] : sentence.evidence;

export const referencesIn = (article: Article): References =>
  referencesFor(publishedLeaves(article).flatMap(({ evidence }) => evidence));

/** Sets an article. Several share one numbering by sharing `references`. */
export function layoutOf(
  article: Article,
  { language, writtenIn, citations }: Setting = {},
  references = referencesIn(article),
): Layout {
  const labels = labelsFor(language);
  const cite = (evidence: Evidence[], { calculation }: PublishedSentence): number | null =>
    citations === "none" ? null : references.numberOf(evidence, calculation?.working);
  const hasDagger = (sentence: PublishedSentence): boolean => citations !== "none" && isAnalysis(sentence);
  const daggerFor = (sentence: PublishedSentence): Span[] => (hasDagger(sentence) ? [plain("†")] : []);
  const leaves = publishedLeaves(article);
  const examples = article.flatMap(({ kind, sentences }) => (kind === "code" ? sentences.filter(isExample) : []));
  /** What walks through an example needs a warning only where some example has one. */
  const warns = examples.length === 0 || examples.some(({ grounded }) => !grounded);
  const bare = (sentence: PublishedSentence): Piece => ({ sentence, before: [], own: [], after: [], citation: null });
  /** Code is cited by the mark of the sentence that leads to it, where there is one. */
  const leads = new Map(
    article.flatMap(({ kind, sentences: [code] }, at) => {
      const lead = article[at - 1]?.sentences.at(-1);
      return kind === "code" && code && lead && isProse(article[at - 1] ?? { kind }) && !isFailedEdit(lead)
        ? [[lead, code] as const]
        : [];
    }),
  );

  const prose = ({ sentences, label: number }: Published, markQuotations = true): Piece[] =>
    sentences.map((sentence, at) => {
      const marked = sentence.quoted && markQuotations;
      const code = leads.get(sentence);
      return {
        sentence,
        before: [
          ...(number && at === 0 ? [plain(`${number} `)] : []),
          ...labelsOf(sentence, sentences[at - 1], labels, warns).flatMap((text) => [label(`${text}:`), plain(" ")]),
          ...(marked ? [plain("“")] : []),
        ],
        own: spansOf(marked ? { ...sentence, text: withSingleMarks(sentence.text) } : sentence),
        after: [...(marked ? [plain("”")] : []), ...daggerFor(sentence)],
        citation: cite([...citedBy(sentence), ...(code ? citedBy(code) : [])], sentence),
      };
    });

  function cell(sentence: PublishedSentence, words: Pick<PublishedSentence, "text" | "emphasis">): Piece {
    const after = labelsOf(sentence, undefined, labels, warns).flatMap((text) => [plain(" "), label(`(${text})`)]);
    return {
      sentence,
      before: [],
      own: cellSpans(sentence, words),
      after: [...daggerFor(sentence), ...after],
      citation: cite(citedBy(sentence), sentence),
    };
  }

  /** A row that was checked whole has its labels and its mark in its last cell. */
  function row(sentence: PublishedSentence): Piece[] {
    if (sentence.cells) return sentence.cells.map((each) => cell(each, each));
    return (sentence.cellTexts ?? cellTextsOf(sentence)).map((text, at, { length }) =>
      at === length - 1 ? cell(sentence, { text }) : { ...bare(sentence), own: spansOf({ text }) },
    );
  }

  function caption(sentence: PublishedSentence): Piece | null {
    const saying = (text: string): Piece => ({ ...bare(sentence), before: [label(text)] });
    if (sentence.finding || sentence.grounded) return null;
    if (isFailedEdit(sentence)) return saying(labels.failed);
    if (isExample(sentence)) return saying(labels.example);
    if (isUncheckedTranslation(sentence)) return saying(labels.unchecked);
    const citation = [...leads.values()].includes(sentence) ? null : cite(sentence.evidence, sentence);
    return citation === null ? null : { ...saying(labels.from), citation };
  }

  function charts(block: Published): Section[] {
    const pieces = prose(block, false);
    const title = pieces.flatMap(({ before, own }) => [...before, ...own].map(({ text }) => text)).join("");
    const drawn = chartsAt(article, article.indexOf(block), title, language || writtenIn);
    return drawn.map((chart, at) => ({ kind: "chart", pieces: at === 0 ? pieces : [], chart }));
  }

  function sectionsOf(node: TreeNode<Published>): Section[] {
    if (node.kind === "section")
      return [
        { kind: "heading", level: node.level, pieces: prose(node.heading) },
        ...node.children.flatMap(sectionsOf),
      ];
    if (node.kind === "list") {
      const items = node.items.map(({ block, children }) => ({
        pieces: prose(block),
        inside: children.flatMap(sectionsOf),
      }));
      return [{ ...node, items }];
    }
    if (node.kind === "table") {
      const sentences = node.rows.flatMap((block) => block.sentences);
      const figures = columnsOfFigures(sentences.map(answeredTexts));
      return [{ kind: "table", rows: sentences.map(row), figures }];
    }
    const { kind, sentences, language } = node.block;
    if (kind === "chart") return charts(node.block);
    if (kind === "code") return sentences.map((sentence) => ({ kind, language, sentence, caption: caption(sentence) }));
    return kind === "quotation" && sentences.every(({ quoted }) => quoted)
      ? [{ kind, pieces: prose(node.block, false) }]
      : [{ kind: "paragraph", pieces: prose(node.block) }];
  }
  const notes = [
    leaves.some(hasDagger) && `† ${labels.analysis}`,
    examples.some(({ grounded }) => grounded) && labels.notRun,
  ];
  const closing = notes.flatMap((text): Section[] =>
    text ? [{ kind: "paragraph", pieces: [{ ...bare(byCode("")), before: [label(text)] }] }] : [],
  );
  return { sections: [...treeOf(shownBlocks(article, { citations })).flatMap(sectionsOf), ...closing], references };
}

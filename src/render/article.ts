import type { Block, Emphasis, Sentence } from "../document/draft.ts";
import type { Citations, StoredFile } from "../options.ts";
import type { Note } from "../research/notes.ts";
import type { CheckedSentence, Result, VerdictName } from "../result.ts";
import { distinct } from "../result.ts";
import type { Cell } from "../table-result.ts";
import type { CheckBasis, Verdict } from "../verify/verdicts.ts";
import { checkedSentence, fails, notesBehind, quotedNote, verdictsOf } from "../verify/verdicts.ts";

export interface PublishedSentence extends CheckedSentence {
  /** Null where nothing was checked. */
  by: Verdict["by"] | null;
  /** It repeats its evidence word for word. */
  quoted: boolean;
  /** What a reader must know before it: that sources disagree, or that its own marks it as a myth or out of date. */
  caveat: string | null;
  /** The passage around each piece of evidence, as it was when the run read it. */
  passages: string[];
  /** An example whose names all occur in the sources. */
  grounded?: true | undefined;
  emphasis?: Emphasis[] | undefined;
  cells?: PublishedSentence[] | undefined;
  /** For a row that an earlier release checked as one statement: the words of each cell. */
  cellTexts?: string[] | undefined;
  /** Backticks in it are its own characters, and mark no code. */
  literal?: true;
  /** In a result of `table` or `fill`: what became of the cell's question. */
  answer?: Pick<Cell, "state" | "value" | "unit" | "partial">;
  /** In a translation, the sentence that it translates. */
  original?: string;
  /** In a checked document: where it stands, whether it fails the check, and what it said before a fix. */
  finding?: { location: string; failed: boolean; before?: string };
}

/** The published text with its structure. It is stored with the result, and is all that a renderer reads. */
export type Article = (Omit<Block, "sentences"> & {
  sentences: PublishedSentence[];
  /** In a checked document, the author's own number where no list could give it: "3.1", "(b)". */
  label?: string;
  /** Part of code's closing list of gaps and unread sources, which a clean text leaves out. */
  listsGaps?: true;
})[];

/** How an article is set. */
export interface Setting {
  /** A BCP 47 tag, where one was asked for. */
  language?: string | undefined;
  /** The language that the text seems to be in, by which a chart reads its figures where none was asked for. */
  writtenIn?: string | undefined;
  citations?: Citations | null | undefined;
}

export const shownBlocks = (article: Article, { citations }: Setting): Article =>
  article.filter(({ sentences, listsGaps }) => sentences.length > 0 && !(listsGaps && citations === "none"));

/** A document that was checked, as far as it was read: without what was skipped. */
export interface CheckedDocument {
  file: string;
  article: Article;
}

/** What a run stores as its outcome. A check has no article. */
export interface Publication<Outcome extends Result = Result> extends Setting {
  result: Outcome;
  article?: Article;
  /** `final_output` is the user's own Markdown with its words changed, so a .md file gets it as it is. */
  verbatim?: boolean;
  /** What a check has in place of an article. */
  documents?: CheckedDocument[];
  /** The Word file that the text goes into. */
  template?: StoredFile | undefined;
}

const WORST_FIRST: VerdictName[] = [
  "contradicted",
  "misleading",
  "unsupported",
  "unchecked",
  "inference",
  "not_stated",
  "supported",
  "no_claim",
];

/** A row is as good as the worst of its cells, and rests on all that they rest on. */
export function publishedRow(id: string | undefined, cells: PublishedSentence[]): PublishedSentence {
  const [worst = byCode("")] = cells.toSorted(
    (a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict),
  );
  const evidence = distinct(cells.flatMap((cell) => cell.evidence));
  const text = cells.map((cell) => cell.text).join(" | ");
  const { verdict, reason, by } = worst;
  return { id, text, verdict, reason, evidence, by, quoted: false, caveat: null, passages: [], cells };
}

/** In a checked document, the bar that was set decides. */
export function isFailed(sentence: PublishedSentence): boolean {
  if (sentence.answer) return sentence.answer.state === "failed";
  return sentence.finding?.failed ?? fails(sentence);
}

/** Words that code itself puts into a text. */
export const byCode = (text: string): PublishedSentence => ({
  text,
  verdict: "no_claim",
  reason: "A label that code gives.",
  evidence: [],
  by: "code",
  quoted: false,
  caveat: null,
  passages: [],
});

function articleOf(blocks: readonly Block[], publish: (leaf: Sentence) => PublishedSentence): Article {
  const own = (leaf: Sentence): PublishedSentence => ({
    ...publish(leaf),
    ...(leaf.emphasis && { emphasis: leaf.emphasis }),
    ...(leaf.pinned === "edit" && { edited: true }),
  });
  return blocks.map((block) => ({
    ...block,
    sentences: block.sentences.map((each) => (each.cells ? publishedRow(each.id, each.cells.map(own)) : own(each))),
  }));
}

export function checkedArticle(
  blocks: readonly Block[],
  basis: CheckBasis,
  caveatFor: (notes: readonly Note[]) => string | null = () => null,
): Article {
  const verdicts = new Map(verdictsOf(blocks, basis).map((verdict) => [verdict.claim.sentence, verdict]));
  return articleOf(blocks, (leaf) => {
    const verdict = verdicts.get(leaf);
    if (!verdict) throw new Error(`The sentence ${leaf.id} has no verdict.`);
    const notes = notesBehind(verdict);
    return {
      ...checkedSentence(verdict),
      by: verdict.by,
      ...(verdict.grounded && { grounded: true }),
      quoted: leaf.pinned !== "edit" && quotedNote(verdict.claim) !== undefined,
      caveat: caveatFor(notes),
      passages: notes.map(({ passage }) => passage),
    };
  });
}

export const uncheckedArticle = (blocks: readonly Block[]): Article =>
  articleOf(blocks, ({ id, text }) => ({
    ...byCode(text),
    id,
    verdict: "unchecked",
    by: null,
    reason: "There were no sources to check it against.",
  }));

/** What has a verdict of its own: each sentence, and in a table each cell. */
export const publishedLeaves = (article: Article): PublishedSentence[] =>
  article.flatMap(({ sentences }) => sentences.flatMap((sentence) => sentence.cells ?? sentence));

/** Whether it is the result of `table` or `fill`. */
export const hasAnswers = (article: Article): boolean => publishedLeaves(article).some(({ answer }) => answer);

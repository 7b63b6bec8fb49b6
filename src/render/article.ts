import type { Block } from "../document/draft.ts";
import type { Note } from "../research/notes.ts";
import type { CheckedSentence, Result } from "../result.ts";
import { type CheckBasis, checkedSentence, quotedNote, type Verdict, verdictsOf } from "../verify/verdicts.ts";

export interface PublishedSentence extends CheckedSentence {
  /** Null where nothing was checked. */
  by: Verdict["by"] | null;
  /** It repeats its evidence word for word. */
  quoted: boolean;
  /** What a reader must know before it: that sources disagree, or that its own marks it as a myth or out of date. */
  caveat: string | null;
  /** The passage around each piece of evidence, as it was when the run read it. */
  passages: string[];
  /** In a translation, the sentence that it translates. */
  original?: string;
  /** In a checked document: where it stands, whether it fails the check, and what it said before a fix. */
  finding?: { location: string; failed: boolean; before?: string };
}

/** The published text with its structure. It is stored with the result, and is all that a renderer reads. */
export type Article = (Omit<Block, "sentences"> & {
  sentences: PublishedSentence[];
  /** A heading's depth, where a checked document gave one. */
  level?: number;
})[];

/** A document that was checked, as far as it was read: without its code, images and list of references. */
export interface CheckedDocument {
  file: string;
  article: Article;
}

/** What a run stores as its outcome. A check has no article. */
export interface Publication<Outcome extends Result = Result> {
  result: Outcome;
  article?: Article;
  /** A BCP 47 tag, where one was asked for. */
  language?: string;
  /** `final_output` is the user's own Markdown with its words changed, so a .md file gets it as it is. */
  verbatim?: boolean;
  /** What a check has in place of an article. */
  documents?: CheckedDocument[];
}

export function checkedArticle(
  blocks: readonly Block[],
  basis: CheckBasis,
  caveatFor: (notes: readonly Note[]) => string | null = () => null,
): Article {
  const verdicts = verdictsOf(blocks, basis);
  return blocks.map((block) => ({
    ...block,
    sentences: verdicts.splice(0, block.sentences.length).map((verdict) => ({
      ...checkedSentence(verdict),
      by: verdict.by,
      quoted: quotedNote(verdict.claim) !== undefined,
      caveat: caveatFor(verdict.claim.notes),
      passages: verdict.claim.notes.map(({ passage }) => passage),
    })),
  }));
}

export function uncheckedArticle(blocks: readonly Block[]): Article {
  const reason = "There were no sources to check it against.";
  return blocks.map((block) => ({
    ...block,
    sentences: block.sentences.map(({ text }) => ({
      text,
      verdict: "unchecked",
      reason,
      evidence: [],
      by: null,
      quoted: false,
      caveat: null,
      passages: [],
    })),
  }));
}

export const sentencesOf = (article: Article): CheckedSentence[] =>
  article.flatMap(({ sentences }) =>
    sentences.map(({ text, verdict, reason, evidence }) => ({ text, verdict, reason, evidence })),
  );

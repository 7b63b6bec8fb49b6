import { basename, resolve } from "node:path";
import { type GivenText, PASTED } from "../document/given/given-text.ts";
import type { Statement } from "../document/given/statements.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shareIn, wordsOf } from "../text/words.ts";

/** Of a copy's runs of words. Its list numbers and table headers may have been lost in pasting. */
const SHARE_OF_A_COPY = 0.9;
const WORDS_IN_A_RUN = 3;
const CANDIDATES = 10;

function runsOfWords(texts: readonly string[]): Set<string> {
  const runs = texts.flatMap((text) => {
    const words = wordsOf(text.toLowerCase());
    return words.slice(WORDS_IN_A_RUN - 1).map((_, at) => words.slice(at, at + WORDS_IN_A_RUN).join(" "));
  });
  return new Set(runs);
}

/** The sources that say what the statements do, in the same words, and nothing more. One that is cited is meant. */
function copiesOf(statements: readonly Statement[], index: KeywordIndex): string[] {
  const [longest] = statements.toSorted((a, b) => b.text.length - a.text.length);
  const prose = statements.filter(
    ({ kind, citations }) => kind !== "heading" && kind !== "row" && citations.length === 0,
  );
  if (!longest) return [];
  const own = runsOfWords(prose.map(({ text }) => text));
  const candidates = new Set(index.find(longest.phrase, CANDIDATES).map(({ source }) => source));
  return [...candidates].filter((source) => {
    // A source of many more passages than the document has sentences is no copy of it.
    const passages = index.passagesOf(source, 2 * statements.length);
    const sentences = passages.flatMap((passage) => passage.sentences).filter(({ kind }) => kind !== "row");
    const theirs = runsOfWords(sentences.map(({ text }) => text));
    return own.size > 0 && Math.min(shareIn(own, theirs), shareIn(theirs, own)) >= SHARE_OF_A_COPY;
  });
}

/** The sources that are the checked document itself: at its path, under the name that it was uploaded with, or as a copy. */
export function itselfAmongSources(
  subject: GivenText,
  statements: readonly Statement[],
  index: KeywordIndex,
): string[] {
  const isItself = (source: string): boolean =>
    subject.path === null ? basename(source) === subject.file : resolve(source) === subject.path;
  const named = index.sources().flatMap(({ source }) => (isItself(source) ? source : []));
  // A program may well check one sentence against a note that has just that, or a text against the one source that it copies.
  const isUploaded = subject.path === null && subject.file !== PASTED;
  const mayBeCopy = isUploaded || (statements.length > 1 && index.sources().length > 1);
  return [...new Set([...named, ...(subject.copies ?? []), ...(mayBeCopy ? copiesOf(statements, index) : [])])];
}

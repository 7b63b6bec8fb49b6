// What the notes of a Word file or a PDF say, in neither's syntax.

import { withoutFolders } from "../sources/names.ts";
import { oneLine } from "../text/lines.ts";
import { THE_REQUEST } from "../verify/account.ts";
import { fails } from "../verify/verdicts.ts";
import type { PublishedSentence } from "./article.ts";
import type { CitedDocument, References } from "./references.ts";
import { documentText, linkTo } from "./references.ts";
import { workingParts } from "./working.ts";

/** A footnote quotes its source only where that is one sentence of this length, or the footnotes would swamp the page. */
const LONGEST_QUOTE = 200;

export interface NotePart {
  text: string;
  link?: string;
  /** It is for `check`, and no reader is shown it. */
  isQuery?: boolean;
}

function named(document: CitedDocument): NotePart[] {
  const { source, about, places } = document;
  const link = linkTo(source);
  if (!link) return [{ text: documentText(document) }];
  return [{ text: about && `${about}, ` }, { text: link, link }, { text: `, ${places}` }];
}

/** Words each reference's note, in the order of reading. `said` is the text's own sentences, which no note repeats. */
export function noteWriter(references: References, said: readonly string[]): (citation: number) => NotePart[] {
  const told = new Set(said.map(oneLine));
  const introduced = new Set<string>();

  /** As in any book, only a document's first footnote gives its title and date. */
  function inShort(document: CitedDocument): CitedDocument {
    if (introduced.has(document.source)) return { ...document, about: "" };
    introduced.add(document.source);
    return document;
  }

  return (citation) => {
    const { documents = [], evidence = [], working } = references.list[citation - 1] ?? {};
    const [quote = "", ...more] = new Set(evidence.map((each) => oneLine(each.quote)));
    const isQuotable = quote !== "" && quote.length <= LONGEST_QUOTE && !told.has(quote);
    const isQuoted =
      !working && documents.length === 1 && documents[0]?.source !== THE_REQUEST && more.length === 0 && isQuotable;
    const parts = documents.flatMap((document) => [
      { text: " " },
      ...named(inShort(document)),
      { text: isQuoted ? `: “${quote}”` : "." },
    ]);
    return [...parts, ...(working ? workingParts(` — ${working}`) : [])];
  };
}

/** A comment quotes the sources, so a clean copy has none, and only its label says that an edit failed. */
export function needsComment(sentence: PublishedSentence, isClean: boolean): boolean {
  if (sentence.finding) return sentence.finding.failed || fails(sentence);
  if (!sentence.answer) return !isClean && fails(sentence);
  return !isClean && (sentence.answer.state === "failed" || sentence.answer.state === "unreadable");
}

/** Why a sentence did not pass, over the evidence that came nearest. */
export function commentLines(
  { verdict, reason, evidence, answer }: PublishedSentence,
  references: References,
): string[] {
  const why = answer ? withoutFolders(reason) : `${verdict}: ${reason}`;
  const nearest = evidence
    .slice(0, 1)
    .map(({ source, location, quote }) => oneLine(`${references.nameOf(source)}, ${location}: “${quote}”`));
  return [why, ...nearest];
}

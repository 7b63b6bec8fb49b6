import type { BlockKind } from "../document/draft.ts";
import type { GivenText } from "../document/given/given-text.ts";
import { statementsOf } from "../document/given/statements.ts";
import { type Unit, unitsOfMarkdown, unitsOfParts, unitsOfText } from "../document/given/units.ts";
import type { CheckResult, Finding, Fix } from "../result.ts";
import { FullFinding } from "../result.ts";
import type { Article, CheckedDocument, PublishedSentence } from "./article.ts";

function published(finding: Finding, fixes: readonly Fix[]): PublishedSentence {
  const { file, line, location, failed, ...sentence } = FullFinding.parse(finding);
  const before = fixes.find((fix) => fix.file === file && fix.line === line && fix.after === sentence.text)?.before;
  return { ...sentence, quoted: false, caveat: null, finding: { location, failed, before } };
}

function unitsIn(subject: GivenText): Unit[] {
  if (subject.format === "parts") return unitsOfParts(subject.parts);
  const text = subject.text.replace(/^\ufeff/, "");
  return subject.format === "markdown" ? unitsOfMarkdown(text) : unitsOfText(text);
}

/** A table's row is checked as one statement with its column names in it, and reads best as an item. */
function kindOf({ kind, level, number }: Unit): BlockKind {
  if (kind === "heading") return level === 1 ? "title" : "heading";
  if (kind === "item" || kind === "row") return number === undefined ? "item" : "step";
  return "paragraph";
}

/** Puts a document's findings, one for each of its statements, back into its headings, paragraphs and lists. */
export function checkedDocument(
  subject: GivenText,
  findings: readonly Finding[],
  fixes: readonly Fix[],
): CheckedDocument {
  const units = unitsIn(subject);
  const article: Article = units.map((unit) => ({ kind: kindOf(unit), level: unit.level, sentences: [] }));
  // A statement keeps its unit's place, so a place that is the unit's index leads back to it.
  for (const [at, { place }] of statementsOf(units.map((unit, index) => ({ ...unit, place: `${index}` }))).entries()) {
    const finding = findings[at];
    if (finding) article[Number(place)]?.sentences.push(published(finding, fixes));
  }
  return { file: subject.file, article: article.filter(({ sentences }) => sentences.length > 0) };
}

/** For a check that was stored without its documents: each line or place becomes a paragraph. */
export function documentsIn({ sentences, fixes }: CheckResult): CheckedDocument[] {
  return [...new Set(sentences.map(({ file }) => file))].map((file) => {
    const article: Article = [];
    for (const finding of sentences.filter((each) => each.file === file)) {
      if (article.at(-1)?.sentences[0]?.finding?.location !== finding.location)
        article.push({ kind: "paragraph", sentences: [] });
      article.at(-1)?.sentences.push(published(finding, fixes));
    }
    return { file, article };
  });
}

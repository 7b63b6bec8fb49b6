import type { BlockKind } from "../document/draft.ts";
import type { GivenText } from "../document/given/given-text.ts";
import { statementsOf } from "../document/given/statements.ts";
import { type Unit, unitsOfMarkdown, unitsOfParts, unitsOfText } from "../document/given/units.ts";
import type { CheckResult, Finding, Fix } from "../result.ts";
import { FullFinding } from "../result.ts";
import type { Article, CheckedDocument, PublishedSentence } from "./article.ts";
import { byCode } from "./article.ts";

function published(finding: Finding, fixes: readonly Fix[]): PublishedSentence {
  const { file, line, location, failed, cells: _, ...sentence } = FullFinding.parse(finding);
  const before = fixes.find((fix) => fix.file === file && fix.line === line && fix.after === sentence.text)?.before;
  return { ...sentence, quoted: false, caveat: null, finding: { location, failed, before } };
}

function unitsIn(subject: GivenText): Unit[] {
  if (subject.format === "parts") return unitsOfParts(subject.parts);
  const text = subject.text.replace(/^\ufeff/, "");
  return subject.format === "markdown" ? unitsOfMarkdown(text) : unitsOfText(text);
}

function kindOf({ kind, level, number, label, cells, continues }: Unit): BlockKind {
  if (kind === "heading") return level === 1 ? "title" : "heading";
  if (kind === "code") return kind;
  if (kind === "row") return cells ? "row" : "item";
  if (kind !== "item" || continues || label) return "paragraph";
  return number === undefined ? "item" : "step";
}

/** A table's header is checked with each of its rows, and has no verdict of its own. */
const headerOf = ({ columns, depth }: Unit): Article =>
  columns ? [{ kind: "row", opens: true, depth, sentences: [{ ...byCode(""), by: null, cellTexts: columns }] }] : [];

/** Puts a document's findings, one for each of its statements, back into its headings, paragraphs, lists and tables. */
export function checkedDocument(
  subject: GivenText,
  findings: readonly Finding[],
  fixes: readonly Fix[],
): CheckedDocument {
  const units = unitsIn(subject);
  const sentences = units.map((): PublishedSentence[] => []);
  // A statement keeps its unit's place, so a place that is the unit's index leads back to it.
  for (const [at, { place }] of statementsOf(units.map((unit, index) => ({ ...unit, place: `${index}` }))).entries()) {
    const finding = findings[at];
    if (finding)
      sentences[Number(place)]?.push({ ...published(finding, fixes), cellTexts: units[Number(place)]?.cells });
  }
  const article = units.flatMap((unit, at): Article => {
    const { level, depth, number, label } = unit;
    const own = sentences[at] ?? [];
    return [...headerOf(unit), { kind: kindOf(unit), level, depth, number, label, sentences: own }];
  });
  return { file: subject.file, article: article.filter((block) => block.sentences.length > 0) };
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

import type { BlockKind } from "../document/draft.ts";
import type { ParsedText } from "../document/given/given-text.ts";
import type { Unit } from "../document/given/units.ts";
import type { CheckResult, Finding, Fix, Result } from "../result.ts";
import { FullFinding, skippedIn } from "../result.ts";
import { oneLine } from "../text/lines.ts";
import { type Article, byCode, type CheckedDocument, type PublishedSentence, publishedRow } from "./article.ts";

function published(finding: Finding, fixes: readonly Fix[]): PublishedSentence {
  const { file, line, location, failed, cells: _, ...sentence } = FullFinding.parse(finding);
  const isItsFix = (fix: Fix): boolean =>
    fix.file === file && (fix.location ? fix.location === location : fix.line === line) && fix.after === sentence.text;
  const before = fixes.find(isItsFix)?.before;
  return { ...sentence, quoted: false, caveat: null, finding: { location, failed, before } };
}

export function kindOf({ kind, level, number, label, cells, continues }: Unit): BlockKind {
  if (kind === "heading") return level === 1 ? "title" : "heading";
  if (kind === "code") return kind;
  if (kind === "row") return cells ? "row" : "item";
  if (kind !== "item" || continues || label) return "paragraph";
  return number === undefined ? "item" : "step";
}

/** A document's findings, one for each of its statements, by the index of their unit. A row's are by column, with holes. */
function byUnit({ statements }: ParsedText, findings: readonly Finding[]): Map<number, Finding[]> {
  const units = new Map<number, Finding[]>();
  for (const [at, finding] of findings.entries()) {
    const [unit = -1, column = at] = statements[at]?.position ?? [];
    const own = units.get(unit) ?? [];
    own[column] = finding;
    units.set(unit, own);
  }
  return units;
}

/** The findings as a result has them: a table's cells in their rows. A row is as good as the worst of its cells. */
export function withRows(parsed: ParsedText, findings: readonly Finding[]): Finding[] {
  return [...byUnit(parsed, findings)].flatMap(([unit, own]) => {
    const cells = Object.values(own);
    const [first] = cells;
    if (!first || !parsed.units[unit]?.cells) return cells;
    const { text, verdict, reason, evidence } = publishedRow(
      "",
      cells.map((cell) => published(cell, [])),
    );
    const { file, line, location, start } = first;
    const failed = cells.some((cell) => cell.failed);
    return {
      id: `${first.id}r`,
      file,
      line,
      location,
      start,
      end: cells.at(-1)?.end,
      text,
      verdict,
      reason,
      evidence,
      failed,
      cells,
    };
  });
}

/** Puts a document's findings back into its headings, paragraphs, lists and tables. */
export function checkedArticleOf(parsed: ParsedText, findings: readonly Finding[], fixes: readonly Fix[]): Article {
  const all = byUnit(parsed, findings);
  return parsed.units.flatMap((unit, index): Article => {
    const { text, level, depth, number, label, opens } = unit;
    const own = all.get(index);
    if (!own) return [];
    const cells = unit.cells?.map(({ start, end }, at) => {
      const finding = own[at];
      return finding ? published(finding, fixes) : { ...byCode(text.slice(start, end)), by: null };
    });
    const sentences = cells
      ? [publishedRow(undefined, cells)]
      : Object.values(own).map((each) => published(each, fixes));
    // A table is set with a header, so one that has none gets an empty one.
    const blank = cells?.map(() => ({ ...byCode(""), by: null })) ?? [];
    const header: Article =
      opens === "row" ? [{ kind: "row", opens: true, depth, sentences: [publishedRow(undefined, blank)] }] : [];
    return [
      ...header,
      { kind: kindOf(unit), level, depth, number, label, sentences, ...(opens === "header" && { opens: true }) },
    ];
  });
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

/** What a check's Word report ends with. */
export function skippedSection(result: Result): Article {
  const items = skippedIn(result).map(({ text, reason, location }): Article[number] => ({
    kind: "item",
    sentences: [byCode(`${location} (${reason}): ${oneLine(text)}`)],
  }));
  return items.length > 0 ? [{ kind: "heading", sentences: [byCode("Skipped, and not checked")] }, ...items] : [];
}

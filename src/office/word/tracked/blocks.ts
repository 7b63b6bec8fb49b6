import { losesItsMark } from "../../../sources/readers/docx/joins.ts";
import { settingOf } from "../../../sources/readers/docx/styles.ts";
import type { XmlElement } from "../../xml.ts";
import { runText } from "../runs.ts";
import { plainCopy, type Revisions, type Side } from "./revisions.ts";

// Tracked changes to whole paragraphs and rows. What adds text gives its insertions, for a comment to go around.

const copied = (properties: XmlElement | undefined): XmlElement[] => [plainCopy(properties) ?? []].flat();

const hasWords = (element: XmlElement): boolean => element.findAll("r").some((run) => runText(run).trim());

function laterBlock(paragraph: XmlElement): XmlElement | undefined {
  const siblings = paragraph.parent?.children ?? [];
  return siblings.slice(siblings.indexOf(paragraph) + 1).find(({ name }) => name === "p" || name === "tbl");
}

/** Whether a tracked change has joined words from above to a paragraph, so that its mark is theirs too. */
function endsEarlierWords(paragraph: XmlElement): boolean {
  const siblings = paragraph.parent?.children ?? [];
  const above = siblings.slice(0, siblings.indexOf(paragraph)).findLast(({ name }) => name === "p" || name === "tbl");
  return above !== undefined && losesItsMark(above) && (hasWords(above) || endsEarlierWords(above));
}

/** Removes a paragraph whose words are gone, and its row if that has none left. A cell keeps its last paragraph. */
export function removeEmptiedBlock(paragraph: XmlElement, revisions: Revisions): void {
  const endsASection = paragraph.child("pPr")?.child("sectPr") !== undefined;
  const keepsItsMark = endsASection || endsEarlierWords(paragraph);
  if (laterBlock(paragraph)?.name === "p" && !keepsItsMark) revisions.markBlock(paragraph, "del");
  const row = paragraph.parent?.name === "tc" ? paragraph.ancestors("tr")[0] : undefined;
  if (!row || hasWords(row) || row.findAll("drawing").length > 0 || row.child("trPr")?.child("del")) return;
  revisions.markBlock(row, "del");
}

interface NewParagraph {
  /** A paragraph or a table. */
  beside: XmlElement;
  side: Side;
  /** The paragraph whose look it takes, and the format of its words. */
  like: XmlElement | undefined;
  format: XmlElement | undefined;
}

export function addParagraph(
  { beside, side, like, format }: NewParagraph,
  text: string,
  revisions: Revisions,
): XmlElement[] {
  const insertion = revisions.insertion(beside, text, format);
  const paragraph = beside.create("p", {}, [...copied(like?.child("pPr")), insertion]);
  // The last mark of a cell or a document can't be removed, so there the new mark is the one before the new words.
  const isLast = side === "after" && beside.name === "p" && !laterBlock(beside);
  revisions.markBlock(isLast ? beside : paragraph, "ins");
  beside[side](paragraph);
  return [insertion];
}

/** Ends a paragraph before one of its children, and before the comments that open there. Gives the new first half. */
export function breakBefore(child: XmlElement, revisions: Revisions): XmlElement[] {
  const paragraph = child.parent;
  if (paragraph?.name !== "p") return [];
  const earlier = paragraph.children.slice(0, paragraph.children.indexOf(child)).filter(({ name }) => name !== "pPr");
  while (earlier.at(-1)?.name === "commentRangeStart") earlier.pop();
  const half = paragraph.create("p", {}, [...copied(paragraph.child("pPr")), ...earlier.map((each) => each.remove())]);
  revisions.markBlock(half, "ins");
  paragraph.before(half);
  return [half];
}

export function addRow(after: XmlElement, texts: readonly string[], revisions: Revisions): XmlElement[] {
  const insertions: XmlElement[] = [];
  const cells = after.findAll("tc").map((cell, at) => {
    const [model] = cell.findAll("p");
    const paragraph = cell.create("p", {}, copied(model?.child("pPr")));
    revisions.markBlock(paragraph, "ins");
    const text = texts[at];
    if (text) {
      const insertion = revisions.insertion(cell, text, model?.findAll("r")[0]?.child("rPr"));
      paragraph.append(insertion);
      insertions.push(insertion);
    }
    const properties = copied(cell.child("tcPr"));
    properties[0]?.child("vMerge")?.remove();
    return cell.create("tc", {}, [...properties, paragraph]);
  });
  const properties = copied(after.child("trPr"));
  properties[0]?.child("tblHeader")?.remove();
  const row = after.create("tr", {}, [...properties, ...cells]);
  revisions.markBlock(row, "ins");
  after.after(row);
  return insertions;
}

/** Writes into the cell of a row that stands in a column, if it is empty. */
export function fillCell(row: XmlElement, column: number, text: string, revisions: Revisions): XmlElement[] {
  const byColumn = row
    .findAll("tc")
    .flatMap((cell) => Array.from({ length: Number(settingOf(cell.child("tcPr"), "gridSpan")) || 1 }, () => cell));
  const cell = byColumn[column - Number(settingOf(row.child("trPr"), "gridBefore"))];
  const paragraph = cell?.child("p");
  if (!cell || !paragraph || hasWords(cell)) return [];
  const insertion = revisions.insertion(paragraph, text, paragraph.child("pPr")?.child("rPr"));
  paragraph.append(insertion);
  return [insertion];
}

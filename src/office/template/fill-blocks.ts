import { PARAGRAPH_NUMBER } from "../../document/template/parts.ts";
import type { Format } from "../../sources/readers/docx/styles.ts";
import { prefixed } from "../../sources/readers/xml.ts";
import { answerFormat } from "../forms/word/format.ts";
import { setWordAttribute } from "../word/elements.ts";
import type { XmlElement } from "../xml.ts";
import { paragraphContent } from "./fill-paragraph.ts";
import { isNumbered, paragraphText, removeParagraph, runsIn, unwrapControl, unwrapControls } from "./paragraphs.ts";
import { inheritFormat } from "./run-formats.ts";

/** The XML of one section of the text. */
export interface Written {
  /** A flat list has nothing but its items. */
  kind: "paragraph" | "flat list" | "other";
  elements: XmlElement[];
}

/** A paragraph with the settings of the template's, and the content of the written one. */
export function inStyleOf(model: XmlElement, written: XmlElement, styles: XmlElement | undefined): XmlElement {
  const settings = model.child("pPr")?.clone();
  for (const name of ["sectPr", "rPr", "pageBreakBefore"]) settings?.child(name)?.remove();
  const direction = written.child("pPr")?.child("bidi");
  const content = paragraphContent(written);
  inheritFormat(
    content,
    answerFormat(
      runsIn(model)
        .find((run) => run.child("t"))
        ?.child("rPr"),
      model,
      styles,
    ),
  );
  const own = settings ?? (direction && model.create("pPr", {}, [direction]));
  return model.create("p", {}, [...(own ? [own] : []), ...content]);
}

/** Word numbers this paragraph, so the number that its writer typed goes. */
function removeTypedNumber(paragraph: XmlElement): void {
  let left = PARAGRAPH_NUMBER.exec(paragraphText(paragraph))?.[0].length ?? 0;
  for (const text of paragraph.findAll("t")) {
    const { length } = text.text;
    if (left > 0) text.setText(text.text.slice(left));
    left -= length;
  }
}

/** Puts text in the place of a paragraph of guidance. Its paragraphs take that one's style and numbering. */
export function replaceGuidance(
  guidance: XmlElement,
  format: Format,
  written: readonly Written[],
  styles: XmlElement | undefined,
): void {
  const elements = written.flatMap(({ kind, elements }) =>
    elements.map((element) => {
      const takesItsStyle = kind === "paragraph" || (kind === "flat list" && isNumbered(format));
      if (!takesItsStyle) return element;
      if (isNumbered(format)) removeTypedNumber(element);
      return inStyleOf(guidance, element, styles);
    }),
  );
  for (const run of runsIn(guidance)) unwrapControls(run);
  guidance.before(...elements);
  removeParagraph(guidance);
}

/** A table that has gained or lost a column fits the template's no longer, and takes only its borders and style. */
function replaceTable(table: XmlElement, written: XmlElement): void {
  const settings = table.child("tblPr");
  if (settings) {
    written.child("tblPr")?.remove();
    written.insertAt(0, [settings.remove()]);
  }
  shareWidth(written, total(widthsIn(table)), widthsIn(written));
  table.before(written);
  table.remove();
}

/** Fills a table of the template from a written one. Each further row is a copy of its last. */
export function fillTable(table: XmlElement, written: XmlElement, styles: XmlElement | undefined): void {
  const [header, ...models] = table.findAll("tr");
  const [writtenHeader, ...rows] = written.findAll("tr");
  if (!header || !writtenHeader) return;
  if (header.findAll("tc").length !== writtenHeader.findAll("tc").length) {
    replaceTable(table, written);
    return;
  }

  function fillRow(row: XmlElement, from: XmlElement): XmlElement {
    const contents = from.findAll("p");
    for (const [column, cell] of row.findAll("tc").entries()) {
      const [model = cell.create("p")] = cell.findAll("p");
      const content = contents[column] ?? cell.create("p");
      if (row === header && paragraphText(content) === paragraphText(model) && content.findAll("r").length === 1)
        continue;
      const paragraph = inStyleOf(model, content, styles);
      for (const old of cell.children.filter(({ name }) => name !== "tcPr")) old.remove();
      cell.child("tcPr")?.child("vMerge")?.remove();
      cell.append(paragraph);
    }
    return row;
  }
  fillRow(header, writtenHeader);
  const settings = header.ensure("trPr", ["tblPrEx"]);
  if (!settings.child("tblHeader")) settings.insertAt(0, [settings.create("tblHeader")]);
  for (const [at, from] of rows.entries()) {
    const row = (models[at] ?? models.at(-1) ?? header).clone();
    // Word wants these to be unique.
    for (const name of ["w14:paraId", "w14:textId"]) row.set(name, undefined);
    for (const control of row.descendants().filter(({ name }) => name === "sdt")) unwrapControl(control);
    table.append(fillRow(row, from));
  }
  for (const model of models) model.remove();
  shareWidthIfEven(table, written);
}

const widthsIn = (table: XmlElement): number[] =>
  table.findAll("gridCol").map((column) => Number(prefixed(column, "w")));

const total = (widths: readonly number[]): number => widths.reduce((sum, width) => sum + width, 0);

/** Moves even columns towards the widths that suit the text. Only part of the way, since the template's type may be larger than ours. */
function shareWidth(table: XmlElement, whole: number, wanted: readonly number[]): void {
  const widths = wanted.map((width) => Math.floor(whole * ((0.6 * width) / total(wanted) + 0.4 / wanted.length)));
  if (!widths.every((width) => width > 0)) return;
  for (const [at, column] of table.findAll("gridCol").entries()) setWordAttribute(column, "w", widths[at]);
  for (const row of table.findAll("tr"))
    for (const [at, width] of row.findAll("tcW").entries()) {
      setWordAttribute(width, "w", widths[at]);
      setWordAttribute(width, "type", "dxa");
    }
}

/** Columns of one width were never set by anybody, so they take the widths that suit the text. */
function shareWidthIfEven(table: XmlElement, written: XmlElement): void {
  const own = widthsIn(table);
  const wanted = widthsIn(written);
  if (new Set(own).size === 1 && own.length === wanted.length) shareWidth(table, total(own), wanted);
}

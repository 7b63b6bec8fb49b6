import { END, fieldsIn, START, type TemplatePlace } from "../../document/template/parts.ts";
import type { OfficePackage } from "../package.ts";
import { isolate, slicesBetween } from "../word/runs.ts";
import type { XmlElement } from "../xml.ts";
import { carryOver, removeRelations, removeUnusedParts } from "./copy-parts.ts";
import { fillTable, replaceGuidance, type Written } from "./fill-blocks.ts";
import { fillParagraph } from "./fill-paragraph.ts";
import { removeWithLabel, withLabelAsWritten } from "./labels.ts";
import { moveNotes, removeComments, tidyNotes } from "./notes.ts";
import { mainPageSetup } from "./pages.ts";
import { bodyOf, paragraphFormats, paragraphText, relatedXml, slicesIn, unwrapControls } from "./paragraphs.ts";
import type { LocatedPart } from "./read.ts";
import { highlight } from "./run-formats.ts";
import { TemplateStyles } from "./styles.ts";

/** One section of the text: what kind it is, and where it goes. */
export interface PlacedSection {
  kind: Written["kind"];
  place: TemplatePlace;
}

const DOCUMENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";

/** The elements of each of Word's sections, without the mark of its end. */
function elementsBySection(body: XmlElement): XmlElement[][] {
  const sections: XmlElement[][] = [[]];
  for (const element of body.children) {
    const end = element.child("pPr")?.child("sectPr")?.remove();
    const isEmpty = element.children.every(({ name, children }) => name === "pPr" && children.length === 0);
    if (element.name !== "sectPr" && !isEmpty) sections.at(-1)?.push(element);
    if (end) sections.push([]);
  }
  return sections;
}

function addAtEnd(body: XmlElement, elements: XmlElement[]): void {
  body.insertAt(body.children.length - Number(body.children.at(-1)?.name === "sectPr"), elements);
}

/** The paragraph or table of the body that holds an element, if any does. */
function outermost(element: XmlElement | undefined): XmlElement | undefined {
  return !element || element.parent?.name === "body" ? element : outermost(element.parent);
}

function fillParts(
  file: OfficePackage,
  located: readonly LocatedPart[],
  all: readonly (Written & PlacedSection)[],
): void {
  const body = bodyOf(file);
  const styles = relatedXml(file, "styles");
  const formatOf = paragraphFormats(file);
  const elementsOf = (sections: readonly Written[]): XmlElement[] => sections.flatMap(({ elements }) => elements);
  const ids = new Set([START, ...located.map(({ part }) => part.id)]);
  addAtEnd(body, elementsOf(all.filter(({ place }) => place.part === END || !ids.has(place.part))));
  // From the last to the first, so that the runs of earlier fields stay as they were found.
  for (const each of located.toReversed()) {
    const { part, element } = each;
    const sections = all.filter(({ place }) => place.part === part.id);
    if (part.kind === "guidance") {
      replaceGuidance(element, formatOf(element), sections, styles);
      continue;
    }
    const own = sections.find(({ place }) => !place.follows);
    const following = elementsOf(sections.filter((section) => section !== own));
    const holder = outermost(element);
    if (holder) holder.after(...following);
    else addAtEnd(body, following);
    const [written] = own?.elements ?? [];
    if (part.kind === "table") {
      if (written) fillTable(element, written, styles);
      else element.remove();
    } else if (written) fillParagraph(withLabelAsWritten(each, paragraphText(written)), written, styles);
    else if (!each.slices) removeWithLabel(each);
  }
  body.insertAt(0, elementsOf(all.filter(({ place }) => place.part === START)));
}

function highlightOpenFields(file: OfficePackage, open: ReadonlySet<string>): void {
  const stories = ["header", "footer"].flatMap((type) => file.related(file.main, type)).map((path) => file.xml(path));
  for (const paragraph of [bodyOf(file), ...stories].flatMap((root) => root.descendants())) {
    if (paragraph.name !== "p") continue;
    const slices = slicesIn(paragraph);
    for (const { 0: field, index } of fieldsIn(paragraphText(paragraph)).reverse())
      if (open.has(field) || paragraph.ancestors("body").length === 0)
        for (const run of isolate(slicesBetween(slices, index, index + field.length))) {
          unwrapControls(run);
          highlight(run);
        }
  }
}

/** The file is now a document of its own: no .dotx, and with neither the title nor the preview of the old one. */
function describeAsNew(file: OfficePackage, title: string): void {
  const type = file
    .xml("[Content_Types].xml")
    .children.find(({ attributes }) => attributes.PartName === `/${file.main}`);
  type?.set("ContentType", DOCUMENT_TYPE);
  for (const path of file.related("", "core-properties")) {
    const old = file.xml(path).child("title");
    if (old?.text) old.setText(title);
  }
  removeRelations(file, "", /\/thumbnail$/);
}

export interface TextForTemplate {
  /** The text as a Word file of its own, with one of Word's sections for each of `sections`. */
  rendered: OfficePackage;
  sections: readonly PlacedSection[];
  title: string;
  openFields: ReadonlySet<string>;
}

/** Moves a text into a template. With no parts to fill, it replaces all of the template's body. */
export function writeIntoTemplate(file: OfficePackage, located: readonly LocatedPart[], text: TextForTemplate): void {
  const { rendered, sections, title, openFields } = text;
  const body = bodyOf(file);
  const written = bodyOf(rendered);
  const styles = new TemplateStyles(file, rendered);
  removeComments(file);
  if (located.length === 0) {
    const setup = mainPageSetup(body);
    for (const element of [...body.children]) element.remove();
    body.append(setup);
  }
  const elements = elementsBySection(written);
  const lastDrawing = Math.max(0, ...body.findAll("docPr").map(({ attributes }) => Number(attributes.id) || 0));
  for (const [at, drawing] of written.findAll("docPr").entries()) drawing.set("id", lastDrawing + at + 1);
  for (const root of [written, ...moveNotes(rendered, file, written)]) styles.apply(root);
  carryOver(elements.flat(), { file: rendered, path: rendered.main }, { file, path: file.main });

  const placed = sections.map((section, at) => ({ ...section, elements: elements[at] ?? [] }));
  fillParts(file, located, placed);
  highlightOpenFields(file, openFields);
  tidyNotes(file);
  describeAsNew(file, title);
  removeUnusedParts(file);
}

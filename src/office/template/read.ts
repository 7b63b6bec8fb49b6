import {
  fieldsIn,
  hasFields,
  isLabel,
  MARGIN_LABELS,
  type TemplatePart,
  withoutFields,
} from "../../document/template/parts.ts";
import { InputError } from "../../errors.ts";
import { switchOf } from "../../sources/readers/docx/styles.ts";
import { oneLine } from "../../text/lines.ts";
import { namespaceOf, OfficePackage, WORD } from "../package.ts";
import { type Slice, slicesBetween } from "../word/runs.ts";
import type { XmlElement } from "../xml.ts";
import { bodyOf, paragraphFormats, paragraphText, runsIn, slicesIn } from "./paragraphs.ts";

/** A longer template gives only its look, since a writer must copy its wording and a judge must read it. */
const MOST = { characters: 20_000, headings: 40, heading: 200 };
/** A finished document may have a bracket here and there. A form has one in so many characters. */
const CHARACTERS_PER_FIELD = 1500;

/** A part, and where it is in the file. */
export interface LocatedPart {
  part: TemplatePart;
  /** A paragraph or a table. */
  element: XmlElement;
  /** What the part's text opens with that stands elsewhere: the label in the cell beside it. */
  label?: string;
  labelCell?: XmlElement;
  /** The part's stretch of the paragraph, where that is not all of it. */
  slices?: Slice[];
}

const plainText = (element: XmlElement): string =>
  oneLine((element.name === "p" ? [element] : element.findAll("p")).map(paragraphText).join(" "));

const cellsOf = (row: XmlElement): XmlElement[] => row.findAll("tc");

const showsPrompt = (element: XmlElement): boolean => switchOf(element.child("sdtPr"), "showingPlcHdr") === true;

const hasPrompts = (file: OfficePackage): boolean => bodyOf(file).descendants().some(showsPrompt);

/**
 * Puts brackets round the prompt of each empty content control, so that it is a field like any other. In a form, a
 * control that is bound to data holds a prompt too.
 */
function bracketPrompts(root: XmlElement, isForm: boolean): void {
  for (const control of root.descendants().filter(({ name }) => name === "sdt")) {
    const texts = runsIn(control).flatMap((run) => run.findAll("t"));
    const first = texts[0];
    const last = texts.at(-1);
    const isPrompt = showsPrompt(control) || (isForm && control.child("sdtPr")?.child("dataBinding"));
    if (!first || !last || !isPrompt) continue;
    if (hasFields(texts.map(({ text }) => text).join(""))) continue;
    first.setText(`[${first.text.trimStart()}`);
    last.setText(`${last.text}]`);
  }
}

/** A header row over rows of as many cells, some of which are to be filled in. Two columns of labels and values are not. */
function isGrid(table: XmlElement): boolean {
  const [header = [], ...rows] = table.findAll("tr").map((row) => cellsOf(row).map(plainText));
  const isOpen = (text: string): boolean => text === "" || hasFields(text);
  if (header.length < 2 || header.slice(1).some(isOpen) || hasFields(header[0] ?? "")) return false;
  // A list of boxes to tick has no header.
  if (/[☐☒]/.test(header.join(""))) return false;
  const isRegular =
    rows.every((row) => row.length === header.length) &&
    table.findAll("tr").every((row) => row.findAll("tbl").length === 0);
  const namesItsRows = header.length === 2 && rows.every(([name = ""]) => /\p{L}{3}/u.test(name) && !isOpen(name));
  return isRegular && !namesItsRows && rows.flat().some(isOpen);
}

/** The text of the cell to the left, if this paragraph is the value that it asks for. */
function labelBeside(paragraph: XmlElement): XmlElement | undefined {
  const [cell] = paragraph.ancestors("tc");
  const [row] = paragraph.ancestors("tr");
  if (!cell || !row || cell.findAll("p").length > 1) return undefined;
  const left = cellsOf(row)[cellsOf(row).indexOf(cell) - 1];
  const label = left ? plainText(left) : "";
  const isOpen = withoutFields(plainText(cell)).trim() === "" || hasFields(plainText(cell));
  return label && isOpen && isLabel(label) && !hasFields(label) ? left : undefined;
}

/** The one empty paragraph of a box that stands alone or beside a question. */
function isAnswerBox(paragraph: XmlElement): boolean {
  const [cell] = paragraph.ancestors("tc");
  const [table] = paragraph.ancestors("tbl");
  const [row] = paragraph.ancestors("tr");
  if (!cell || !table || !row || cell.findAll("p")[0] !== paragraph || plainText(cell)) return false;
  if (cell.descendants().some(({ name }) => ["drawing", "pict", "vMerge"].includes(name))) return false;
  const [left, right, ...more] = cellsOf(row);
  return table.findAll("tc").length === 1 || (right === cell && more.length === 0 && Boolean(left && plainText(left)));
}

function partsOfBody(file: OfficePackage, ids: ReadonlyMap<XmlElement, number>): LocatedPart[] {
  const formatOf = paragraphFormats(file);
  const all = bodyOf(file).descendants();
  const grids = new Set(all.filter((element) => element.name === "tbl" && isGrid(element)));
  const labelCells = new Set(all.flatMap((element) => (element.name === "p" && labelBeside(element)) || []));

  function locate(element: XmlElement): LocatedPart | undefined {
    const id = ids.get(element) ?? 0;
    if (grids.has(element)) {
      const rows = element.findAll("tr").map((row) => cellsOf(row).map(plainText));
      return { element, part: { id, kind: "table", rows } };
    }
    if (element.name !== "p" || element.ancestors("tbl").some((table) => grids.has(table))) return undefined;
    const { level, isTitle, isContents } = formatOf(element);
    if (isContents || element.ancestors("tc").some((cell) => labelCells.has(cell))) return undefined;
    const text = plainText(element);
    const beside = labelBeside(element);
    if (beside) {
      const name = plainText(beside).replace(/\s*:$/, "");
      return {
        element,
        label: `${name}: `,
        labelCell: beside,
        part: { id, kind: "wording", text: `${name}: ${text || `[${name}]`}` },
      };
    }
    if (!text) return isAnswerBox(element) ? { element, part: { id, kind: "guidance", text: "[Answer]" } } : undefined;
    if (level && text.length <= MOST.heading && element.ancestors("tbl").length === 0)
      return { element, part: { id, kind: "heading", text, level: isTitle ? 0 : level } };
    if (/[\p{L}\p{N}]/u.test(withoutFields(text))) return { element, part: { id, kind: "wording", text } };
    return hasFields(text) ? { element, part: { id, kind: "guidance", text } } : undefined;
  }
  return all.flatMap((element) => locate(element) ?? []);
}

/** Gives headings the levels of a draft. The first part is the title if it stands above every other heading. */
function levelHeadings(parts: readonly TemplatePart[]): void {
  const headings = parts.filter((part) => part.kind === "heading");
  const [first, ...others] = headings;
  const isAbove = first && others.every(({ level }) => level > first.level) && (others.length > 0 || first.level === 0);
  let above: number[] = [];
  for (const heading of headings) {
    const isTitle = isAbove && heading === parts[0];
    if (!isTitle) above = [...above.filter((each) => each < heading.level), heading.level];
    heading.level = Math.min(above.length + 1, 6);
  }
}

/** Of a header or a footer, only the fields are parts. */
function fieldsOfMargins(file: OfficePackage, firstId: number): LocatedPart[] {
  const found: LocatedPart[] = [];
  for (const [type, label] of Object.entries(MARGIN_LABELS)) {
    for (const root of file.related(file.main, type).map((path) => file.xml(path))) {
      bracketPrompts(root, hasPrompts(file));
      for (const element of root.findAll("p"))
        for (const { 0: field, index } of fieldsIn(paragraphText(element))) {
          const slices = slicesBetween(slicesIn(element), index, index + field.length);
          const part = { id: firstId + found.length, kind: "wording" as const, text: label + oneLine(field) };
          found.push({ element, label, slices, part });
        }
    }
  }
  return found;
}

/** What there is to fill in. A finished document, and one that is too long, have nothing. */
export function locateParts(file: OfficePackage): { located: LocatedPart[]; isTooLong: boolean } {
  const body = bodyOf(file);
  const ids = new Map(body.descendants().map((element, at) => [element, at]));
  // A text box is there twice, the second time for Word 2007.
  for (const copy of body.findAll("Fallback")) if (copy.findAll("txbxContent").length > 0) copy.remove();
  bracketPrompts(body, hasPrompts(file));
  const inBody = partsOfBody(file, ids);
  const parts = inBody.map(({ part }) => part);
  levelHeadings(parts);

  const text = parts.map((part) => (part.kind === "table" ? part.rows.flat().join(" ") : part.text)).join("\n");
  const headings = parts.filter(({ kind }) => kind === "heading").length;
  const fields = fieldsIn(text).length + parts.filter(({ kind }) => kind === "table").length;
  const hasBrackets = hasFields(body.findAll("p").map(paragraphText).join("\n"));
  const isSkeleton = headings > 0 && parts.every((part) => part.kind !== "wording" || hasFields(part.text));
  const isForm = isSkeleton || (hasBrackets && fields * CHARACTERS_PER_FIELD >= withoutFields(text).length);
  const isTooLong = isForm && (text.length > MOST.characters || headings > MOST.headings);
  return { located: isForm && !isTooLong ? [...inBody, ...fieldsOfMargins(file, ids.size)] : [], isTooLong };
}

/** Opens a .docx or a .dotx. */
export function openTemplate<T>(bytes: Uint8Array, use: (file: OfficePackage) => T): Promise<T> {
  return OfficePackage.open(bytes, WORD, (file) => {
    const root = file.xml(file.main);
    if (root.name !== "document") throw new InputError("it is no Word file. Give a .docx or a .dotx");
    if (namespaceOf(root).includes("purl.oclc.org") || file.related(file.main, "vbaProject").length > 0)
      throw new InputError("it is in Word's strict format, or has macros. Save it as an ordinary Word document");
    return use(file);
  });
}

export const readTemplate = (bytes: Uint8Array): Promise<{ parts: TemplatePart[]; isTooLong: boolean }> =>
  openTemplate(bytes, (file) => {
    const { located, isTooLong } = locateParts(file);
    return { parts: located.map(({ part }) => part), isTooLong };
  });

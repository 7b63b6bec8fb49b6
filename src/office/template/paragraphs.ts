import { type Format, formatOf, settingOf, stylesIn, switchOf } from "../../sources/readers/docx/styles.ts";
import type { OfficePackage } from "../package.ts";
import { runText, type Slice, wholeRun } from "../word/runs.ts";
import type { XmlElement } from "../xml.ts";

/** A paragraph's own runs: not those of a text box that is anchored in it. */
export const runsIn = (element: XmlElement): XmlElement[] =>
  element.findAll("r").filter((run) => !switchOf(run.child("rPr"), "vanish") && run.ancestors("del").length === 0);

export const slicesIn = (paragraph: XmlElement): Slice[] => runsIn(paragraph).map(wholeRun);

export const paragraphText = (paragraph: XmlElement): string => runsIn(paragraph).map(runText).join("");

export const styleIdOf = (paragraph: XmlElement): string => settingOf(paragraph.child("pPr"), "pStyle");

export function bodyOf(file: OfficePackage): XmlElement {
  const body = file.xml(file.main).child("body");
  if (!body) throw new Error("the document has no body");
  return body;
}

export function relatedXml(file: OfficePackage, type: string): XmlElement | undefined {
  const [path] = file.related(file.main, type);
  return path === undefined ? undefined : file.xml(path);
}

/** Gives what a paragraph is, by its style and its own settings. */
export function paragraphFormats(file: OfficePackage): (paragraph: XmlElement) => Format {
  const styleOf = stylesIn(relatedXml(file, "styles")?.toString() ?? "");
  return (paragraph) => ({ ...styleOf(styleIdOf(paragraph)), ...formatOf(paragraph.child("pPr")) });
}

export const isNumbered = ({ list }: Format): boolean => list !== undefined && list !== "0";

/** Takes a paragraph out, but for what else it holds: a section's end, a page break or a picture. A cell keeps one. */
export function removeParagraph(paragraph: XmlElement): void {
  for (const run of runsIn(paragraph))
    for (const child of run.children.filter(({ name }) => ["t", "footnoteReference"].includes(name))) child.remove();
  const holdsMore = paragraph
    .descendants()
    .some(({ name }) => ["sectPr", "drawing", "pict", "br", "fldChar"].includes(name));
  const siblings = paragraph.parent?.children.filter(({ name }) => name === "p") ?? [];
  if (!holdsMore && (paragraph.parent?.name === "body" || siblings.length > 1)) paragraph.remove();
}

/** Puts a content control's content in its place. */
export function unwrapControl(control: XmlElement): void {
  control.before(...(control.child("sdtContent")?.children ?? []));
  control.remove();
}

/** Frees an element from the controls that would show it as a prompt, or overwrite it with the data that they are bound to. */
export function unwrapControls(element: XmlElement): void {
  for (const control of element.ancestors("sdt"))
    if (["showingPlcHdr", "dataBinding"].some((name) => control.child("sdtPr")?.child(name))) unwrapControl(control);
}

import { prefixed } from "../../sources/readers/xml.ts";
import { namespaceOf, type OfficePackage } from "../package.ts";
import { setWordAttribute, wordRoot } from "../word/elements.ts";
import type { XmlElement } from "../xml.ts";
import { carryOver, removeRelations } from "./copy-parts.ts";
import { bodyOf, relatedXml } from "./paragraphs.ts";

/** The path of the document's styles, numbering, footnotes or comments. The part is made if there is none. */
export function ensurePart(file: OfficePackage, name: string): string {
  const [existing] = file.related(file.main, name);
  if (existing) return existing;
  return file.addPart({
    owner: file.main,
    name: `${name}.xml`,
    relation: name,
    contentType: `application/vnd.openxmlformats-officedocument.wordprocessingml.${name}+xml`,
    root: wordRoot(name, namespaceOf(file.xml(file.main))),
  }).path;
}

/** A template's comments are for whoever fills it in. */
export function removeComments(file: OfficePackage): void {
  for (const element of bodyOf(file).descendants()) if (element.name.startsWith("comment")) element.remove();
  removeRelations(file, file.main, /\/(?:comments\w*|people)$/);
}

const isSeparator = (note: XmlElement): boolean => !["", "normal"].includes(prefixed(note, "type"));

/** Moves the new text's footnotes and comments into the template, and gives them. `text` is that text's body. */
export function moveNotes(from: OfficePackage, to: OfficePackage, text: XmlElement): XmlElement[] {
  const taken = [bodyOf(to), relatedXml(to, "footnotes")].flatMap((root) => root?.descendants() ?? []);
  const offset = taken.reduce((most, each) => Math.max(most, Number(prefixed(each, "id")) || 0), 0);
  const shift = (element: XmlElement): void =>
    setWordAttribute(element, "id", Number(prefixed(element, "id")) + offset);
  for (const element of text.descendants())
    if (/^(?:footnoteReference|bookmark|comment)/.test(element.name)) shift(element);

  return ["footnotes", "comments"].flatMap((type) => {
    const [source = ""] = from.related(from.main, type);
    const all = source ? from.xml(source).children : [];
    const notes = all.filter((note) => !isSeparator(note));
    if (notes.length === 0) return [];
    const path = ensurePart(to, type);
    const list = to.xml(path);
    const moved = list.children.length === 0 ? [...all] : notes;
    for (const note of notes) shift(note);
    carryOver(moved, { file: from, path: source }, { file: to, path });
    list.append(...moved);
    return moved;
  });
}

/** Drops the notes of text that is gone. LibreOffice takes the rest by their order and not by their ids, so they are sorted. */
export function tidyNotes(file: OfficePackage): void {
  for (const kind of ["footnote", "endnote"]) {
    const list = relatedXml(file, `${kind}s`);
    const notes = list?.children.filter((note) => !isSeparator(note)) ?? [];
    const byId = new Map(notes.map((note) => [prefixed(note, "id"), note.remove()]));
    list?.append(
      ...bodyOf(file)
        .findAll(`${kind}Reference`)
        .flatMap((mark) => byId.get(prefixed(mark, "id")) ?? []),
    );
  }
  // A second mark for a footnote repeats its number, which the template's own footnotes may have moved on.
  const numbers = new Map<string, number>();
  let bookmark = "";
  for (const element of bodyOf(file).descendants()) {
    if (element.name === "bookmarkStart") bookmark = prefixed(element, "name");
    if (element.name === "footnoteReference")
      numbers.set(numbers.has(bookmark) ? `${numbers.size}` : bookmark, numbers.size + 1);
  }
  for (const field of bodyOf(file).findAll("fldSimple")) {
    const number = numbers.get(/NOTEREF (\S+)/.exec(prefixed(field, "instr"))?.[1] ?? "none");
    if (number) field.findAll("t")[0]?.setText(`${number}`);
  }
}

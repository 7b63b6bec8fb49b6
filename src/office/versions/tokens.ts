import { prefixed } from "../../sources/readers/xml.ts";
import { paragraphText } from "../template/paragraphs.ts";
import { runText, textRun } from "../word/runs.ts";
import type { XmlElement } from "../xml.ts";

/** The least that a change can touch in a paragraph: a word, a note's mark, a chart or a link. */
export interface Token {
  /** Equal for two tokens that a reader can't tell apart. */
  key: string;
  element: XmlElement;
  /** For a word: its text with the space before it. `element` is then the run that it is a part of. */
  word?: string;
  /** For a note's mark: the bookmark that it has, or that it repeats. */
  bookmark?: string;
}

const WORD = /\s*\S+|\s+/g;
const PLAIN = ["rPr", "t", "tab", "br"];

/** The ends of bookmarks and comments, and runs that hold no more than those, show nothing and are never tracked. */
export function isAnchor({ name, children }: XmlElement): boolean {
  if (name === "r") return children.every((child) => ["rPr", "commentReference"].includes(child.name));
  return /^(?:bookmark|comment)/.test(name);
}

export const repeatedBookmark = (element: XmlElement): string | undefined =>
  /NOTEREF (\S+)/.exec(prefixed(element, "instr"))?.[1];

/** Their text alternatives, in which a chart has all its figures. */
export const picturesIn = (element: XmlElement): string[] =>
  element.findAll("docPr").map(({ attributes }) => attributes.descr ?? "");

/** `notes` has each footnote's text by its id, and by its bookmark. */
function tokensOf(element: XmlElement, earlier: XmlElement | undefined, notes: ReadonlyMap<string, string>): Token[] {
  const note = element.child("footnoteReference");
  if (note) {
    const bookmark = earlier?.name === "bookmarkStart" ? prefixed(earlier, "name") : "";
    return [{ key: `note ${notes.get(prefixed(note, "id"))}`, element, bookmark }];
  }
  const bookmark = repeatedBookmark(element);
  if (bookmark) return [{ key: `repeat ${notes.get(bookmark)}`, element, bookmark }];
  if (element.name === "r" && element.children.every(({ name }) => PLAIN.includes(name)) && runText(element)) {
    const format = `${element.child("rPr") ?? ""}`;
    return (runText(element).match(WORD) ?? []).map((word) => ({ key: `word ${format}${word}`, element, word }));
  }
  return [{ key: `${element.name} ${picturesIn(element)} ${runText(element)}${paragraphText(element)}`, element }];
}

/** Gives the function that splits a paragraph of one file. It must be made before any of the file is changed. */
export function tokenizer(body: XmlElement, footnotes: XmlElement | undefined): (paragraph: XmlElement) => Token[] {
  const notes = new Map(footnotes?.children.map((note) => [prefixed(note, "id"), paragraphText(note)]));
  let bookmark = "";
  for (const element of body.descendants()) {
    if (element.name === "bookmarkStart") bookmark = prefixed(element, "name");
    if (element.name === "footnoteReference") notes.set(bookmark, notes.get(prefixed(element, "id")) ?? "");
  }
  return ({ children }) =>
    children.flatMap((child, at) =>
      child.name === "pPr" || isAnchor(child) ? [] : tokensOf(child, children[at - 1], notes),
    );
}

/** A word as a run of its own, or anything else as it is. */
export const elementOf = ({ element, word }: Token): XmlElement =>
  word === undefined ? element : textRun(element, word, element.child("rPr")?.clone());

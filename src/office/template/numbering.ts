import { settingOf } from "../../sources/readers/docx/styles.ts";
import { prefixed } from "../../sources/readers/xml.ts";
import { wordElement } from "../word/elements.ts";
import type { XmlElement } from "../xml.ts";

const withId = (numbering: XmlElement | undefined, name: string, id: string): XmlElement | undefined =>
  numbering?.children.find((each) => each.name === name && prefixed(each, `${name}Id`) === id);

const nextId = (numbering: XmlElement, name: string): number =>
  Math.max(0, ...numbering.findAll(name).map((each) => Number(prefixed(each, `${name}Id`)))) + 1;

/** The levels that a list counts by. */
export const definitionOf = (numbering: XmlElement | undefined, list: string): XmlElement | undefined =>
  withId(numbering, "abstractNum", settingOf(withId(numbering, "num", list), "abstractNumId"));

/** Adds another file's definition. */
export function addDefinition(numbering: XmlElement, definition: XmlElement): XmlElement {
  const levels = definition.findAll("lvl").map((level) => level.clone());
  for (const level of levels) level.set("w15:tentative", undefined);
  const copy = wordElement(numbering, "abstractNum", { abstractNumId: nextId(numbering, "abstractNum") }, levels);
  return numbering.insertSorted(copy, ({ name }) => name === "num" || name === "numIdMacAtCleanup");
}

/** Adds a list that counts afresh, and gives its id. */
export function addList(numbering: XmlElement, definition: XmlElement, ilvl: number, start: string): string {
  const numId = nextId(numbering, "num");
  const list = wordElement(numbering, "num", { numId }, [
    wordElement(numbering, "abstractNumId", { val: prefixed(definition, "abstractNumId") }),
    wordElement(numbering, "lvlOverride", { ilvl }, [wordElement(numbering, "startOverride", { val: start })]),
  ]);
  numbering.insertSorted(list, ({ name }) => name === "numIdMacAtCleanup");
  return `${numId}`;
}

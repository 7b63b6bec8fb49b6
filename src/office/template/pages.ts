import { prefixed } from "../../sources/readers/xml.ts";
import type { XmlElement } from "../xml.ts";
import { paragraphText } from "./paragraphs.ts";

/** In twentieths of a point: a Letter page with margins of an inch, as Word takes it where a file doesn't say. */
const USUAL = { width: 12_240, margin: 1440 };

/** The set-up of the section with the most text, and so of no cover page. It names the headers that it inherits. */
export function mainPageSetup(body: XmlElement): XmlElement {
  const inherited = new Map<string, XmlElement>();
  let main = { length: -1, setup: body.create("sectPr"), references: [...inherited.values()] };
  let length = 0;
  for (const element of body.descendants()) {
    if (element.name === "p") length += paragraphText(element).length;
    if (element.name !== "sectPr" || element.parent?.name === "sectPrChange") continue;
    for (const reference of element.children.filter(({ name }) => name.endsWith("Reference")))
      inherited.set(reference.name + prefixed(reference, "type"), reference);
    if (length >= main.length) main = { length, setup: element, references: [...inherited.values()] };
    length = 0;
  }
  const setup = main.setup.clone();
  for (const own of setup.children.filter(({ name }) => name.endsWith("Reference"))) own.remove();
  setup.insertAt(
    0,
    main.references.map((reference) => reference.clone()),
  );
  if (prefixed(setup.child("pgNumType"), "start")) setup.child("pgNumType")?.remove();
  return setup;
}

export function textWidthOf(setup: XmlElement): number {
  const margin = (side: string): number => Number(prefixed(setup.child("pgMar"), side) || Number.NaN) || USUAL.margin;
  const width = (Number(prefixed(setup.child("pgSz"), "w")) || USUAL.width) - margin("left") - margin("right");
  return Math.floor(width / (Number(prefixed(setup.child("cols"), "num")) || 1));
}

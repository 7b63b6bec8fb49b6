import { insertedSign } from "../../sources/readers/office/symbols.ts";
import { PICTURE } from "../../sources/readers/plain.ts";
import { prefixed } from "../../sources/readers/xml.ts";
import { storable, type XmlElement } from "../xml.ts";

/** A stretch of one run's text. */
export type Slice = { run: XmlElement; from: number; to: number };

const SIGNS = new Map([
  ["tab", "\t"],
  ["br", "\n"],
  ["cr", "\n"],
  ["noBreakHyphen", "-"],
]);

/** What one child of a run shows. */
export function shownText(child: XmlElement): string {
  if (child.name === "t") return child.text;
  if (child.name === "br" && /page|column/.test(prefixed(child, "type"))) return "";
  if (child.name !== "sym") return SIGNS.get(child.name) ?? "";
  const sign = insertedSign(prefixed(child, "font"), Number.parseInt(prefixed(child, "char"), 16));
  if (/[☑☒]/.test(sign)) return "☒";
  return sign === PICTURE ? "" : sign;
}

export const runText = (run: XmlElement): string => run.children.map(shownText).join("");

export const wholeRun = (run: XmlElement): Slice => ({ run, from: 0, to: runText(run).length });

export const sliceText = (slices: readonly Slice[]): string =>
  slices.map(({ run, from, to }) => runText(run).slice(from, to)).join("");

/** The part of the slices between two offsets in their joined text. */
export function slicesBetween(slices: readonly Slice[], start: number, end: number): Slice[] {
  const found: Slice[] = [];
  let offset = 0;
  for (const slice of slices) {
    const from = slice.from + Math.max(0, start - offset);
    const to = Math.min(slice.to, slice.from + end - offset);
    if (from < to) found.push({ run: slice.run, from, to });
    offset += slice.to - slice.from;
  }
  return found;
}

const textElement = (near: XmlElement, text: string): XmlElement =>
  near.create("t", { "xml:space": "preserve" }).setText(text);

/** A new run, with real line breaks and tabs. `format` is its `rPr`. */
export function textRun(near: XmlElement, text: string, format?: XmlElement): XmlElement {
  const run = near.create("r", {}, format?.children.length ? [format] : []);
  for (const piece of storable(text).split(/([\n\t])/)) {
    if (piece === "\n") run.append(near.create("br"));
    else if (piece === "\t") run.append(near.create("tab"));
    else if (piece) run.append(textElement(near, piece));
  }
  return run;
}

/** Moves all from `offset` on into a new run of the same format, and gives that. */
function splitRun(run: XmlElement, offset: number): XmlElement {
  const format = run.child("rPr");
  const rest = run.create("r", run.attributes, format ? [format.clone()] : []);
  let start = 0;
  for (const child of run.children.filter((each) => each !== format)) {
    const text = shownText(child);
    if (start >= offset) rest.append(child.remove());
    else if (start + text.length > offset) {
      rest.append(textElement(run, text.slice(offset - start)));
      child.setText(text.slice(0, offset - start)).set("xml:space", "preserve");
    }
    start += text.length;
  }
  run.after(rest);
  return rest;
}

/**
 * Splits runs so that each slice is a whole run, and gives those. A run keeps its beginning, so earlier slices stay
 * valid: isolate a paragraph's stretches from the last to the first.
 */
export function isolate(slices: readonly Slice[]): XmlElement[] {
  return slices.map(({ run, from, to }) => {
    if (to < runText(run).length) splitRun(run, to);
    return from > 0 ? splitRun(run, from) : run;
  });
}

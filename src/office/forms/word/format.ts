import { settingOf, switchOf } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import { setWordAttribute } from "../../word/elements.ts";
import type { XmlElement } from "../../xml.ts";

const MOST_ANCESTORS = 20;
/** The schema's order, as far as it is needed here. */
const RUN_FORMAT = `rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof
  snapToGrid vanish webHidden color`.split(/\s+/);
const NEVER_ON_ANSWERS = [
  "i",
  "iCs",
  "highlight",
  "vanish",
  "vertAlign",
  "ins",
  "del",
  "moveFrom",
  "moveTo",
  "rPrChange",
];

function isGrey(colour: string): boolean {
  const channels = colour.match(/[\dA-F]{2}/gi)?.map((pair) => Number.parseInt(pair, 16)) ?? [];
  const darkest = Math.min(...channels);
  const lightest = Math.max(...channels);
  return channels.length === 3 && lightest - darkest < 0x18 && darkest >= 0x58 && lightest < 0xe0;
}

const isGuidanceFormat = (format: XmlElement | undefined): boolean =>
  switchOf(format, "i") === true || isGrey(settingOf(format, "color"));

export const looksLikeGuidance = (run: XmlElement): boolean =>
  isGuidanceFormat(run.child("rPr")) || /placeholder/i.test(settingOf(run.child("rPr"), "rStyle"));

/** Both grey and italic: either alone may be a question's own look. */
export const isSurelyGuidance = (run: XmlElement): boolean =>
  switchOf(run.child("rPr"), "i") === true && isGrey(settingOf(run.child("rPr"), "color"));

/** The run formats of a style and of those that it is based on, the nearest first. */
function styleFormats(styles: XmlElement | undefined, id: string, depth = 0): XmlElement[] {
  const style = id ? styles?.children.find((each) => prefixed(each, "styleId") === id) : undefined;
  if (!style || depth > MOST_ANCESTORS) return [];
  return [
    ...style.children.filter(({ name }) => name === "rPr"),
    ...styleFormats(styles, settingOf(style, "basedOn"), depth + 1),
  ];
}

function setFormat(format: XmlElement, name: string, value: string): void {
  setWordAttribute(format.ensure(name, RUN_FORMAT.slice(0, RUN_FORMAT.indexOf(name))), "val", value);
}

/** A copy of a run's format, or of the paragraph mark's, without all that marks text as guidance. */
export function answerFormat(
  model: XmlElement | undefined,
  paragraph: XmlElement,
  styles: XmlElement | undefined,
): XmlElement {
  const format = (model ?? paragraph.child("pPr")?.child("rPr"))?.clone() ?? paragraph.create("rPr");
  const runStyle = settingOf(format, "rStyle");
  if (/placeholder/i.test(runStyle) || styleFormats(styles, runStyle).some(isGuidanceFormat)) {
    format.child("rStyle")?.remove();
  }
  if (isGuidanceFormat(format)) format.child("color")?.remove();
  for (const name of NEVER_ON_ANSWERS) format.child(name)?.remove();

  const inherited = styleFormats(styles, settingOf(paragraph.child("pPr"), "pStyle"));
  const deciding = (name: string): XmlElement | undefined => inherited.find((each) => each.child(name));
  const isItalic = switchOf(deciding("i"), "i");
  const colour = settingOf(deciding("color"), "color");
  if (isItalic) setFormat(format, "i", "0");
  if (colour && (isItalic || isGrey(colour)) && !format.child("color")) setFormat(format, "color", "auto");
  return format;
}

/** An answer is not set off as its question or its label is. */
export function withoutEmphasis(format: XmlElement): XmlElement {
  for (const name of ["b", "bCs", "u", "caps", "smallCaps"]) format.child(name)?.remove();
  return format;
}

import type { Shift } from "../office/shift.ts";
import { childOf, findAll, parseXml, prefixed, type Tag } from "../xml.ts";
import { type ColourFormat, colourFormat, hasShading } from "./colours.ts";

/** What a style, a paragraph or a run says about itself. */
export interface Format extends ColourFormat {
  /** A heading's level, or 0. */
  level?: number;
  isTitle?: boolean;
  shift?: Shift;
  /** How far the text is moved up, in half points. */
  offset?: number;
  font?: string;
  isContents?: boolean;
  isUnseen?: boolean;
  /** A table's style that gives the first row a look of its own. */
  stylesFirstRow?: boolean;
  /** A table's style that shades some of its cells. */
  shadesCells?: boolean;
  list?: string;
  listLevel?: number;
}

const MOST_ANCESTORS = 20;
const SHIFTS = new Map<string, Shift>([
  ["superscript", "raised"],
  ["subscript", "lowered"],
]);

export const settingOf = (parent: Tag | undefined, name: string): string => prefixed(childOf(parent, name), "val");

/** A switch is on where its element stands with no value. */
export function switchOf(parent: Tag | undefined, name: string): boolean | undefined {
  return childOf(parent, name) && !/^(?:0|false|off)$/.test(settingOf(parent, name));
}

export function fontOf(run: Tag | undefined): string {
  const fonts = childOf(run, "rFonts");
  return prefixed(fonts, "asciiTheme") || prefixed(fonts, "ascii") || prefixed(fonts, "hAnsi");
}

export function formatOf(paragraph: Tag | undefined, run?: Tag): Format {
  const outline = settingOf(paragraph, "outlineLvl");
  const numbering = childOf(paragraph, "numPr");
  const list = settingOf(numbering, "numId");
  const listLevel = settingOf(numbering, "ilvl");
  const switches = run ? ["strike", "dstrike", "vanish"].flatMap((name) => switchOf(run, name) ?? []) : [];
  const alignment = settingOf(run, "vertAlign");
  const position = settingOf(run, "position");
  const font = fontOf(run);
  return {
    ...colourFormat(paragraph, run),
    ...(alignment && { shift: SHIFTS.get(alignment) ?? "none" }),
    ...(position && { offset: Number.parseFloat(position) * (position.endsWith("pt") ? 2 : 1) }),
    ...(font && { font }),
    ...(outline && { level: (Number(outline) + 1) % 10 }),
    ...(list && { list }),
    ...(listLevel && { listLevel: Number(listLevel) }),
    ...(switches.length > 0 && { isUnseen: switches.includes(true) }),
  };
}

/** Word stores the built-in styles under their English names in every language. */
export function formatNamed(name: string): Format {
  const isTitle = /^title$/i.test(name);
  const level = isTitle ? 1 : Number(/^heading ?(\d)$/i.exec(name)?.[1]);
  return {
    ...(level > 0 && { level, isTitle }),
    ...(/^(?:foot|end)note ?reference$/i.test(name) && { shift: "raised" }),
    ...(/^toc ?\d$/i.test(name) && { isContents: true }),
  };
}

/** Gives a style's format, with what it inherits. */
export function stylesIn(xml: string): (id: string) => Format {
  const styles = new Map(findAll(parseXml(xml), "style").map((style) => [prefixed(style, "styleId"), style]));
  const known = new Map<string, Format>([["", {}]]);
  function styleOf(id: string, depth = 0): Format {
    const style = styles.get(id);
    const format = known.get(id) ?? {
      ...(depth < MOST_ANCESTORS && styleOf(settingOf(style, "basedOn"), depth + 1)),
      ...formatOf(childOf(style, "pPr"), childOf(style, "rPr")),
      ...(findAll(style, "tblStylePr").some((part) => prefixed(part, "type") === "firstRow") && {
        stylesFirstRow: true,
      }),
      ...(hasShading(style) && { shadesCells: true }),
      ...formatNamed(settingOf(style, "name") || id),
    };
    known.set(id, format);
    return format;
  }
  return (id) => styleOf(id);
}

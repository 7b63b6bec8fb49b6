import { Counter, numeral } from "../numerals.ts";
import { symbolText } from "../office/symbols.ts";
import { childOf, findAll, parseXml, prefixed, type Tag } from "../xml.ts";
import { type Format, fontOf, settingOf, switchOf } from "./styles.ts";

const STYLES = new Map(
  Object.entries({ lowerLetter: "a", upperLetter: "A", lowerRoman: "i", upperRoman: "I", decimalZero: "01" }),
);
const DEEPEST_LEVEL = 8;

/** Counts a paragraph, and gives the number that Word shows before it: "" for a bullet, and nothing outside a list. */
export type Numbering = (format: Format, style: string) => string | undefined;

export function numberingIn(xml: string): Numbering {
  const root = parseXml(xml);
  const byId = (name: string): Map<string, Tag> =>
    new Map(findAll(root, name).map((tag) => [prefixed(tag, `${name}Id`), tag]));
  const schemes = byId("abstractNum");
  const lists = byId("num");
  const linked = new Map([...schemes.values()].map((scheme) => [settingOf(scheme, "styleLink") || undefined, scheme]));
  // Lists of one scheme count on from each other, unless one sets its own start.
  const counters = new Map<Tag, Counter>();
  const applied = new Set<Tag>();
  const atLevel = (parent: Tag | undefined, name: string, level: number): Tag | undefined =>
    parent?.children.find((child) => child.name === name && Number(prefixed(child, "ilvl")) === level);

  return ({ list: id = "", listLevel }, style) => {
    const list = lists.get(id);
    const own = schemes.get(settingOf(list, "abstractNumId"));
    const scheme = linked.get(settingOf(own, "numStyleLink")) ?? own;
    if (!scheme) return undefined;
    const ofStyle = scheme.children.find((child) => style && settingOf(child, "pStyle") === style);
    const level = Math.max(0, Math.min(listLevel ?? Number(prefixed(ofStyle, "ilvl")), DEEPEST_LEVEL)) || 0;
    const definitionOf = (each: number): Tag | undefined =>
      childOf(atLevel(list, "lvlOverride", each), "lvl") ?? atLevel(scheme, "lvl", each);
    const counter = counters.get(scheme) ?? new Counter();
    counters.set(scheme, counter);
    const restart = childOf(atLevel(list, "lvlOverride", level), "startOverride");
    if (restart && !applied.has(restart)) counter.restart(level, Number(prefixed(restart, "val")));
    if (restart) applied.add(restart);

    const numbers = counter.next(level, (each) => Number(settingOf(definitionOf(each), "start") || 1));
    const definition = definitionOf(level);
    const pattern = settingOf(definition, "lvlText").slice(0, 100);
    if (settingOf(definition, "numFmt") === "bullet")
      return meaningfulBullet(pattern, fontOf(childOf(definition, "rPr")));
    return pattern.replace(/%(\d)/g, (_, digit: string) => {
      const format = settingOf(definitionOf(Number(digit) - 1), "numFmt");
      const number = numbers[Number(digit) - 1];
      if (format === "none" || number === undefined) return "";
      return numeral(number, switchOf(definition, "isLgl") ? "1" : STYLES.get(format));
    });
  };
}

/** A box or a cross says something of its item. The empty boxes of Wingdings are also among Word's plain bullets. */
const meaningfulBullet = (bullet: string, font: string): string =>
  /[☐☑☒]/.exec(bullet)?.[0] ?? /[☑✗✘]/.exec(symbolText(font, bullet))?.[0] ?? "";

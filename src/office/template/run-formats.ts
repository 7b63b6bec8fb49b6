import { wordElement } from "../word/elements.ts";
import type { XmlElement } from "../xml.ts";

/** The schema's order. */
const ORDER = `rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid
  vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang
  eastAsianLayout specVanish oMath`.split(/\s+/);

const rankOf = ({ name }: XmlElement): number => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);

function addSetting(run: XmlElement, setting: XmlElement): void {
  const format = run.ensure("rPr");
  if (!format.child(setting.name)) format.insertSorted(setting, (each) => rankOf(each) > rankOf(setting));
}

/** Gives new text the format of the text that it replaces, beside its own emphasis. A footnote's mark keeps its own. */
export function inheritFormat(elements: readonly XmlElement[], format: XmlElement): void {
  for (const run of elements.filter((each) => each.name === "r" && each.child("t")))
    for (const setting of format.children) addSetting(run, setting.clone());
}

export function highlight(run: XmlElement): void {
  addSetting(run, wordElement(run, "highlight", { val: "yellow" }));
}

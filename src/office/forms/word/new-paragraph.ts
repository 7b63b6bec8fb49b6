import { type Format, formatOf, settingOf, stylesIn } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import type { OfficePackage } from "../../package.ts";
import { wordElement } from "../../word/elements.ts";
import { textRun } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import { stamped } from "./pieces.ts";
import { formatAround } from "./write.ts";

/** The indent that a list gives its items. */
function listIndent(file: OfficePackage, { list, listLevel = 0 }: Format): XmlElement | undefined {
  const [path] = file.related(file.main, "numbering");
  if (!path || !list) return undefined;
  const byId = (name: string, id: string): XmlElement | undefined =>
    file.xml(path).children.find((each) => each.name === name && prefixed(each, `${name}Id`) === id);
  const levels = byId("abstractNum", settingOf(byId("num", list), "abstractNumId"))?.findAll("lvl");
  return levels
    ?.find((level) => Number(prefixed(level, "ilvl")) === listLevel)
    ?.child("pPr")
    ?.child("ind");
}

/** Gives a function that answers in a paragraph under a question: in line with it, but with no number or heading style. */
export function paragraphWriter(
  file: OfficePackage,
  styles: XmlElement | undefined,
): (question: XmlElement, text: string) => XmlElement {
  const styleOf = stylesIn(styles?.toString() ?? "");
  return (question, text) => {
    const own = question.child("pPr");
    const style = settingOf(own, "pStyle");
    const format = { ...styleOf(style), ...formatOf(own) };
    const settings = question.create("pPr");
    if (style && !format.level && !styleOf(style).list)
      settings.append(wordElement(question, "pStyle", { val: style }));
    for (const setting of own?.children ?? []) {
      if (setting.name === "bidi" || (setting.name === "spacing" && !format.level)) settings.append(setting.clone());
    }
    const indent = own?.child("ind") ?? listIndent(file, format);
    const left = prefixed(indent, "left") || prefixed(indent, "start");
    if (left) settings.append(wordElement(question, "ind", { left }));
    // A section that ended with the question now ends with its answer.
    const section = own?.child("sectPr");
    if (section) settings.append(section.remove());

    const answer = stamped(textRun(question, text, format.level ? undefined : formatAround(question, [], styles)));
    question.after(stamped(question.create("p", {}, [settings, answer])));
    return answer;
  };
}

import { format } from "numfmt";
import { settingOf, switchOf } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import { setWordAttribute } from "../../word/elements.ts";
import { runText } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import { entryDate } from "../dates.ts";
import type { Entry } from "../form.ts";
import { boxContent, type Content, meansTicked } from "./boxes.ts";

/** What a control shows, and what its bound data holds. A check box names the font of its sign. */
export type ControlValue = { shown: string; stored: string; font?: string };

const TYPED = ["text", "date", "dropDownList", "comboBox", "checkbox"];
const CONTAINERS = [
  "group",
  "docPartObj",
  "docPartList",
  "picture",
  "citation",
  "bibliography",
  "equation",
  "repeatingSection",
  "repeatingSectionItem",
];

export const controlSetting = (control: XmlElement, name: string): XmlElement | undefined =>
  control.child("sdtPr")?.child(name);

/** It holds one value, unlike rich text. */
export const isTyped = (control: XmlElement): boolean => TYPED.some((name) => controlSetting(control, name));

export const isLocked = (control: XmlElement): boolean =>
  /contentLocked/i.test(settingOf(control.child("sdtPr"), "lock"));

const showsPlaceholder = (control: XmlElement): boolean => switchOf(control.child("sdtPr"), "showingPlcHdr") === true;

/** A content control that takes an answer, and is no mere wrapper of other content. */
export function isAnswerControl(element: XmlElement): boolean {
  const content = element.name === "sdt" ? element.child("sdtContent") : undefined;
  if (!content || CONTAINERS.some((name) => controlSetting(element, name))) return false;
  if (isTyped(element)) return content.findAll("tr").length === 0;
  // Google Docs wraps whatever was once commented on.
  if (settingOf(element.child("sdtPr"), "tag").startsWith("goog_rdk")) return false;
  if (content.descendants().some(({ name }) => ["sdt", "tr", "ffData"].includes(name))) return false;
  return showsPlaceholder(element) || content.findAll("p").length <= 1;
}

const listIn = (control: XmlElement): XmlElement | undefined =>
  controlSetting(control, "dropDownList") ?? controlSetting(control, "comboBox");

const itemText = (item: XmlElement): string => (prefixed(item, "displayText") || prefixed(item, "value")).trim();

/** Word's own "Choose an item." has no value. A form's maker often types one that has. */
const isListPrompt = (item: XmlElement, index: number): boolean =>
  !prefixed(item, "value") || (index === 0 && /^\W*(?:please )?(?:select|choose)\b/i.test(itemText(item)));

export function controlContent(control: XmlElement): Content {
  const box = controlSetting(control, "checkbox");
  if (box) return boxContent(switchOf(box, "checked") === true);
  const paragraphs = control.findAll("p");
  const lines = (paragraphs.length > 0 ? paragraphs : [control]).map((line) => line.findAll("r").map(runText).join(""));
  const text = lines.join("\n").trim();
  const content: Content = { text: controlSetting(control, "text") ? text.replaceAll(" \n", "\n") : text };
  const items = listIn(control)?.children ?? [];
  const choices = items.filter((item, index) => !isListPrompt(item, index)).map(itemText);
  if (choices.length > 0) content.choices = choices;
  const isOffTheList = controlSetting(control, "dropDownList") && content.text && !choices.includes(content.text);
  if (showsPlaceholder(control) || isOffTheList || /^(?:\[.*\]|<.*>|_+)$/.test(content.text)) content.isPrompt = true;
  return content;
}

/** Puts an answer into a control's settings, and gives what its text must become. */
export function setControlValue(control: XmlElement, entry: Entry): ControlValue {
  const text = entry.text ?? "";
  const box = controlSetting(control, "checkbox");
  if (box) return setBox(box, meansTicked(text));
  const date = controlSetting(control, "date");
  if (date) return setDate(date, entry);
  const plain = controlSetting(control, "text");
  if (plain && text.includes("\n")) {
    setWordAttribute(plain, "multiLine", 1);
    // LibreOffice drops a plain control's line breaks, which would join two words.
    return { shown: text.replaceAll("\n", " \n"), stored: text };
  }
  const list = listIn(control);
  if (!list) return { shown: text, stored: text };
  const item = list.children.find((each) => itemText(each) === text);
  const stored = item ? prefixed(item, "value") : text;
  setWordAttribute(list, "lastValue", stored);
  return { shown: text.replaceAll("\n", " "), stored };
}

function setBox(box: XmlElement, isTicked: boolean): ControlValue {
  setWordAttribute(box.ensure("checked"), "val", Number(isTicked));
  const state = box.child(isTicked ? "checkedState" : "uncheckedState");
  const code = Number.parseInt(prefixed(state, "val"), 16) || (isTicked ? 0x2612 : 0x2610);
  return { shown: String.fromCharCode(code), stored: String(isTicked), font: prefixed(state, "font") };
}

function setDate(settings: XmlElement, entry: Entry): ControlValue {
  const text = entry.text ?? "";
  const date = entryDate(entry) ?? entryDate({ spot: entry.spot, value: { date: text } });
  setWordAttribute(settings, "fullDate", date && `${date.iso}T00:00:00Z`);
  if (!date) return { shown: text.replaceAll("\n", " "), stored: text };
  // Word's patterns for dates are Excel's, but for their quotes.
  const pattern = settingOf(settings, "dateFormat").replaceAll("'", '"').replace(/[.,]/g, "\\$&") || "yyyy-mm-dd";
  const written = format(pattern, date.serial, {
    locale: settingOf(settings, "lid") || "en",
    throws: false,
    nbsp: false,
  });
  const shown = /^#+$/.test(written) ? text : written;
  const storage = settingOf(settings, "storeMappedDataAs");
  if (storage === "text") return { shown, stored: shown };
  return { shown, stored: storage === "date" ? date.iso : `${date.iso}T00:00:00Z` };
}

/**
 * Moves a control that wraps a paragraph or a cell into that paragraph, where it wraps the runs. Word keeps no comment
 * inside a typed control, and this makes room for one beside it.
 */
export function moveIntoParagraph(control: XmlElement): void {
  const content = control.child("sdtContent");
  const [paragraph, ...others] = control.findAll("p");
  if (!content || !paragraph || others.length > 0) return;
  control.before(...[...content.children].map((child) => child.remove()));
  content.append(...paragraph.children.filter(({ name }) => name !== "pPr").map((child) => child.remove()));
  paragraph.append(control.remove());
}

import { settingOf, switchOf } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import { setWordAttribute, wordElement } from "../../word/elements.ts";
import { runText, textRun } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import { boxContent, type Content, meansTicked } from "./boxes.ts";
import { fieldMark, type Piece } from "./pieces.ts";

type Field = Extract<Piece, { kind: "field" }>;

const listEntries = (list: XmlElement): string[] =>
  list.findAll("listEntry").map((item) => prefixed(item, "val").trim());

export const isEnabled = ({ settings }: Field): boolean =>
  switchOf(settings, "enabled") !== false && settingOf(settings.child("textInput"), "type") !== "calculated";

export function fieldContent({ settings, runs }: Field): Content {
  const box = settings.child("checkBox");
  if (box) return boxContent(switchOf(box, "checked") ?? switchOf(box, "default") ?? false);
  const list = settings.child("ddList");
  if (list) {
    const entries = listEntries(list);
    const chosen = settingOf(list, "result");
    const text = entries[Number(chosen || settingOf(list, "default"))] ?? "";
    const choices = entries.filter(Boolean);
    // Such a list always shows an entry, whether or not somebody chose it.
    return chosen ? { text, choices } : { text, isPrompt: true, choices };
  }
  const text = runs.map(runText).join("").trim();
  return text && text === settingOf(settings.child("textInput"), "default").trim()
    ? { text, isPrompt: true }
    : { text };
}

export function writeField({ settings, runs }: Field, text: string, format: XmlElement): void {
  const box = settings.child("checkBox");
  if (box) {
    setWordAttribute(box.ensure("checked", ["size", "sizeAuto", "default"]), "val", Number(meansTicked(text)));
    return;
  }
  const list = settings.child("ddList");
  if (list) {
    if (!listEntries(list).includes(text)) list.append(wordElement(list, "listEntry", { val: text }));
    setWordAttribute(list.ensure("result"), "val", listEntries(list).indexOf(text));
  }
  const end = runs.at(-1);
  const separator = runs.findIndex((run) => fieldMark(run) === "separate");
  if (!end || (list && separator < 0)) return;
  if (fieldMark(end) !== "end") {
    end.after(textRun(end, text, format));
    return;
  }
  if (separator < 0) end.before(end.create("r", {}, [wordElement(end, "fldChar", { fldCharType: "separate" })]));
  else for (const run of runs.slice(separator + 1, -1)) run.remove();
  end.before(textRun(end, text, format));
}

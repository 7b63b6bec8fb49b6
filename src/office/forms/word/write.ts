import { switchOf } from "../../../sources/readers/docx/styles.ts";
import { wordElement } from "../../word/elements.ts";
import { runText, shownText, textRun } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import { meansTicked } from "./boxes.ts";
import { type ControlValue, controlSetting } from "./controls.ts";
import { answerFormat, looksLikeGuidance, withoutEmphasis } from "./format.ts";
import { type Stretch, stamped, visibleRuns } from "./pieces.ts";

/** The root of the styles part, if the file has one. */
type Styles = XmlElement | undefined;

const BEFORE_FONTS = ["rStyle"];

/** Takes the text out of runs. Pictures, footnote marks and page breaks stay. */
function clearText(runs: readonly XmlElement[]): void {
  for (const run of runs) {
    for (const child of run.children.filter((each) => each.name === "t" || each.name === "sym" || shownText(each)))
      child.remove();
    if (run.children.every(({ name }) => name === "rPr" || name === "lastRenderedPageBreak")) run.remove();
  }
}

/** A paragraph stays if it ends a section, or follows a table, since a cell can't end in one. */
function removeIfEmpty(paragraph: XmlElement): void {
  const siblings = paragraph.parent?.children ?? [];
  const followsTable = siblings[siblings.indexOf(paragraph) - 1]?.name === "tbl";
  const isEmpty = paragraph.children.every(({ name }) => name === "pPr" || name === "proofErr");
  if (isEmpty && !paragraph.child("pPr")?.child("sectPr") && !followsTable) paragraph.remove();
}

/** Word treats all inside a control that shows its placeholder as a prompt, which the first key stroke replaces. */
function leavePlaceholderState(answer: XmlElement): void {
  for (const control of answer.ancestors("sdt")) controlSetting(control, "showingPlcHdr")?.remove();
}

/** The format of the plain text nearest before a blank, or after it, without a label's emphasis. */
export function formatAround(paragraph: XmlElement, blank: readonly XmlElement[], styles: Styles): XmlElement {
  const [own] = blank;
  const runs = paragraph.findAll("r").filter((run) => !switchOf(run.child("rPr"), "vanish"));
  const isPlain = (run: XmlElement): boolean =>
    !blank.includes(run) && /\p{L}/u.test(runText(run)) && !looksLikeGuidance(run) && run.parent?.name !== "hyperlink";
  const neighbour = runs.slice(0, own && runs.indexOf(own)).findLast(isPlain) ?? runs.find(isPlain);
  if (!neighbour) return answerFormat(own?.child("rPr"), paragraph, styles);
  const format = answerFormat(neighbour.child("rPr") ?? paragraph.create("rPr"), paragraph, styles);
  return switchOf(own?.child("rPr"), "b") ? format : withoutEmphasis(format);
}

/** The space that keeps an answer off the word that its blank touched: "Name:____". */
function spaceBeside(neighbour: XmlElement | undefined, touches: RegExp): XmlElement[] {
  if (neighbour?.name !== "r" || !touches.test(runText(neighbour))) return [];
  return [textRun(neighbour, " ")];
}

/** Replaces a stretch, whose slices are the whole `runs`. Gives the answer's run. */
export function writeStretch(stretch: Stretch, runs: readonly XmlElement[], text: string, styles: Styles): XmlElement {
  const [paragraph, ...others] = stretch.paragraphs;
  if (!paragraph) throw new Error("a stretch has no paragraph");
  const [first] = runs;
  const format = formatAround(paragraph, runs, styles);
  const answer = stamped(stretch.kind === "box" ? boxRun(text, format) : textRun(paragraph, text, format));
  const anchor = first?.ancestors("hyperlink")[0] ?? first;
  if (anchor) anchor.before(answer);
  else paragraph.append(answer);
  clearText(runs);
  for (const other of others) removeIfEmpty(other);
  if (stretch.kind === "blank") {
    const line = visibleRuns(paragraph);
    answer.before(...spaceBeside(line[line.indexOf(answer) - 1], /[\p{L}:?]$/u));
    answer.after(...spaceBeside(line[line.indexOf(answer) + 1], /^\p{L}/u));
  }
  leavePlaceholderState(answer);
  return answer;
}

const boxRun = (answer: string, format: XmlElement): XmlElement =>
  textRun(format, meansTicked(answer) ? "☒" : "☐", withFont(format, "MS Gothic"));

function withFont(format: XmlElement, font: string): XmlElement {
  const fonts = format.ensure("rFonts", BEFORE_FONTS);
  fonts.before(wordElement(format, "rFonts", { ascii: font, eastAsia: font, hAnsi: font }));
  fonts.remove();
  return format;
}

export function writeOnSameLine(label: XmlElement, text: string, styles: Styles): XmlElement {
  const answer = stamped(textRun(label, text, formatAround(label, [], styles)));
  label.append(...spaceBeside(visibleRuns(label).at(-1), /\S$/), answer);
  return answer;
}

export function showInControl(control: XmlElement, { shown, font }: ControlValue, styles: Styles): void {
  const content = control.ensure("sdtContent", ["sdtPr", "sdtEndPr"]);
  const isInline = control.ancestors("p").length > 0;
  if (!isInline && content.findAll("p").length === 0) content.append(content.create("p"));
  const [inner, ...others] = content.findAll("p");
  const paragraph = inner ?? control.ancestors("p")[0] ?? content;
  const runs = content.findAll("r");
  const own = controlSetting(control, "rPr");
  const format = own ? answerFormat(own, paragraph, styles) : formatAround(paragraph, runs, styles);
  const answer = textRun(control, shown, font ? withFont(format, font) : format);
  (inner ?? content).append(answer);
  clearText(runs);
  for (const other of others) removeIfEmpty(other);
  leavePlaceholderState(answer);
}

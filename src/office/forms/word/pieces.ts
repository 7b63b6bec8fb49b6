import { settingOf, switchOf } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import { setWordAttribute } from "../../word/elements.ts";
import { runText, type Slice, slicesBetween, sliceText, wholeRun } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import { isAnswerControl } from "./controls.ts";
import { looksLikeGuidance } from "./format.ts";

/** A stretch of a paragraph, or of a cell's paragraphs. An `answer` is one that an earlier filling wrote. */
export type Stretch = { kind: "text" | "blank" | "box" | "answer"; paragraphs: XmlElement[]; slices: Slice[] };

export type Piece =
  | Stretch
  | { kind: "control"; control: XmlElement }
  /** A legacy form field: `runs` go from its beginning to its end. */
  | { kind: "field"; settings: XmlElement; runs: XmlElement[] }
  /** A cell that is merged into the one above. It is listed so that the columns of a line can be counted. */
  | { kind: "covered"; cell: XmlElement }
  /** Room that a question lacks, at the end of its paragraph or in a new one. */
  | { kind: "sameLine" | "newParagraph"; question: XmlElement };

/**
 * Word stamps what is typed with the id of the editing session. Answers get this one, so that a filled blank is
 * still a spot of its own when the form is read again.
 */
const SESSION = "00C0D35C";

export const isStamped = (element: XmlElement): boolean => prefixed(element, "rsidR") === SESSION;

export function stamped(element: XmlElement): XmlElement {
  setWordAttribute(element, "rsidR", SESSION);
  return element;
}

const BLANK = new RegExp(
  [
    String.raw`(?<box>[☐☑☒□]|\[[ xX]?\])`,
    "_{3,}(?:[ /.-]{1,3}_{2,})*|_{2}(?:/_{2,})+|[.…]{5,}|…{2,}",
    String.raw`\[(?=[^\]]{0,300}\p{L})[^[\]\n]{2,300}\]`,
    String.raw`<{1,2}\p{L}[^<>@\n]{1,300}>{1,2}`,
  ].join("|"),
  "gu",
);
/** "[AC-17]" and "[ISO 27001, A.9]" cite a standard, and are no blanks. */
const CITATION = /^\[(?:\p{Lu}+ )*\p{Lu}{2,}[- .]?\d/u;
const NOT_SHOWN = ["pPr", "sdtPr", "sdtEndPr", "del", "moveFrom"];

/** The runs and the answer controls inside an element, through links, insertions and other wrappers. */
function inlineItems(parent: XmlElement): XmlElement[] {
  return parent.children.flatMap((child) => {
    if (child.name === "r" || isAnswerControl(child)) return [child];
    return NOT_SHOWN.includes(child.name) ? [] : inlineItems(child);
  });
}

export const visibleRuns = (parent: XmlElement): XmlElement[] =>
  inlineItems(parent).filter((item) => item.name === "r" && !switchOf(item.child("rPr"), "vanish"));

export const fieldMark = (run: XmlElement): string => prefixed(run.child("fldChar"), "fldCharType");

/** The runs of the field that begins at `start`, or only the first if it ends in another paragraph. */
function fieldRuns(items: readonly XmlElement[], start: number): XmlElement[] {
  let depth = 0;
  for (const [index, item] of items.slice(start).entries()) {
    if (fieldMark(item) === "begin") depth += 1;
    if (fieldMark(item) === "end") depth -= 1;
    if (depth === 0) return items.slice(start, start + index + 1);
  }
  return items.slice(start, start + 1);
}

/** A paragraph from left to right. An empty one has no pieces. */
export function piecesIn(paragraph: XmlElement): Piece[] {
  const pieces: Piece[] = [];
  let slices: Slice[] = [];
  const taken = new Set<XmlElement>();
  const items = inlineItems(paragraph);

  function add(piece: Piece): void {
    pieces.push(...splitAtBlanks(paragraph, slices), piece);
    slices = [];
  }

  for (const [index, item] of items.entries()) {
    if (taken.has(item)) continue;
    const settings = item.child("fldChar")?.child("ffData");
    if (item.name === "sdt") add({ kind: "control", control: item });
    else if (settings) {
      const runs = fieldRuns(items, index);
      for (const run of runs) taken.add(run);
      add({ kind: "field", settings, runs });
    } else if (isStamped(item)) {
      const kind = /^[☐☒]$/.test(runText(item)) ? "box" : "answer";
      const last = slices.length === 0 ? pieces.at(-1) : undefined;
      // Word splits a run wherever it checks the spelling.
      if (kind === "answer" && last?.kind === "answer") last.slices.push(wholeRun(item));
      else add({ kind, paragraphs: [paragraph], slices: [wholeRun(item)] });
    } else if (runText(item) && !switchOf(item.child("rPr"), "vanish")) slices.push(wholeRun(item));
  }
  return [...pieces, ...splitAtBlanks(paragraph, slices)];
}

function splitAtBlanks(paragraph: XmlElement, slices: readonly Slice[]): Stretch[] {
  const text = sliceText(slices);
  const matches = [...text.matchAll(BLANK)].filter(([match]) => !CITATION.test(match));
  const typed = matches.map(({ 0: blank, index, groups }) => ({
    start: index,
    end: index + blank.length,
    isBox: groups?.box !== undefined,
  }));
  const start = typed.length > 0 ? undefined : formattedBlankStart(paragraph, slices);
  const blanks = start === undefined ? typed : [{ start, end: text.length, isBox: false }];
  const stretches: Stretch[] = [];
  let position = 0;

  function addUpTo(end: number, kind: Stretch["kind"]): void {
    if (kind !== "text" || text.slice(position, end).trim()) {
      stretches.push({ kind, paragraphs: [paragraph], slices: slicesBetween(slices, position, end) });
    }
    position = end;
  }

  for (const blank of blanks) {
    addUpTo(blank.start, "text");
    addUpTo(blank.end, blank.isBox ? "box" : "blank");
  }
  addUpTo(text.length, "text");
  return stretches;
}

/** A line can end in a blank that only its format makes: underlined space, a ruled tab, or guidance after a label. */
function formattedBlankStart(paragraph: XmlElement, slices: readonly Slice[]): number | undefined {
  const text = sliceText(slices);
  const tabs = paragraph.child("pPr")?.child("tabs")?.children ?? [];
  if (text.endsWith("\t") && tabs.some((tab) => /underscore|dot/.test(prefixed(tab, "leader")))) return text.length - 1;

  const textBefore = (belongs: (run: XmlElement) => boolean): string =>
    sliceText(slices.slice(0, slices.findLastIndex(({ run }) => !belongs(run)) + 1));
  const unruled = textBefore((run) => !runText(run).trim() && !/^(?:none)?$/.test(settingOf(run.child("rPr"), "u")));
  if (/\t|\s{3}/.test(text.slice(unruled.length))) return unruled.length;

  const label = textBefore(looksLikeGuidance);
  const guidance = text.slice(label.length).trimStart();
  return guidance && label.trimEnd().endsWith(":") ? text.length - guidance.length : undefined;
}

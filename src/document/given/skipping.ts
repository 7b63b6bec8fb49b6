import type { SkipReason } from "../../result.ts";
import { headsSources, isOwnNote, withoutUnreadLabel } from "../../text/labels.ts";
import { wordsOf } from "../../text/words.ts";
import { rowsOfRepeatingCharts } from "./charts.ts";
import { isReference, linkStatesAFact } from "./shapes.ts";
import type { Unit } from "./units.ts";

// What `check` doesn't judge. A heading such as "Sources" skips nothing by itself: each entry must have the shape.

const LIST_LABEL =
  /^(?:\d+\.? )?(references?|sources?|bibliography|works cited|citations|footnotes|endnotes|further reading|see also|external links|(?:table of )?contents)(?::|$)\s*/i;
const NUMBERED_REFERENCE = /^\[(\d+)\]:? /;
/** A line that is no heading opens a list below every heading. */
const LEVEL_OF_A_LINE = 9;

const isMostlyLinks = ({ text, linked }: Unit): boolean =>
  linked > 0 && linked >= 0.8 * text.replace(/[^\p{L}\p{N}]+/gu, " ").trim().length;

/** A heading's words, without the numbers that a table of contents puts before and after them. */
const headingWords = (text: string): string =>
  wordsOf(text.replace(/^[\d.\s]+|[\d.…\s]+$/g, ""))
    .join(" ")
    .toLowerCase();

/** Code that calls a method is checked for names that no source has. */
const callsAMethod = ({ text }: Unit): boolean => /\w\.\w+\(/.test(text);

function reasonToSkip(unit: Unit, isListed: boolean, headings: ReadonlySet<string>): SkipReason | undefined {
  const text = unit.text.trim();
  if (unit.kind === "code") return callsAMethod(unit) ? undefined : "code";
  const entry = unit.kind === "item" ? text : withoutUnreadLabel(text).replace(LIST_LABEL, "");
  if (isOwnNote(text) || (unit.kind !== "item" && (entry === "" || headsSources(text)))) return "reference";
  if (unit.kind === "heading") return undefined;
  if (isListed && headings.has(headingWords(text))) return "navigation";
  const mayBeReference = isListed || unit.isFootnote || entry !== text || NUMBERED_REFERENCE.test(text);
  const isLink = isMostlyLinks(unit) && !linkStatesAFact(text);
  if (mayBeReference && (isLink || isReference(entry.replace(NUMBERED_REFERENCE, "")))) return "reference";
  return isLink ? "navigation" : undefined;
}

/** The units, with a reason on each that is not to be judged. */
export function withSkips(units: readonly Unit[]): Unit[] {
  const headings = new Set(units.flatMap(({ kind, text }) => (kind === "heading" ? headingWords(text) || [] : [])));
  const repeated = rowsOfRepeatingCharts(units);
  let listLevel: number | undefined;
  return units.map((unit) => {
    const text = unit.text.trim();
    if (unit.skip || !text) return unit;
    if (repeated.has(unit)) return { ...unit, skip: "reference" };
    if (unit.kind === "heading" && (unit.level ?? 1) <= (listLevel ?? 0)) listLevel = undefined;
    const skip = reasonToSkip(unit, listLevel !== undefined, headings);
    if (unit.kind !== "item" && (text.replace(LIST_LABEL, "") === "" || headsSources(text)))
      listLevel = unit.kind === "heading" ? (unit.level ?? 1) : LEVEL_OF_A_LINE;
    else if (!skip && listLevel === LEVEL_OF_A_LINE) listLevel = undefined;
    return { ...unit, skip };
  });
}

/** The entries of the document's list of references, by number. */
export function numberedReferences(units: readonly Unit[]): Map<number, string> {
  const references = new Map<number, string>();
  for (const { text, number, marks, skip } of units) {
    const links = marks.map(({ value }) => value).join(" ");
    if (number && skip === "reference") references.set(number, `${text.trim()} ${links}`.trim());
    for (const entry of NUMBERED_REFERENCE.test(text) ? text.split(/\s+(?=\[\d+\]:? )/) : []) {
      const [mark = "", own] = NUMBERED_REFERENCE.exec(entry) ?? [];
      references.set(Number(own), entry.slice(mark.length));
    }
  }
  return references;
}

import { splitSentences } from "../../../text/sentences.ts";
import type { Part } from "../../document.ts";
import { endsSentence } from "../plain.ts";
import { isFigure } from "./cells.ts";
import { isBareAmount, measuresSomethingElse } from "./own-units.ts";

/** A scale that follows no number of its own, as in "$ in millions" but not in "$5 million". */
const SCALE =
  /(?<![\d,.] ?|\p{L})(?:thousands?|m?illions?|billions?|tsd|tausend|mio|mrd|millionen|milliers|millones|[tmk](?:eur|usd|chf|€))(?!\p{L})|(?<![\d,.])['’]?000s?\b|[$€£¥] ?(?:k|m|mn|mm|bn)\b|百万|千円|万元/iu;
const LONGEST_UNIT = 140;
const WORDS_OF_A_BARE_UNIT = 12;
const LONGEST_CAPTION = 200;
/** A unit line may have a title and a date between itself and its table. */
const PARTS_ABOVE = 3;
/** A sentence about the amounts of all tables, and not about those of the next one. */
const ALL_TABLES = /\btabular\b|\b(?:amounts|figures|dollars) in (?:all |the )?tables\b/i;
const NOTE_MARK = /^\(\w\)/;
const MARK_AFTER_WORD = /(?<=\p{L} ?)\(\w\)/gu;
const UNIT_IN_NOTE = /^(\(\w\)) ?(?:[^\s\d.]+ ){0,5}?\(?(in \p{L}+)/iu;
/** Parts between a table and the notes that it shares with the next. */
const NOTES_REACH = 20;
/** Parts. After so many without a table of money, the accounts are over, and their unit doesn't hold for an annex. */
const DECLARED_REACH = 150;

/** The unit, if the text is a unit line and nothing else. */
export function asUnit(text: string): string | undefined {
  const unit = /^\(([^()]*)\)$/.exec(text)?.[1] ?? text.replace(/[.:]$/, "");
  const isBare = unit.split(" ").length <= WORDS_OF_A_BARE_UNIT && /^[\p{Sc}'’0]|(?:^|\s)(?:in|en) /iu.test(unit);
  const isLine = text === `(${unit})` || (!unit.includes("(") && (isBare || unit.replace(SCALE, "").length < 5));
  return isLine && unit.length <= LONGEST_UNIT && SCALE.test(unit) ? unit : undefined;
}

/** The unit that a text is, or has in brackets. */
export function unitIn(text: string): string | undefined {
  const bracketed = text.match(/\([^()]*\)/g) ?? [];
  return [text, ...bracketed.toReversed()].map(asUnit).find(Boolean);
}

/** The words with which a text sets the unit of the tables after it: "tabular dollars are in millions". */
function declaredUnit({ text, cells }: Part): string | undefined {
  if (cells || !ALL_TABLES.test(text)) return undefined;
  const sentences = splitSentences(text).map(({ start, end }) => text.slice(start, end).trim());
  const found = sentences.find((each) => ALL_TABLES.test(each) && /\bin /i.test(each) && SCALE.test(each));
  // What comes before the clause, such as "Unless otherwise noted,", would only lengthen each row.
  const clauses = found?.replace(/^\(|\.?\)?$/g, "").split(", ") ?? [];
  const unit = clauses.slice(clauses.findIndex((clause) => ALL_TABLES.test(clause))).join(", ");
  return SCALE.test(unit) && unit.length <= LONGEST_UNIT ? unit : undefined;
}

/** The rows of the table that starts at an index, and the notes under it. */
function tableAt(parts: readonly Part[], at: number): { rows: Part[]; notes: Part[] } {
  let end = at + 1;
  while (parts[end]?.cells && !parts[end]?.table) end++;
  let last = end;
  while (!parts[last]?.cells && NOTE_MARK.test(parts[last]?.text ?? "")) last++;
  const rows = parts.slice(at, end);
  return {
    rows,
    notes: last > end ? parts.slice(end, last) : sharedUnitNotes(rows, parts.slice(end, end + NOTES_REACH)),
  };
}

/** Tables of one page may share the notes under the last. Gives those with a unit that a column's name points at. */
function sharedUnitNotes([first]: readonly Part[], following: readonly Part[]): Part[] {
  const names = first?.table?.header.flat().join(" ") ?? "";
  const notes = following.filter(({ cells, place, text }) => !cells && place === first?.place && NOTE_MARK.test(text));
  const nearest = [...new Set(names.match(MARK_AFTER_WORD))].flatMap(
    (mark) => notes.find(({ text }) => text.startsWith(mark)) ?? [],
  );
  return nearest.filter(({ text }) => UNIT_IN_NOTE.test(text));
}

/** A note such as "(a) Options are in thousands." gives its unit to the names and labels that have its mark. */
function addUnitsOfNotes({ rows, notes }: ReturnType<typeof tableAt>): void {
  for (const { text } of notes) {
    const [, mark, unit] = UNIT_IN_NOTE.exec(text) ?? [];
    if (!mark || !unit || !SCALE.test(unit)) continue;
    for (const row of rows)
      row.text = row.text.replace(MARK_AFTER_WORD, (found) => (found === mark ? `${mark} (${unit})` : found));
  }
}

/** A declared unit is for tables of money. One with another scale among its names, labels or notes has its own. */
function takesDeclaredUnit(parts: readonly Part[], at: number, unit: string): boolean {
  const { rows, notes } = tableAt(parts, at);
  const hasMoney = rows.some(({ cells = [] }) => cells.some((cell) => /^\p{Sc}/u.test(cell) && isFigure(cell)));
  const around = [...parts.slice(at - 1, at), ...rows, ...notes].map(({ text }) => text).join(" ");
  const scales = around.match(new RegExp(SCALE, "giu")) ?? [];
  return hasMoney && scales.every((scale) => unit.toLowerCase().includes(scale.toLowerCase()));
}

/** A row of amounts does, unless its label states a unit of its own. */
function takesUnit(cells: readonly string[], unit: string): boolean {
  return cells.some(isBareAmount) && !unitIn(cells[0] ?? "") && !measuresSomethingElse(cells, unit);
}

/** Gives each table the caption and the unit line that stand above it, and each row of amounts that unit. */
export function withCaptionsAndUnits(parts: Part[]): Part[] {
  let unit: string | undefined;
  let lastRow = -Infinity;
  let declared: { unit: string; lastUsed: number } | undefined;
  for (const [at, part] of parts.entries()) {
    const { table, cells } = part;
    const declaration = declaredUnit(part);
    if (declaration) declared = { unit: declaration, lastUsed: at };
    if (table) {
      const above = linesAbove(parts, at);
      const goesOn =
        at - lastRow <= PARTS_ABOVE && sharesAFigure(part, parts.slice(Math.max(0, lastRow - 2), lastRow + 1));
      unit = table.unit ?? above.map(unitIn).find(Boolean) ?? (goesOn ? unit : undefined);
      if (
        !unit &&
        declared &&
        at - declared.lastUsed <= DECLARED_REACH &&
        takesDeclaredUnit(parts, at, declared.unit)
      ) {
        unit = declared.unit;
        declared.lastUsed = at;
      }
      addUnitsOfNotes(tableAt(parts, at));
      const caption = table.caption ?? above.find((line) => !asUnit(line) && line.length <= LONGEST_CAPTION);
      part.table = { ...table, ...(unit && { unit }), ...(caption && { caption }) };
    }
    if (cells) lastRow = at;
    if (unit && cells && takesUnit(cells, unit) && !part.text.includes(unit)) part.text += ` (${unit})`;
  }
  return parts;
}

/** A table that opens with a sum of the table just above it is in that table's unit. */
const sharesAFigure = ({ cells = [] }: Part, above: readonly Part[]): boolean =>
  cells.some((cell) => isFigure(cell) && /(?:\d.*){4}/.test(cell) && above.some((row) => row.cells?.includes(cell)));

/** Nearest first, as far as the table's heading or the sentence that introduces it. */
function linesAbove(parts: readonly Part[], at: number): string[] {
  const lines: string[] = [];
  for (const { kind, text, cells } of parts.slice(Math.max(0, at - PARTS_ABOVE), at).toReversed()) {
    if (cells || kind === "code") break;
    lines.push(text.length > LONGEST_CAPTION ? text.slice(-LONGEST_CAPTION - 1) : text);
    if (kind === "heading" || (!asUnit(text) && (endsSentence(text) || text.endsWith(":")))) break;
  }
  return lines;
}

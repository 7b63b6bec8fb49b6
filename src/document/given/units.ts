import type { SkipReason } from "../../result.ts";
import { BETWEEN_PARTS, type Part, withoutLabel } from "../../sources/document.ts";
import { readText } from "../../sources/readers/text.ts";
import { added, joined, type Located, locate, sliced } from "./located.ts";
import { holdsASentence } from "./shapes.ts";

/** A link, a footnote's text or a comment, and where in the file it stands. */
export interface Mark {
  kind: "link" | "footnote" | "comment";
  value: string;
  offset: number;
}

/** A paragraph, heading, item, row or block of code in a document that is being checked. */
export interface Unit extends Located {
  kind: Part["kind"];
  level?: number | undefined;
  /** Where a file has no lines: "page 3". */
  place?: string;
  /** Its number in a numbered list. */
  number?: number | undefined;
  /** Its number where that is no list's: "3.1", "(b)". */
  label?: string | undefined;
  /** How many list items it stands inside. */
  depth?: number;
  /** It follows the first paragraph of its list item. */
  continues?: true;
  /** Where in `text` each of a row's cells stands. */
  cells?: { start: number; end: number }[];
  /** Set on a table's first row, which is its header if it has one. */
  opens?: "header" | "row" | undefined;
  isFootnote?: boolean;
  /** Set where its markup already tells that it is no prose. */
  skip?: SkipReason | undefined;
  marks: Mark[];
  /** How many of its characters are the text of links. */
  linked: number;
}

export const plainUnit = (kind: Unit["kind"], words: Located): Unit => ({ ...words, kind, marks: [], linked: 0 });

const BETWEEN_CELLS = added(" | ");

export function rowUnit(cells: readonly Located[]): Unit {
  let next = 0;
  const spans = cells.map(({ text }) => {
    const start = next;
    next += text.length + BETWEEN_CELLS.text.length;
    return { start, end: start + text.length };
  });
  const words = joined(cells.flatMap((cell, at) => (at > 0 ? [BETWEEN_CELLS, cell] : cell)));
  return { ...plainUnit("row", words), cells: spans };
}

/** A reader words a row as "Site: North; Output: 12 MWh". This finds its cells, or its columns' names, each after the last. */
function foundIn(row: Located, cells: readonly string[], ending: RegExp): Located[] {
  let next = 0;
  return cells.map((cell) => {
    const isWhole = (at: number): boolean => ending.test(row.text.slice(at + cell.length, at + cell.length + 2));
    let start = cell ? row.text.indexOf(cell, next) : -1;
    while (start >= 0 && !isWhole(start)) start = row.text.indexOf(cell, start + 1);
    if (start < 0) return added(cell);
    next = start + cell.length;
    return sliced(row, start, next);
  });
}

/** The units of a reader's part, whose words have been found in the document. */
export function unitsOfPart({ kind, level, label, cells, table, aside }: Omit<Part, "place">, words: Located): Unit[] {
  if (kind === "code") return [plainUnit(holdsASentence(words.text) ? "paragraph" : kind, words)];
  if (!cells) return [{ ...plainUnit(kind, words), level, label, isFootnote: aside === "note" }];
  const { header = [] } = table ?? {};
  const names = (header.at(-1) ?? []).map((_, at) =>
    [...new Set(header.map((tier) => tier[at] ?? ""))].join(" ").trim(),
  );
  // A merged cell is repeated in each place that it covers.
  const own = cells.map((cell, at) => (cell === cells[at - 1] && words.text.split(cell).length <= 2 ? "" : cell));
  const row = rowUnit(foundIn(words, own, /^(?:$|[;:] | \()/));
  if (names.length === 0) return [{ ...row, opens: table && "row" }];
  return [{ ...rowUnit(foundIn(words, names, /^: /)), opens: "header" }, row];
}

/** A Word part's footnote marks, each at the last character of the sentence or cell that it follows. */
function footnoteMarks({ marks = [], text }: Part, unit: Unit, notes: ReadonlyMap<string, string>): Mark[] {
  return marks.map(({ note, at, column }) => {
    const cell = unit.cells?.[column ?? 0];
    const end = cell ? cell.end : at - (text.length - unit.text.length);
    return { kind: "footnote", value: notes.get(note) ?? "", offset: unit.offsets[end - 1] ?? -1 };
  });
}

/** Offsets count in the parts' texts, joined as a check's `final_output` has them. */
export function unitsOfParts(parts: readonly Part[]): Unit[] {
  const notes = new Map(parts.filter(({ aside }) => aside === "note").map(({ place, text }) => [place, text]));
  let next = 0;
  return parts.flatMap((part) => {
    const text = withoutLabel(part);
    const start = next + part.text.length - text.length;
    next += part.text.length + BETWEEN_PARTS.length;
    const offsets = Array.from({ length: text.length }, (_, at) => start + at);
    return unitsOfPart(part, { text, offsets }).map((unit) => ({
      ...unit,
      place: part.place,
      marks: unit.opens === "header" ? [] : footnoteMarks(part, unit, notes),
    }));
  });
}

export function unitsOfText(file: string): Unit[] {
  const lineStarts = [
    0,
    ...Array.from(file.matchAll(/\r\n|[\n\r\u0085\u2028\u2029]/g), (end) => end.index + end[0].length),
  ];
  return readText(file).parts.map(({ kind, text, label, level, place }) => {
    const start = lineStarts[Number(place.replace("line ", "")) - 1] ?? 0;
    const [marker = "", number] = (kind === "item" && /^\s*(?:(\d+)[.)])?/.exec(file.slice(start, start + 40))) || [];
    return {
      ...plainUnit(kind, locate(withoutLabel({ text, label }), file, start + marker.length)),
      level,
      number: number ? Number(number) : undefined,
      label: number ? undefined : label,
    };
  });
}

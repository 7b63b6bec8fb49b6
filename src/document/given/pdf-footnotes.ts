// A PDF's reader gives a footnote as a paragraph that opens with a number, and its mark as a raised number. This finds
// the footnotes that are references, and gives them the shape that they have in a Word file.

import type { NoteMark, Part } from "../../sources/document.ts";
import { isReference, LOCATOR } from "./shapes.ts";

/** The reader sets a mark apart from a word or a figure, and leaves a power on its base. */
const MARK = /(?:\s|(?<![\p{L}\p{N}⁻⁺]))([⁰¹²³⁴-⁹]+)(?![\p{L}\p{N}])/gu;
const OPENING_NUMBER = /^(\d{1,4}) /;
const NAMES_A_SOURCE = new RegExp(`${LOCATOR.source}|, read whole|the request, “`, "i");
/** The most parts that the lines of one note may have been read as. */
const MOST_PARTS = 4;

interface Footnote {
  number: number;
  text: string;
}

const markedNumber = (raised: string): number => Number(raised.normalize("NFKC"));
const placeOfNote = (number: number): string => `footnote ${number}`;

/** Stricter than in Word, where it is certain what a footnote is: no sentence may stand before the source's name. */
function citesSomething(text: string): boolean {
  const named = text.search(NAMES_A_SOURCE);
  return named >= 0 && !/[\p{Ll}\d]{2}[.!?] /u.test(text.slice(0, named)) && /[.”\d]$/.test(text) && isReference(text);
}

/** The notes that make up all of a text, which may have run together. Undefined if any of it is something else. */
function footnotesIn(text: string, awaited: ReadonlySet<number>): Footnote[] | undefined {
  const [opening, digits] = OPENING_NUMBER.exec(text) ?? [];
  const number = Number(digits);
  if (!opening || !awaited.has(number)) return undefined;
  const rest = text.slice(opening.length);
  for (const { index } of rest.matchAll(new RegExp(`(?<=[.”\\d]) (?=${number + 1} )`, "g"))) {
    const own = rest.slice(0, index);
    const later = citesSomething(own) && footnotesIn(rest.slice(index + 1), awaited);
    if (later) return [{ number, text: own }, ...later];
  }
  return citesSomething(rest) ? [{ number, text: rest }] : undefined;
}

/** A column of numbers beside their notes may have been read as a table. */
const asLine = ({ cells, table, text }: Part): string =>
  cells ? [...(table?.header.flat() ?? []), ...cells].filter(Boolean).join(" ") : text;

/** A line may break after a heading's number, or before the working of a figure. */
const mayGoOn = (text: string, next: string): boolean =>
  !OPENING_NUMBER.test(next) && (/, \d+\.$/.test(text) || next.startsWith("— "));

/** The notes that start at a part, and how many parts they take up. */
function footnotesAt(
  parts: readonly Part[],
  at: number,
  awaited: ReadonlySet<number>,
): { notes: Footnote[]; count: number } | undefined {
  const lines = parts
    .slice(at, at + MOST_PARTS)
    .filter(({ place }) => place === parts[at]?.place)
    .map(asLine);
  let found: { notes: Footnote[]; count: number } | undefined;
  for (let count = 1; count <= lines.length; count++) {
    const text = lines.slice(0, count).join(" ");
    const notes = footnotesIn(text, awaited);
    if (notes) found = { notes, count };
    if (found && !mayGoOn(text, lines[count] ?? "")) break;
  }
  return found;
}

function withoutMarks(text: string, numbers: ReadonlySet<number>): { text: string; marks: NoteMark[] } {
  const marks: NoteMark[] = [];
  let removed = 0;
  const bare = text.replace(MARK, (whole: string, raised: string, index: number) => {
    if (!numbers.has(markedNumber(raised))) return whole;
    marks.push({ note: placeOfNote(markedNumber(raised)), at: index - removed });
    removed += whole.length;
    return "";
  });
  return { text: bare, marks };
}

function withMarksLinked(part: Part, numbers: ReadonlySet<number>): Part {
  const whole = withoutMarks(part.text, numbers);
  if (!part.cells) return whole.marks.length > 0 ? { ...part, ...whole } : part;
  const cells = part.cells.map((cell) => withoutMarks(cell, numbers));
  const header = part.table?.header.map((names) => names.map((name) => withoutMarks(name, numbers).text));
  return {
    ...part,
    text: whole.text,
    cells: cells.map(({ text }) => text),
    marks: cells.flatMap(({ marks }, column) => marks.map((mark) => ({ ...mark, column }))),
    ...(header && { table: { ...part.table, header } }),
  };
}

/** The parts of a PDF, with each footnote that cites a source moved to the end, and linked to its marks. */
export function withFootnotesLinked(parts: readonly Part[]): Part[] {
  const body: Part[] = [];
  const found: Footnote[] = [];
  /** The numbers that have a mark, and no note yet. */
  const awaited = new Set(
    parts.flatMap(({ text }) => Array.from(text.matchAll(MARK), ([, raised = ""]) => markedNumber(raised))),
  );
  let next = 0;
  for (const [at, part] of parts.entries()) {
    if (at < next) continue;
    const { notes = [], count = 1 } = footnotesAt(parts, at, awaited) ?? {};
    next = at + count;
    found.push(...notes);
    for (const { number } of notes) awaited.delete(number);
    if (notes.length === 0) body.push(part);
  }
  const numbers = new Set(found.map(({ number }) => number));
  return [
    ...body.map((part) => withMarksLinked(part, numbers)),
    ...found.map(({ number, text }): Part => ({ kind: "paragraph", text, place: placeOfNote(number), aside: "note" })),
  ];
}

import type { StoredValue } from "../document.ts";
import { type Column, HOURS } from "./sheet.ts";
import {
  datesIn,
  hasDoubtfulCentury,
  type Notation,
  notationOfMost,
  notationOfWholeNumbers,
  numberIn,
  READS_BOTH_WAYS,
} from "./values.ts";

/** One column of a file. A cell that has no stored value is read from its text. */
export interface Cells {
  name: string;
  header: string;
  displayed: string[];
  stored: readonly (StoredValue | undefined)[];
}

/** What the rest of the file says of how its numbers are written. */
export interface NotationHints {
  /** What the table's other cells can only be in. */
  common: Notation | undefined;
  separator?: string | undefined;
}

type Typed = Omit<Column, "name" | "header">;

const CURRENCY = /\p{Lu}{0,2}\p{Sc}|%|(?<!\p{L})\p{Lu}{3}(?!\p{L})/u;
/** A date that nobody can take for another: it has its whole year, and that first or its month in letters. */
const PLAIN_DATE = /^\d{4}|\p{L}.*\d{4}/u;

/** The cells that have only their text, and "" for the others. */
const typedCells = ({ displayed, stored }: Cells): string[] =>
  displayed.map((cell, at) => (stored[at] === undefined ? cell : ""));

const straysAmong = ({ displayed }: Cells, values: readonly unknown[]): number[] =>
  displayed.flatMap((cell, at) => (cell && values[at] === null ? at : []));

function asDates(cells: Cells): Typed | undefined {
  const { header, displayed, stored } = cells;
  const typed = typedCells(cells);
  const read = datesIn(typed);
  const storedDates = stored.filter((value) => typeof value === "string").length;
  if (read === "ambiguous" && storedDates === 0) {
    const doubt = `The dates in the column "${header}" can be read with the day or the month first, so they were left as text.`;
    return { ...asText(cells), doubt };
  }
  const dates = Array.isArray(read) ? read : [];
  const values = displayed.map((_, at) => (typeof stored[at] === "string" ? stored[at] : (dates[at] ?? null)));
  if (values.filter(Boolean).length <= displayed.filter(Boolean).length / 2) return undefined;
  const short = typed.findIndex((cell, at) => values[at] && hasDoubtfulCentury(cell));
  return {
    type: "date",
    units: [],
    values,
    strays: straysAmong(cells, values),
    doubt:
      short < 0
        ? undefined
        : `The column "${header}" has years of two digits, which may be of either century: "${typed[short]}" was read as ${values[short]}.`,
    differsFromDisplay: displayed.some((cell, at) => typeof stored[at] === "string" && !PLAIN_DATE.test(cell)),
  };
}

/** `open` is a cell that can be read both ways, where nothing settles which is meant. */
function notationFor(
  typed: readonly string[],
  hints: NotationHints,
): { notation: Notation; open?: string | undefined } {
  const settled = notationOfMost(typed) ?? notationOfWholeNumbers(typed) ?? hints.common;
  if (settled) return { notation: settled };
  // Programs separate by semicolons where the comma is the decimal mark, and by commas where it is not.
  const open = typed.find((cell) => READS_BOTH_WAYS.test(cell) && !(hints.separator === "," && cell.includes(",")));
  return { notation: hints.separator === ";" ? "comma" : "point", open };
}

function asNumbers(cells: Cells, hints: NotationHints): Typed | undefined {
  const { header, displayed, stored } = cells;
  const typed = typedCells(cells);
  // Leading zeros make a column of identifiers.
  if (displayed.some((cell) => /^0\d+$/.test(cell))) return undefined;
  const { notation, open } = notationFor(typed, hints);
  const numbers = displayed.map((cell, at) => {
    const value = stored[at];
    if (typeof value === "object") return { value: value.hours, unit: HOURS };
    if (typeof value === "number") return { value, unit: CURRENCY.exec(cell)?.[0] ?? "" };
    return value === undefined && cell ? numberIn(cell, notation) : undefined;
  });
  if (numbers.filter(Boolean).length < Math.max(1, displayed.filter(Boolean).length / 2)) return undefined;
  const values = numbers.map((each) => each?.value ?? null);
  const isAsDisplayed = (value: number | null, at: number): boolean =>
    value === null || Number(value.toPrecision(12)) === numberIn(displayed[at] ?? "", "point")?.value;
  return {
    type: "number",
    units: [...new Set(numbers.flatMap((each) => each?.unit || []))],
    values,
    strays: straysAmong(cells, values),
    doubt:
      open &&
      `In the column "${header}", "${open}" may be in thousands or have three decimals, and was read as ${numberIn(open, notation)?.value}. If that is wrong, save the file without thousands separators, or as .xlsx.`,
    differsFromDisplay: !values.every(isAsDisplayed),
  };
}

const asText = ({ displayed }: Cells): Typed => ({
  type: "text",
  units: [],
  values: displayed.map((cell) => cell || null),
});

/** Gives a column the type that most of its cells have. */
export function typedColumn(cells: Cells, hints: NotationHints): Column {
  const { name, header, displayed } = cells;
  return { name, header, displayed, ...(asDates(cells) ?? asNumbers(cells, hints) ?? asText(cells)) };
}

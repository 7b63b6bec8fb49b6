import { stringify } from "csv-stringify/sync";
import { STATE_LABELS } from "../../table-result.ts";
import { legible } from "../layout.ts";
import type { SheetCell, SheetTable } from "./tables.ts";

const LABELS = new Set(Object.values(STATE_LABELS));

const PLAIN_NUMBER = new Intl.NumberFormat("en", { useGrouping: false, maximumSignificantDigits: 15 });

/**
 * A spreadsheet runs what starts like a formula, unless an apostrophe stands before it. Where it expects semicolons
 * or tabs between cells, it also starts a new cell after each of those, and after a line break.
 */
const withoutFormulas = (text: string): string => legible(text).replace(/(^ *|[;\t\n])(?="*[=+\-@＝＋－＠])/g, "$1'");

function field({ text, typed: { kind, value }, state, sentence }: SheetCell): string {
  if (typeof value === "number") return PLAIN_NUMBER.format(value);
  if (kind === "date") return String(value);
  // With no styles here, only quotation marks tell an answer from the state that has the same words.
  return sentence?.answer && state === "answered" && LABELS.has(text) ? `“${text}”` : withoutFormulas(text);
}

/** Dates are ISO and numbers plain. A column whose numbers have units is followed by a column of those. */
export function renderCsv({ header, rows }: SheetTable): string {
  const hasUnits = header.map((_, column) => rows.some((row) => row[column]?.typed.unit));
  const names = header.flatMap((name, column) => (hasUnits[column] ? [name, `${name} (unit)`] : [name]));
  const records = rows.map((row) =>
    row.flatMap((cell, column) =>
      hasUnits[column] ? [field(cell), withoutFormulas(cell.typed.unit ?? "")] : [field(cell)],
    ),
  );
  // Without a byte-order mark, Excel reads UTF-8 as its own code page.
  return stringify([names.map(withoutFormulas), ...records], {
    bom: true,
    record_delimiter: "windows",
    quoted_match: /[\n;]/,
  });
}

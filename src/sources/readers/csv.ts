import { CsvError, type Options, parse } from "csv-parse/sync";
import { InputError } from "../../errors.ts";
import type { Document } from "../document.ts";
import { assemble } from "./assemble.ts";
import { CellCount } from "./limits.ts";
import { type Row, sheetParts } from "./tables/sheet.ts";

/** The first wins a tie: commas also stand inside numbers and sentences. */
export const SEPARATORS = ["\t", ";", "|", ","];
export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)/i;
const SAMPLE_LENGTH = 100_000;
const ROWS_SAMPLED = 100;
const DIALECT: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** A table that was copied from a chat keeps its code fence. The lines are emptied, so that rows keep their numbers. */
const FENCE = /^```\w*(?=[\r\n])|(?<=[\r\n])```\s*$/g;

export function readCsv(saved: string): Document {
  const text = saved.startsWith("```") ? saved.replace(FENCE, "") : saved;
  const stated = SEPARATOR_LINE.exec(text);
  const table = text.slice(stated?.[0].length ?? 0);
  const count = new CellCount();
  const separator = stated?.[1] ?? separatorOf(table.slice(0, SAMPLE_LENGTH));
  const { drafts, warnings } = sheetParts(rowsOf(table, separator, count), (row) => `row ${row}`, count);
  for (const draft of drafts) if (draft.table) draft.table.separator = separator;
  return assemble(drafts, { warnings });
}

export function rowsOf(table: string, delimiter: string, count: CellCount): Row[] {
  const rows: Row[] = [];
  let number = 0;
  const keep = (cells: string[]): null => {
    count.add(cells.length);
    rows.push({ number: ++number, cells: cells.map((cell) => cell.trim()) });
    return null;
  };
  try {
    parse(table, { ...DIALECT, delimiter, on_record: keep });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    throw new InputError(`row ${number + 1} opens a quotation mark and never closes it; close it or remove it`, {
      cause,
    });
  }
  return rows;
}

/** The separator that splits the most rows, and splits them most evenly. Titles and ragged rows don't sway it. */
function separatorOf(sample: string): string {
  const scores = SEPARATORS.map((delimiter) => {
    const rows = parse(sample, {
      ...DIALECT,
      delimiter,
      to: ROWS_SAMPLED,
      skip_empty_lines: true,
      skip_records_with_error: true,
    });
    const split = rows.filter((cells) => cells.length > 1);
    const even = Math.max(0, ...split.map(({ length }) => split.filter((cells) => cells.length === length).length));
    const cutQuotes = split.filter((cells) => cells.some((cell) => cell.split('"').length % 2 === 0)).length;
    return split.length + even - cutQuotes / 2;
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ",";
}

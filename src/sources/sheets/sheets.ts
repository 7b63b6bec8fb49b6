import { parse } from "node:path";
import { listed } from "../../text/lines.ts";
import type { Document, Part } from "../document.ts";
import type { Notation } from "./values.ts";
import { datesIn, notationOf, numberIn } from "./values.ts";

export const isSpreadsheet = (source: string): boolean => /\.(?:[ct]sv|xls[xm]|ods)(?: \(\d+\))?$/i.test(source);

export interface Column {
  /** Its name in SQL. */
  name: string;
  header: string;
  type: "number" | "date" | "text";
  /** The currencies or the percent sign that its cells were typed with. */
  units: string[];
  values: (number | string | null)[];
  /** What a result that uses it must say: cells that were left out, or dates that can be read either way. */
  caveat?: string | undefined;
}

/** One table of a spreadsheet, with its values typed and its rows of totals taken out. */
export interface Sheet {
  name: string;
  source: string;
  title: string;
  /** As in "sheet Sales, rows 2–900". */
  location: string;
  unitLine: string | undefined;
  columns: Column[];
  rows: number;
  /** The places of the rows that were totals. */
  totals: string[];
}

const RESERVED = new Set(
  `add all alter analyse analyze and any array as asc between both by case cast check collate column commit constraint create cross
  current_date current_time default delete desc distinct do drop else end escape except exists false fetch filter for foreign from full
  grant group having in index inner insert intersect interval into is join key leading left like limit natural not null offset on only or order outer over
  primary references returning right row select set some table then to trailing transaction true union unique update user using value values when where window with`.split(
    /\s+/,
  ),
);

/** A name that needs no quotes in SQL, and that `taken` doesn't have yet. */
function sqlName(words: string, fallback: string, taken: Set<string>): string {
  const bare = words
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .slice(0, 40);
  const base =
    /^[a-z]/.test(bare) && !bare.startsWith("sqlite")
      ? RESERVED.has(bare)
        ? `${bare}_`
        : bare
      : `${fallback}${bare && `_${bare}`}`;
  let name = base;
  for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
  taken.add(name);
  return name;
}

/** The notation that most of some cells can only be in. */
function notationOfMost(cells: readonly string[]): Notation | undefined {
  const lead = cells.reduce((sum, cell) => sum + { point: 1, comma: -1, neither: 0 }[notationOf(cell) ?? "neither"], 0);
  return lead === 0 ? undefined : lead > 0 ? "point" : "comma";
}

function columnOf(name: string, header: string, cells: string[], places: string[], notation: Notation): Column {
  const leftOut = (values: readonly unknown[], what: string): string | undefined => {
    const strays = cells.flatMap((cell, at) =>
      cell && values[at] === undefined ? `${JSON.stringify(cell.slice(0, 30))} in ${places[at]}` : [],
    );
    return strays.length > 0
      ? `In the column "${header}", ${strays.length} ${strays.length === 1 ? `cell is no ${what} and was` : `cells are no ${what}s and were`} left out: ${listed(strays)}.`
      : undefined;
  };
  const dates = datesIn(cells);
  if (dates && dates !== "ambiguous")
    return {
      name,
      header,
      type: "date",
      units: [],
      values: dates.map((date) => date ?? null),
      caveat: leftOut(dates, "date"),
    };
  const numbers = cells.map((cell) => numberIn(cell, notation));
  if (
    !dates &&
    numbers.filter(Boolean).length >= Math.max(1, cells.filter(Boolean).length / 2) &&
    !cells.some((cell) => /^0\d+$/.test(cell))
  ) {
    const units = [...new Set(numbers.flatMap((each) => each?.unit || []))];
    const mixed = units.length > 1 && `The column "${header}" mixes ${listed(units)}.`;
    const caveat = [leftOut(numbers, "number"), mixed].filter(Boolean).join(" ") || undefined;
    return { name, header, type: "number", units, values: numbers.map((each) => each?.value ?? null), caveat };
  }
  const caveat =
    dates &&
    `The dates in the column "${header}" can be read with the day or the month first, so they were left as text.`;
  return { name, header, type: "text", units: [], values: cells.map((cell) => cell || null), caveat };
}

/** What such rows are called. The name alone doesn't make one: Total is a company too. */
const TOTAL =
  /(?<!\p{L})(?:(?:sub|grand)?[ -]?total\p{L}?|sum|summe|gesamt\p{L}*|zwischensumme|totaal|итого|всего)(?!\p{L})|合計|合计|总计|小計/iu;

/** The rows that add up others: their figures are the sums of those above, or they are named so and lack a record's other words. */
function totalsAmong(rows: readonly string[][], columns: readonly Column[]): Set<number> {
  const figures = columns.filter(({ type }) => type === "number");
  const wordsIn = (row: readonly string[]): string[] =>
    row.filter((cell, at) => cell && (columns[at]?.type !== "number" || /\p{L}{4}/u.test(cell)));
  const usual = rows.map((row) => wordsIn(row).length).sort((a, b) => a - b)[Math.floor(rows.length / 2)] ?? 0;
  const totals = new Set<number>();
  const sums = { all: figures.map(() => 0), recent: figures.map(() => 0) };
  let since = 0;
  for (const [at, row] of rows.entries()) {
    const own = figures.map(({ values }) => (typeof values[at] === "number" ? values[at] : undefined));
    const addsUp = [sums.all, sums.recent].some((sum) =>
      own.some((value, column) => value && Math.abs(value - (sum[column] ?? 0)) <= Math.abs(value) * 1e-4),
    );
    const words = wordsIn(row);
    const [isNamed, isSparse] = [words.some((word) => word.length < 60 && TOTAL.test(word)), words.length < usual];
    const isLastAndOnlyNamed =
      at === rows.length - 1 && words.length === 1 && words[0]?.replace(TOTAL, "").replace(/\W/g, "") === "";
    if (
      isNamed ? addsUp || isSparse || isLastAndOnlyNamed : addsUp && since > 1 && words.length <= usual / 2 && isSparse
    ) {
      totals.add(at);
      [sums.recent, since] = [figures.map(() => 0), 0];
      continue;
    }
    since++;
    for (const [column, value = 0] of own.entries())
      for (const sum of [sums.all, sums.recent]) sum[column] = (sum[column] ?? 0) + value;
  }
  return totals;
}

function sheetOf(parts: readonly Part[], source: string, title: string, taken: Set<string>): Sheet {
  const [first] = parts;
  const width = parts.reduce((most, { cells = [] }) => Math.max(most, cells.length), 0);
  const headers = Array.from({ length: width }, (_, at) =>
    [...new Set(first?.table?.header.flatMap((row) => row[at] || []))].join(" "),
  );
  const rowOf = ({ cells = [] }: Part): string[] => headers.map((_, at) => cells[at]?.trim() ?? "");
  const numberOf = ({ place }: Part): string => place.replace(/^.*(?=row \d+$)/, "");
  function columnsOf(own: readonly Part[]): Column[] {
    const [rows, names, places] = [own.map(rowOf), new Set<string>(), own.map(numberOf)];
    const common = notationOfMost(rows.slice(0, 2000).flat()) ?? "point";
    return headers.map((header, at) => {
      const cells = rows.map((row) => row[at] ?? "");
      return columnOf(sqlName(header, "column", names), header, cells, places, notationOfMost(cells) ?? common);
    });
  }
  // A long export may repeat its header on every page.
  const records = parts.filter((part) => rowOf(part).some((cell, at) => cell !== headers[at]));
  const all = columnsOf(records);
  const totals = totalsAmong(records.map(rowOf), all);
  const sheet = /^sheet (.*), row \d+$/.exec(first?.place ?? "")?.[1];
  return {
    name: sqlName(sheet && !/^(?:sheet|tabelle|feuil)\d*$/i.test(sheet) ? sheet : parse(source).name, "sheet", taken),
    source,
    title,
    location: `${first?.place.replace(/row (\d+)$/, "rows $1")}–${/\d+$/.exec(parts.at(-1)?.place ?? "")?.[0]}`,
    unitLine: first?.table?.unit,
    columns: totals.size > 0 ? columnsOf(records.filter((_, at) => !totals.has(at))) : all,
    rows: records.length - totals.size,
    totals: records.filter((_, at) => totals.has(at)).map(numberOf),
  };
}

/** The tables of some spreadsheets, each under a name of its own. */
export function sheetsIn(documents: readonly { source: string; title: string; document: Document }[]): Sheet[] {
  const taken = new Set<string>();
  return documents.flatMap(({ source, title, document }) => {
    const tables: Part[][] = [];
    for (const part of document.parts) {
      if (part.table) tables.push([]);
      if (part.cells) tables.at(-1)?.push(part);
    }
    return tables.filter((parts) => parts.length > 0).map((parts) => sheetOf(parts, source, title, taken));
  });
}

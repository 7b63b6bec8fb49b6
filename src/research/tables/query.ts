import { hashOf } from "../../hash.ts";
import { type Column, HOURS, type Sheet } from "../../sources/sheets/sheet.ts";
import { oneLine } from "../../text/lines.ts";
import type { Note } from "../notes.ts";
import { caveatOn } from "./caveats.ts";
import { execute, type QueryResult } from "./execute.ts";
import { rowsText } from "./row-facts.ts";
import { sheetView } from "./sheet-view.ts";
import { QueryError } from "./syntax.ts";
import { type Vetted, vet } from "./vet.ts";
import { queryInWords } from "./wording.ts";

/** A result's rows are numbered as passages, beyond any that an index has. */
const FIRST_ID = 9_000_000;
const ROWS_OF_A_PASSAGE = 50;

const passageOfQuery = (query: string): number =>
  FIRST_ID + (Number.parseInt(hashOf(query).slice(0, 8), 16) % 1_000_000);

function clockText(hours: number): string {
  const seconds = Math.round(Math.abs(hours) * 3600);
  const two = (number: number): string => String(Math.floor(number) % 60).padStart(2, "0");
  const sign = hours < 0 ? "-" : "";
  const clock = `${sign}${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return seconds % 60 ? `${clock}:${two(seconds)}` : clock;
}

function shownValue(value: string | number | null, isHours: boolean): string {
  if (typeof value !== "number") return oneLine(value ?? "none").slice(0, 200);
  const digits = Number(value.toPrecision(14)).toLocaleString("en", { maximumFractionDigits: 6, useGrouping: false });
  return isHours ? `${digits} ${HOURS} (${clockText(value)})` : digits;
}

function resultLines({ columns, rows }: QueryResult, { measures }: Vetted, used: readonly Column[]): string[] {
  // An unnamed column is called by its expression, literals and all.
  const names = columns.map((name) => (/^\w+$/.test(name) ? name : name.replace(/[^\p{L}_]+/gu, " ").trim()));
  const inHours = used.flatMap(({ name, units }) => (units.join() === HOURS ? name : []));
  const isHours = (at: number): boolean => measures[at]?.every((name) => inHours.includes(name)) ?? false;
  return rows.map((row) => row.map((value, at) => `${names[at]}: ${shownValue(value, isHours(at))}`).join("; "));
}

/** What a result is read with. A sentence may take figures from it, so it has no row's number. */
function settingOf({ sheets, filters }: Vetted, used: readonly Column[]): string {
  // A value to filter by may be repeated in a sentence only if the table has it.
  const isInACell = (text: string): boolean =>
    used.some(({ values }) =>
      values.some((value) => value === Number(text) || (typeof value === "string" && value.includes(text))),
    );
  const real = filters.map((each) => each.replaceAll("%", "")).filter((each) => each.length > 1 && isInACell(each));
  return [
    ...used.map(
      ({ name, header, units }) => `${name} is "${header}"${units.length > 0 ? `, in ${units.join(" and ")}` : ""}.`,
    ),
    ...sheets.flatMap(({ unitLine }) => (unitLine ? `(${unitLine})` : [])),
    ...(real.length > 0 ? [`Filtered by ${[...new Set(real)].join(", ")}.`] : []),
  ].join(" ");
}

/** As in "rows 5–6", with each table's name where the query reads several. */
const leftOutText = (leftOut: QueryResult["leftOut"]): string =>
  [...leftOut]
    .flatMap(([{ name }, rows]) => (rows.size > 0 ? rowsText([...rows]) + (leftOut.size > 1 ? ` of ${name}` : "") : []))
    .join(", and ");

export interface Queried {
  /** One for each row of the result. None if it failed. */
  notes: Note[];
  fault?: string;
  /** What the user must be told of the cells that it read. */
  caveats: string[];
}

function notesOfResult(vetted: Vetted, result: QueryResult): Queried {
  const { query, sheets, columns } = vetted;
  const usedIn = (sheet: Sheet): Column[] => sheet.columns.filter(({ name }) => columns.has(name));
  const caveats = sheets.flatMap((sheet) =>
    usedIn(sheet)
      .flatMap((column) => caveatOn(sheet, column, result.leftOut.get(sheet)) ?? [])
      .map((caveat) => `${sheet.source}: ${caveat}`),
  );
  const used = sheets.flatMap(usedIn);
  const texts = resultLines(result, vetted, used);
  const [{ source = "", title = "" } = {}] = sheets;
  const leftOut = leftOutText(result.leftOut);
  const shared = {
    source,
    title,
    location: [...new Set(sheets.flatMap((sheet) => (sheet.source === source ? sheet.location : [])))].join("; "),
    headings: [],
    date: null,
    english: true,
    lead: [],
    standsAlone: false,
    setting: settingOf(vetted, used),
    query,
    queryInWords: queryInWords(query, sheets),
    ...(leftOut && { leftOut }),
    sheetViews: sheets.map((sheet) => JSON.stringify(sheetView(sheet))),
  };
  const notes = texts.map((text, at): Note => {
    const part = Math.floor(at / ROWS_OF_A_PASSAGE);
    const own = at % ROWS_OF_A_PASSAGE;
    const passage = texts.slice(at - own, at - own + ROWS_OF_A_PASSAGE).join("\n");
    return { id: `p${passageOfQuery(query) + part}s${own + 1}`, kind: "row", text, passage, ...shared };
  });
  return { notes, caveats };
}

/** Runs a read-only query over some tables. The query and its result are the note. */
export async function notesOfQuery(
  all: readonly Sheet[],
  given: string,
  signal?: AbortSignal,
  timeout?: number,
): Promise<Queried> {
  try {
    const vetted = vet(oneLine(given).replace(/\s*;$/, ""), all);
    return notesOfResult(vetted, await execute(vetted.sheets, vetted.query, signal, timeout));
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    return { notes: [], fault: error.message, caveats: [] };
  }
}

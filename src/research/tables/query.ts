import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { z } from "zod";
import { assetFolder } from "../../assets.ts";
import { hashOf } from "../../hash.ts";
import type { Sheet } from "../../sources/sheets/sheets.ts";
import { listed, oneLine } from "../../text/lines.ts";
import type { Note } from "../notes.ts";
import { QueryError } from "./syntax.ts";
import { vet } from "./vet.ts";

const LIMITS = { milliseconds: 10_000, rows: 50, bytes: 200_000 };
/** A result's rows are numbered as one passage, beyond any that an index has. */
const FIRST_ID = 9_000_000;
const MOST_VALUES = 20;

const Reply = z.union([
  z.object({ error: z.string() }),
  z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))) }),
]);

/** A database that holds these tables and nothing else. */
function databaseOf(sheets: readonly Sheet[]): Buffer {
  const database = new Database(":memory:");
  for (const { name, columns, rows } of sheets) {
    const typed = columns.map(
      (column) => `"${column.name}" ${column.type === "number" ? "REAL" : "TEXT COLLATE NOCASE"}`,
    );
    database.exec(`CREATE TABLE "${name}" (${typed.join(", ")})`);
    const insert = database.prepare(`INSERT INTO "${name}" VALUES (${columns.map(() => "?").join(", ")})`);
    database.transaction(() => {
      for (let row = 0; row < rows; row++) insert.run(columns.map(({ values }) => values[row] ?? null));
    })();
  }
  const bytes = database.serialize();
  database.close();
  return bytes;
}

function execute(
  sheets: readonly Sheet[],
  sql: string,
  timeout: number,
  signal?: AbortSignal,
): Promise<z.infer<typeof Reply>> {
  const script = fileURLToPath(new URL("query.cjs", assetFolder("tables")));
  const bytes = databaseOf(sheets);
  return new Promise((resolve, reject) => {
    const options = { timeout, killSignal: "SIGKILL", maxBuffer: LIMITS.bytes, signal } as const;
    const child = execFile(process.execPath, [script, sql, `${LIMITS.rows}`], options, (error, stdout) => {
      if (!error) resolve(Reply.parse(JSON.parse(stdout)));
      else if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") resolve({ error: "its result is too large" });
      else if (error.killed && !signal?.aborted) resolve({ error: `it ran for over ${timeout / 1000} seconds` });
      else reject(error);
    });
    child.stdin?.on("error", () => {}).end(bytes);
  });
}

const shownValue = (value: string | number | null): string =>
  typeof value === "number"
    ? Number(value.toPrecision(14)).toLocaleString("en", { maximumFractionDigits: 6, useGrouping: false })
    : oneLine(value ?? "none").slice(0, 200);

export interface Queried {
  /** One for each row of the result. None if it failed. */
  notes: Note[];
  fault?: string;
  /** What the user must be told of the cells that it read. */
  caveats: string[];
}

/** Runs a read-only query over the spreadsheets. The query and its result are the note. */
export async function notesOfQuery(
  all: readonly Sheet[],
  given: string,
  signal?: AbortSignal,
  timeout = LIMITS.milliseconds,
): Promise<Queried> {
  try {
    const { query, sheets, columns, filters } = vet(oneLine(given).replace(/\s*;$/, ""), all);
    const reply = await execute(sheets, query, timeout, signal);
    if ("error" in reply) throw new QueryError(reply.error);
    if (reply.rows.length > LIMITS.rows)
      throw new QueryError(`it gives over ${LIMITS.rows} rows: group them, or add a LIMIT`);
    if (reply.rows.flat().every((value) => value === null)) throw new QueryError("no row matches it");

    const used = sheets.flatMap((sheet) =>
      sheet.columns.filter(({ name }) => columns.has(name)).map((column) => ({ sheet, ...column })),
    );
    const caveats = used.flatMap(({ sheet, caveat }) => (caveat ? `${sheet.source}: ${caveat}` : []));
    // A value to filter by may be repeated in a sentence only if the table has it.
    const real = filters
      .map((each) => each.replaceAll("%", ""))
      .filter(
        (each) =>
          each.length > 1 &&
          used.some(({ values }) =>
            values.some((value) => value === Number(each) || (typeof value === "string" && value.includes(each))),
          ),
      );
    const setting = [
      ...used.flatMap(
        ({ name, header, units }) => `${name} is "${header}"${units.length > 0 ? `, in ${units.join(" and ")}` : ""}.`,
      ),
      ...sheets.flatMap(({ unitLine }) => (unitLine ? `(${unitLine})` : [])),
      ...(real.length > 0 ? [`Filtered by ${[...new Set(real)].join(", ")}.`] : []),
      ...(sheets.some(({ totals }) => totals.length > 0) ? ["Rows of totals are left out."] : []),
      ...(caveats.length > 0 ? ["Cells that could not be read are left out."] : []),
    ].join(" ");
    // An unnamed column is called by its expression, literals and all.
    const names = reply.columns.map((name) => (/^\w+$/.test(name) ? name : name.replace(/[^\p{L}_]+/gu, " ").trim()));
    const texts = reply.rows.map((row) => row.map((value, at) => `${names[at]}: ${shownValue(value)}`).join("; "));
    const passage = FIRST_ID + (Number.parseInt(hashOf(query).slice(0, 8), 16) % 1_000_000);
    const [{ source = "", title = "" } = {}] = sheets;
    const location = sheets.flatMap((sheet) => (sheet.source === source ? sheet.location : [])).join("; ");
    const notes = texts.map(
      (text, at): Note => ({
        id: `p${passage}s${at + 1}`,
        source,
        title,
        location,
        headings: [],
        date: null,
        english: true,
        kind: "row",
        text,
        lead: [],
        standsAlone: false,
        passage: texts.join("\n"),
        setting,
        query,
      }),
    );
    return { notes, caveats };
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    return { notes: [], fault: error.message, caveats: [] };
  }
}

/** The tables as the researcher sees them: each column's name and type, and enough of its values to filter by. */
export const shownSheets = (sheets: readonly Sheet[]): object[] =>
  sheets.map(({ name, title, location, rows, totals, unitLine, columns }) => ({
    table: name,
    from: `${title}, ${location}`,
    rows,
    totals_left_out: totals.length > 0 ? listed(totals) : undefined,
    unit: unitLine,
    columns: columns.map(({ name, header, type, units, values, caveat }) => {
      const distinct = [...new Set(values)].filter((value) => value !== null);
      const ordered = type === "text" ? [] : distinct.sort((a, b) => (a < b ? -1 : 1));
      const some = distinct
        .slice(0, distinct.length > MOST_VALUES ? 3 : MOST_VALUES)
        .map((value) => String(value).slice(0, 40));
      const held =
        type === "text"
          ? { [distinct.length > MOST_VALUES ? "such_as" : "values"]: some }
          : { from: ordered[0], to: ordered.at(-1) };
      return {
        name,
        header: header.toLowerCase() === name ? undefined : header,
        type,
        unit: units.join(", ") || undefined,
        ...held,
        caveat,
      };
    }),
  }));

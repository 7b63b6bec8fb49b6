import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { z } from "zod";
import { assetFolder } from "../../assets.ts";
import type { Sheet } from "../../sources/sheets/sheet.ts";
import { rowsLeftOut, tableUses } from "./left-out.ts";
import { namesRowFact, ROW_FACTS } from "./row-facts.ts";
import { QueryError, refuse } from "./syntax.ts";

const LIMITS = { milliseconds: 10_000, rows: 500, bytes: 20_000_000 };

const Result = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
  leftOut: z.array(z.tuple([z.string(), z.array(z.number())])),
});
const Reply = z.union([z.object({ error: z.string() }), Result]);

export interface QueryResult extends Pick<z.infer<typeof Result>, "columns" | "rows"> {
  /** By table, the numbers of the rows that the query says to leave out, in order. */
  leftOut: Map<Sheet, Set<number>>;
}

/** A database that holds these tables and nothing else. */
function databaseOf(sheets: readonly Sheet[], withFacts: boolean): Buffer {
  const database = new Database(":memory:");
  const facts = withFacts ? [...ROW_FACTS] : [];
  for (const { name, columns, rows } of sheets) {
    const typed = [
      ...columns.map((column) => `"${column.name}" ${column.type === "number" ? "REAL" : "TEXT COLLATE NOCASE"}`),
      ...facts.map(([fact]) => `${fact} INTEGER`),
    ];
    database.exec(`CREATE TABLE "${name}" (${typed.join(", ")})`);
    const names = ["_rowid_", ...columns.map((column) => `"${column.name}"`), ...facts.map(([fact]) => fact)];
    const insert = database.prepare(
      `INSERT INTO "${name}" (${names.join(", ")}) VALUES (${names.map(() => "?").join(", ")})`,
    );
    database.transaction(() => {
      for (const [at, row] of rows.entries())
        insert.run(
          row.number,
          columns.map(({ values }) => values[at] ?? null),
          facts.map(([, fact]) => fact(row)),
        );
    })();
  }
  const bytes = database.serialize();
  database.close();
  return bytes;
}

function runInProcess(database: Buffer, args: string[], timeout: number, signal?: AbortSignal): Promise<string> {
  const script = fileURLToPath(new URL("query.cjs", assetFolder("tables")));
  return new Promise((resolve, reject) => {
    const options = { timeout, killSignal: "SIGKILL", maxBuffer: LIMITS.bytes, signal } as const;
    const child = execFile(process.execPath, [script, ...args], options, (error, stdout) => {
      if (!error) resolve(stdout);
      else if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") reject(new QueryError("its result is too large"));
      else if (error.killed && !signal?.aborted) reject(new QueryError(`it ran for over ${timeout / 1000} seconds`));
      else reject(error);
    });
    child.stdin?.on("error", () => {}).end(database);
  });
}

/** Runs a query that `vet` has let through. Throws a QueryError if it fails or finds nothing. */
export async function execute(
  sheets: readonly Sheet[],
  query: string,
  signal?: AbortSignal,
  timeout = LIMITS.milliseconds,
): Promise<QueryResult> {
  const uses = tableUses(query, sheets);
  const args = [query, `${LIMITS.rows}`, ...new Set(uses.flatMap(({ leftOutQueries }) => leftOutQueries))];
  const reply = Reply.parse(
    JSON.parse(await runInProcess(databaseOf(sheets, namesRowFact(query)), args, timeout, signal)),
  );
  if ("error" in reply) return refuse(reply.error);
  if (reply.rows.length > LIMITS.rows) refuse(`it gives over ${LIMITS.rows} rows: group them, or add a LIMIT`);
  // `SELECT *` brings the rows' facts along, and they are no cells. SQLite names a second "_row" "_row:1".
  const isCell = (_: unknown, at: number): boolean => !ROW_FACTS.has(reply.columns[at]?.split(":")[0] ?? "");
  const rows = reply.rows.map((row) => row.filter(isCell));
  if (rows.flat().every((value) => value === null)) refuse("no row matches it");
  return { columns: reply.columns.filter(isCell), rows, leftOut: rowsLeftOut(uses, new Map(reply.leftOut)) };
}
